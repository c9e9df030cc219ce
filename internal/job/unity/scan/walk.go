package scan

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const hashChunk = 16 << 10

// Reference is a pointer that is not null.
type Reference struct {
	typetree.Pointer
	Field string // such as m_Materials[2]
	Type  string // what the field points at, such as Material
}

// Content is what one pass over an object finds.
type Content struct {
	// Hash covers values and streamed bytes, but not where the stream lies or
	// how external files are numbered. It is zero if some could not be read.
	Hash uint64
	// ValueHash is Hash without the numbers in pointers, which differ between copies
	// of an object. It is zero if Hash is, or if there are no References.
	ValueHash  uint64
	Streamed   int64
	Decoded    bool
	References []Reference
}

// Hasher reads the objects of one file. It is for one goroutine at a time.
type Hasher struct{ walk walk }

// NewHasher returns a Hasher for the objects of file.
func NewHasher(file *assets.File) *Hasher {
	externals := []uint64{0}
	for _, external := range file.Tables.Externals {
		externals = append(externals, xxh3.HashString(locate.ExternalKey(external)))
	}
	return &Hasher{walk{externals: externals}}
}

// Read hashes an object, whose view is value, and collects its references. An object
// without a type tree is hashed as bytes. With an error comes what was found before it.
func (h *Hasher) Read(o *assets.Object, value typetree.Value) (Content, error) {
	streams, _ := o.Streams() // the walk meets the same damage
	w := &h.walk
	w.reset(streams)
	err := value.Walk(w)
	// A script without its code still has a GameObject and a MonoScript.
	c := Content{Decoded: err == nil, References: w.references}
	if errors.Is(err, assets.ErrNoTypeTree) {
		c.Hash, err = HashBytes(o)
		if len(c.References) > 0 {
			c.ValueHash = c.Hash
		}
		return c, err
	}
	if err != nil {
		return c, InObject(o, err)
	}
	for _, stream := range streams {
		hash, streamErr := HashStream(o, stream)
		c.Streamed, err = c.Streamed+stream.Size, cmp.Or(err, streamErr)
		w.add(hash)
	}
	if err == nil {
		c.Hash = xxh3.Hash(w.all)
	}
	if err == nil && len(c.References) > 0 {
		c.ValueHash = xxh3.Hash(w.values)
	}
	return c, err
}

// walk hashes an object and collects its references in one pass.
type walk struct {
	externals []uint64 // by FileID, a hash of the file's name

	streams    []assets.Stream
	open       []level
	all        pending
	values     pending // all but what pointers hold
	pointer    []uint64
	references []Reference
}

// level is a struct or array that the walk is inside.
type level struct {
	field     *typetree.Field
	children  int // structs and arrays begun so far
	isPointer bool
}

// References returns the pointers of an object, as far as it can be decoded.
func References(o *assets.Object) []Reference {
	var w walk
	_ = o.Value().Walk(&w)
	return w.references
}

func (w *walk) reset(streams []assets.Stream) {
	w.streams, w.open, w.all, w.values, w.references = streams, w.open[:0], w.all[:0], w.values[:0], nil
}

// pending is bytes not yet hashed. It starts with the hash of what came before.
type pending []byte

func (p *pending) add(n uint64) {
	if len(*p) >= hashChunk {
		*p = binary.LittleEndian.AppendUint64((*p)[:0], xxh3.Hash(*p))
	}
	*p = binary.LittleEndian.AppendUint64(*p, n)
}

func (w *walk) add(n uint64) {
	w.all.add(n)
	w.values.add(n)
}

func (w *walk) Scalar(_ *typetree.Field, bits uint64) {
	if n := len(w.open); n > 0 && w.open[n-1].isPointer {
		w.pointer = append(w.pointer, bits)
		return
	}
	w.add(bits)
}

func (w *walk) Text(_ *typetree.Field, text []byte) { w.add(xxh3.Hash(text)) }

func (w *walk) Scalars(_ *typetree.Field, _ int, data []byte) { w.add(xxh3.Hash(data)) }

func (w *walk) Begin(f *typetree.Field, count int) bool {
	if len(w.open) == 1 && slices.ContainsFunc(w.streams, func(s assets.Stream) bool { return s.Field == f.Name }) {
		return false
	}
	if n := len(w.open); n > 0 {
		w.open[n-1].children++
	}
	if f.Kind == typetree.Array {
		w.add(uint64(count))
	}
	w.open, w.pointer = append(w.open, level{field: f, isPointer: f.Node.IsPointer()}), w.pointer[:0]
	return true
}

func (w *walk) End(f *typetree.Field) {
	if w.open[len(w.open)-1].isPointer && len(w.pointer) == 2 {
		w.endPointer(f, typetree.Pointer{FileID: int32(w.pointer[0]), PathID: int64(w.pointer[1])})
	}
	w.open = w.open[:len(w.open)-1]
}

func (w *walk) endPointer(f *typetree.Field, p typetree.Pointer) {
	w.all.add(uint64(p.PathID))
	if p.IsNull() {
		w.values.add(0)
		return
	}
	w.values.add(1)
	if p.FileID >= 0 && int(p.FileID) < len(w.externals) {
		w.all.add(w.externals[p.FileID])
	} else {
		w.all.add(uint64(p.FileID))
	}
	target := strings.TrimSuffix(strings.TrimPrefix(f.Node.Type, "PPtr<"), ">")
	w.references = append(w.references, Reference{p, w.path(), strings.TrimPrefix(target, "$")})
}

func (w *walk) path() string {
	if len(w.open) == 2 {
		return w.open[1].field.Name
	}
	path := make([]byte, 0, 128)
	for i, inner := range w.open[1:] {
		switch outer := w.open[i]; {
		case outer.field.Kind == typetree.Array:
			path = append(strconv.AppendInt(append(path, '['), int64(outer.children-1), 10), ']')
		case i > 0:
			path = append(append(path, '.'), inner.field.Name...)
		default:
			path = append(path, inner.field.Name...)
		}
	}
	return string(path)
}
