package catalogtest

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

const none = 0xffffffff

// BinaryStyle chooses among the ways in which versions of the package write binary catalogs.
type BinaryStyle struct {
	Version        uint32
	FirstPartFirst bool // of a chained string
}

type binaryWriter struct {
	BinaryStyle
	out     cursor.Writer
	offsets map[string]uint32 // of the records that have been stored
}

// Binary returns a binary catalog. A location may need only those before it.
func Binary(locations []Location, style BinaryStyle) []byte {
	w := &binaryWriter{BinaryStyle: style, offsets: map[string]uint32{}}
	w.out.Zeros(32)
	offsets := make([]uint32, len(locations))
	list := func(indices []int) uint32 {
		var words []uint32
		for _, i := range indices {
			words = append(words, offsets[i])
		}
		return w.array(pack(words...))
	}
	for i, l := range locations {
		offsets[i] = w.record(w.text(l.Keys[0], "/"), w.text(l.ID, "/"), none, list(l.Needs), 0, w.options(l.Options), w.class(l.Type))
	}
	keys, buckets := bucketsOf(locations)
	var pairs []uint32
	for i, k := range keys.items {
		value := w.record(w.class("System.Int32"), w.record(uint32(k.number)))
		if k.text != "" {
			value = w.record(w.class("System.String"), w.record(w.text(k.text, "/"), '/'))
		}
		pairs = append(pairs, value, list(buckets[i]))
	}
	provider := w.record(none, w.class(providers+"InstanceProvider"), none)
	header := pack(0x0de38942, style.Version, w.array(pack(pairs...)), none, provider, provider, none, none)
	copy(w.out.Data, header)
	return w.out.Data
}

func pack(words ...uint32) []byte {
	var w cursor.Writer
	for _, word := range words {
		w.U32(word)
	}
	return w.Data
}

func (w *binaryWriter) store(data []byte) uint32 {
	if _, stored := w.offsets[string(data)]; !stored {
		w.offsets[string(data)] = uint32(w.out.Len())
		w.out.Bytes(data)
	}
	return w.offsets[string(data)]
}

func (w *binaryWriter) record(words ...uint32) uint32 { return w.store(pack(words...)) }

func (w *binaryWriter) array(data []byte) uint32 {
	if len(data) == 0 {
		return none
	}
	return w.store(append(pack(uint32(len(data))), data...)) + 4
}

func (w *binaryWriter) class(name string) uint32 { return w.record(none, w.text(name, ".")) }

func (w *binaryWriter) text(text, separator string) uint32 {
	parts := strings.Split(text, separator)
	if len(parts) == 1 {
		stored, wide := encode(text)
		return w.array(stored) | map[bool]uint32{true: 1 << 31}[wide]
	}
	if w.FirstPartFirst {
		slices.Reverse(parts)
	}
	link := uint32(none)
	for _, part := range parts {
		link = w.record(w.text(part, separator), link)
	}
	return link | 1<<30
}

func (w *binaryWriter) options(o *Options) uint32 {
	if o == nil {
		return none
	}
	hash, _ := hex.DecodeString(o.Hash)
	return w.record(w.class(optionsClass), w.record(w.store(hash), w.text(o.Name, "_"), o.CRC, o.Size, none))
}
