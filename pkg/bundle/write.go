package bundle

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/unityver"
)

// Compression is how [Write] compresses a bundle.
type Compression int

// The compressions that Unity loads.
const (
	LZ4          Compression = iota // in blocks, which load without unpacking the rest
	LZMA                            // smallest, as one stream
	Uncompressed                    // fastest to load
)

// File is one entry of a new bundle.
type File struct {
	Name    string
	Content Content

	// Flags gains [FlagSerialized] if Content is a serialized file.
	Flags Flags
}

// WriteOptions are the choices for a new bundle. The zero value is usable.
type WriteOptions struct {
	Compression Compression

	// UnityRevision is the engine version in the header, such as 2022.3.10f1.
	// The default is 0.0.0, which Unity writes when it strips the version.
	UnityRevision string

	// Version is the UnityFS format, from 6 to 9. The default is the one that
	// UnityRevision writes, or else 6, and at most 8. Later engines load older formats.
	Version int
}

// Write writes a UnityFS bundle of the files, in their order. The output does
// not depend on the number of threads.
func Write(w io.Writer, files []File, options WriteOptions) error {
	header, fs, err := options.header()
	if err != nil {
		return err
	}
	flags, err := options.Compression.blockFlags()
	if err != nil {
		return err
	}
	records, data, err := layOut(files)
	if err != nil {
		return err
	}
	var blocks blockWriter
	defer blocks.scratch.Release()
	if err := blocks.compress(data, flags); err != nil {
		return err
	}
	return copyContent(w, encodeFS(header, fs, &blocks, records))
}

func (c Compression) blockFlags() (blockFlags, error) {
	switch c {
	case LZ4:
		return blockFlags(codecLZ4HC), nil
	case LZMA:
		return blockFlags(codecLZMA) | blockStreamed, nil
	case Uncompressed:
		return blockStreamed, nil
	}
	return 0, fmt.Errorf("unknown compression %d", c)
}

func (o WriteOptions) header() (Header, fsHeader, error) {
	const longestRevision = 64
	h := Header{Signature: signatureFS, Version: o.Version, UnityVersion: "5.x.x", UnityRevision: cmp.Or(o.UnityRevision, "0.0.0")}
	if len(h.UnityRevision) > longestRevision || strings.ContainsRune(h.UnityRevision, 0) {
		return h, fsHeader{}, fmt.Errorf("%q is not an engine version", h.UnityRevision)
	}
	h.Version = cmp.Or(h.Version, formatFor(unityver.Parse(h.UnityRevision)))
	if h.Version < firstFSVersion || h.Version > lastVersion {
		return h, fsHeader{}, fmt.Errorf("UnityFS format %d is not supported", h.Version)
	}
	fs := fsHeader{flags: fsOneTable | uint32(codecLZ4HC), aligned: h.Version >= firstAlignedHeader}
	if h.Version > firstAlignedHeader {
		fs.flags |= fsPadded
	}
	return h, fs, nil
}

// layOut places the files one after another. Without padding, the CRC that
// Unity computes over the data survives recompression.
func layOut(files []File) ([]record, Content, error) {
	var records []record
	var parts []input.Sized
	var end int64
	seen := make(map[string]bool, len(files))
	for _, f := range files {
		switch {
		case f.Name == "" || len(f.Name) > limits.EntryName || strings.ContainsRune(f.Name, 0):
			return nil, nil, fmt.Errorf("%.200q cannot be the name of an entry", f.Name)
		case seen[f.Name]:
			return nil, nil, fmt.Errorf("two entries are called %q", f.Name)
		case f.Content == nil:
			return nil, nil, fmt.Errorf("entry %q has no content", f.Name)
		}
		seen[f.Name] = true
		size := f.Content.Size()
		if !filekind.IsResource(f.Name) && filekind.Identify(f.Content, size) == filekind.Serialized {
			f.Flags |= FlagSerialized
		}
		records = append(records, record{f.Name, end, size, f.Flags})
		parts, end = append(parts, f.Content), end+size
	}
	return records, input.Join(parts...), nil
}
