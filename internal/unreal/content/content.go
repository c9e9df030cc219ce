// Package content reads the Unreal objects that stand for an ordinary file:
// textures, thumbnails, sounds, text and tables. It joins an export's properties,
// the headers of package media and the payloads of package bulk, and leaves the
// decoding to the packages of internal/media.
//
// Not every error is damage: see package mediaerr, [bulk.ErrNotAtHand] and [ErrNoMappings].
package content

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/media"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// ErrNoMappings is the cause when unversioned properties are needed and cannot be
// decoded. With no tags, damage looks just like mappings that are absent or do not suit.
var ErrNoMappings = errors.New("its unversioned properties cannot be decoded")

// Kind is a kind of content.
type Kind uint8

// The kinds.
const (
	KindNone Kind = iota
	KindTexture
	KindSound
	KindText
	KindTable
)

// KindOf says what an export, counted from zero, holds, going by its class alone.
func KindOf(f *upk.File, export int) Kind {
	class, modern := f.ClassName(wire.Index(export+1)), f.Has(wire.Engine4)
	switch {
	case f.Exports[export].IsDefaultObject(&f.Version):
		return KindNone
	case media.IsTexture(class, &f.Version):
		return KindTexture
	case media.IsWave(class, &f.Version), !modern && (class == "Sound" || class == "Music"):
		return KindSound
	case !modern && class == "TextBuffer":
		return KindText
	case modern && (class == "StringTable" || strings.HasSuffix(class, "DataTable") || strings.HasSuffix(class, "CurveTable")):
		return KindTable
	}
	return KindNone
}

// Package reads the content of one package. It is safe for concurrent use.
type Package struct {
	file     *upk.File
	payloads *bulk.Reader

	mutex   sync.Mutex
	decoder *object.Decoder
}

// New takes over a decoder. Close the result before the decoder's file.
func New(d *object.Decoder) *Package {
	return &Package{file: d.File, payloads: bulk.NewReader(d.File), decoder: d}
}

// Close closes the files of bulk data, but not the package. A later read opens them again.
func (p *Package) Close() error { return p.payloads.Close() }

// decode returns an export's properties and the data after them. If the properties
// are unversioned and lost, search looks for the data without them.
func decode[T object.Data](p *Package, export int, search func(*wire.Archive, *upk.File) T) (properties *prop.Value, data T, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	o := p.decoder.Decode(export)
	if p.lacksMappings(o) && search != nil {
		a := p.decoder.Native(export, o)
		data = search(a, p.file)
		return &o.Properties, data, a.Err()
	}
	native, _, err := o.Data()
	data, ok := native.(T)
	if err == nil && !ok {
		err = fmt.Errorf("%s is of the wrong class", p.file.Reference(wire.Index(export+1)))
	}
	return &o.Properties, data, err
}

func (p *Package) lacksMappings(o *object.Object) bool {
	return o.Err != nil && p.file.Unversioned() && len(o.Tail) > 0
}

// member returns the value of an enum property, which is empty if it is absent.
func member(v *prop.Value) string { return withoutEnum(v.Words()) }

// withoutEnum returns PF_DXT1 for EPixelFormat::PF_DXT1. Only tagged properties store the enum's name.
func withoutEnum(name string) string {
	if _, short, found := strings.Cut(name, "::"); found {
		return short
	}
	return name
}

// number returns an integer property, which is zero if it is absent.
func number(v *prop.Value) int { return int(int32(v.Bits)) }

// TextExtension is that of a text buffer's file.
const TextExtension = ".txt"

// FileName returns a relative path for the file of an object, with a folder for each
// outer. The source of a class goes where the compiler looks for it: Classes/Name.uc.
func FileName(objectPath, extension string) string {
	if class, ok := strings.CutSuffix(objectPath, ".ScriptText"); ok && extension == TextExtension {
		return "Classes/" + class + ".uc"
	}
	// An outer in another package starts with a slash.
	return strings.TrimPrefix(strings.ReplaceAll(objectPath, ".", "/"), "/") + extension
}
