package typetree

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/assetlens/assetlens/internal/base/limits"
)

// Decode reads the value into the Go variable that into points to. It is
// [Decoder.Decode] without converters.
func (v Value) Decode(into any) error { return Decoder{}.Decode(v, into) }

// Decoder reads values into Go variables. Its zero value is ready to use, and
// it is safe for concurrent use.
type Decoder struct {
	converters *[]Converter // a pointer, so that it can be part of a cache key
	linker     Linker
}

// NewDecoder returns a decoder with converters, of which the first that fits a
// field is used. Keep it: what it compiles is cached for it alone.
func NewDecoder(converters ...Converter) Decoder {
	if len(converters) == 0 {
		return Decoder{}
	}
	converters = slices.Clone(converters)
	return Decoder{converters: &converters}
}

// WithLinker returns a decoder whose [PPtr] values load their objects through linker.
func (d Decoder) WithLinker(linker Linker) Decoder {
	d.linker = linker
	return d
}

// Decode reads a value into the Go variable that into points to.
//
// Fields are matched by name or former name. Stored fields that the variable
// lacks are skipped, and fields that the data lacks are zero, or what a Reset
// method makes them. A struct stored at an older version is then passed to its
// Upgrade method, and AwakeFromLoad runs last. Slices that the variable holds
// are overwritten to save allocation; nothing in it refers to the source's bytes.
//
// The error is a [*TypeError] for a Go type that cannot be serialized, a
// [*FormatError] for damaged data, and a [*ConversionError] for sound data that
// the variable cannot take. After the last two, the variable is partly filled.
func (d Decoder) Decode(from Value, into any) error {
	target, err := targetOf(from, into)
	if err != nil {
		return err
	}
	r := readers.Get().(*reader)
	r.walker, r.Decoder = from.walker(), d
	r.memory = limits.FreeMemory + limits.MemoryPerByte*r.size
	err = r.decode(from, target, into)
	*r = reader{}
	readers.Put(r)
	return err
}

var readers = sync.Pool{New: func() any { return new(reader) }}

func (r *reader) decode(from Value, target reflect.Value, into any) error {
	p, err := r.program(from.field, target.Type(), false)
	if err != nil {
		return err
	}
	r.read(p, addressOf(target))
	if r.err == nil && from.field == r.plan.Root && r.remaining() > 0 {
		r.fail(r.offset(), fmt.Errorf("%d %w", r.remaining(), ErrUnreadBytes))
	}
	if r.err == nil {
		r.refuse(from.offset, awake(into))
	}
	if !r.refused {
		return from.explain(&r.walker)
	}
	if from.field != r.plan.Root {
		r.within(from.field.Name)
	}
	return (*ConversionError)(r.err)
}

func targetOf(from Value, into any) (reflect.Value, error) {
	pointer := reflect.ValueOf(into)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return pointer, fmt.Errorf("decoding needs a pointer to a variable, not %#v", into)
	}
	return pointer.Elem(), from.Err()
}

// ConversionError reports a sound value that a Go variable cannot take, or one
// that a converter or a method of the variable refused.
type ConversionError struct {
	File   string
	Offset int64  // from the start of File
	Path   string // as stored, such as m_Keys[2].time
	Err    error
}

func (e *ConversionError) Error() string { return (*FormatError)(e).Error() }
func (e *ConversionError) Unwrap() error { return e.Err }
