package blob

import (
	"bytes"
	"reflect"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/blobfmt"
)

// FormatError reports bytes that are not a valid blob.
type FormatError = cursor.Error

// TypeError reports a blob that holds another type than the view. Its Field
// names the first field that differs, and Stored and Wanted say how.
type TypeError = blobfmt.TypeError

// Load validates data, in time linear in its size, and returns its root.
//
// The view lies in data, which must not change while it is in use. It lies in a
// copy instead if data is compressed, starts at a misaligned address, has the
// other byte order, or puts fields elsewhere than this machine's Go does.
func Load[View any](data []byte) (*View, error) {
	return load[View](data, true)
}

// LoadUnchecked is [Load] in constant time, unless a copy is needed: it checks
// only the header and the type. Reading a damaged blob may then crash the
// program or expose its memory, so use it only on blobs that you built.
func LoadUnchecked[View any](data []byte) (*View, error) {
	return load[View](data, false)
}

func load[View any](data []byte, validate bool) (*View, error) {
	b, err := prepare(reflect.TypeFor[View](), data, validate)
	if err != nil {
		return nil, err
	}
	return cast[View](b.Data[b.RootAt:]), nil
}

// prepare returns data, or a copy, as a blob whose root can be cast to the view type.
func prepare(viewType reflect.Type, data []byte, validate bool) (*blobfmt.Blob, error) {
	v, err := viewOf(viewType)
	if err != nil {
		return nil, err
	}
	if data, err = decompress(data); err != nil {
		return nil, err
	}
	b, err := blobfmt.Parse(data)
	if err != nil {
		return nil, err
	}
	if b, err = v.adopt(b); err != nil {
		return nil, err
	}
	b.Data = aligned(b.Data, v.align)
	if validate {
		_, err = b.Validate(v.native)
		return b, err
	}
	return b, b.CheckRoot(v.native)
}

// adopt checks the type of a blob, and converts one that cannot be used in place.
func (v *view) adopt(b *blobfmt.Blob) (*blobfmt.Blob, error) {
	nativeOrder := b.BigEndian == blobfmt.HostIsBigEndian()
	if nativeOrder && bytes.Equal(b.Table(), v.table) {
		return b, nil
	}
	stored, err := b.Schema()
	if err != nil {
		return nil, err
	}
	sameLayout, err := blobfmt.Compare(stored.Root, v.native.Root)
	if err != nil || sameLayout && nativeOrder {
		return b, err
	}
	root, err := b.Validate(stored)
	if err != nil {
		return nil, err
	}
	converted, err := blobfmt.Convert(root, v.native)
	if err != nil {
		return nil, err
	}
	return blobfmt.Parse(converted)
}

func aligned(data []byte, align int) []byte {
	if misalignment(data, align) == 0 {
		return data
	}
	room := make([]byte, len(data)+align)
	room = room[align-misalignment(room, align):]
	return room[:copy(room, data)]
}
