package scan

import (
	"fmt"
	"io"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/pkg/assets"
)

var copyBuffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// Hash returns the 64-bit XXH3 hash of a section, which may be of any size.
func Hash(section *io.SectionReader) (uint64, error) {
	buffer, _ := copyBuffers.Get().(*[64 << 10]byte)
	defer copyBuffers.Put(buffer)
	if size := section.Size(); size <= int64(len(buffer)) {
		_, err := io.ReadFull(section, buffer[:size])
		return xxh3.Hash(buffer[:size]), err
	}
	hasher := xxh3.New()
	n, err := io.CopyBuffer(hasher, section, buffer[:])
	if err == nil && n < section.Size() {
		err = io.ErrUnexpectedEOF
	}
	return hasher.Sum64(), err
}

// HashStream returns the hash of the bytes that an object streams.
func HashStream(owner *assets.Object, stream assets.Stream) (uint64, error) {
	section, err := stream.Open()
	if err != nil {
		return 0, err
	}
	hash, err := Hash(section)
	if err != nil {
		return 0, fmt.Errorf("%s: %s: %w", owner, stream.Field, err)
	}
	return hash, nil
}

// HashBytes returns the hash of an object's stored bytes.
func HashBytes(o *assets.Object) (uint64, error) {
	section, err := o.Open()
	if err != nil {
		return 0, err
	}
	hash, err := Hash(section)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", o, err)
	}
	return hash, nil
}
