package pak

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/unreal/mounts"
)

// Writing follows the engine's FPakInfo, FPakEntry and FPakFile::EncodePakEntriesIntoIndex.

const (
	versionKeyGUID   = 7
	versionFixedHash = 11 // version 10 has the two constants of its path hash swapped

	oldestWritten = versionBlocks
	newestWritten = versionFixedHash

	rootMount = "../../../"
)

// File is one file for [Write].
type File struct {
	// Name is the path below the mount point, with forward slashes.
	Name string

	// Open returns the contents. It may be called more than once, and for
	// several files at the same time.
	Open func() (io.ReadCloser, error)
}

// WriteOptions describe the pak to write. The zero value is version 11, mounted
// at ../../../, without compression.
type WriteOptions struct {
	// Version is 3 to 11. An engine reads its own version and all older ones.
	Version int

	// Version8a selects the form of version 8 that only Unreal 4.22 reads.
	Version8a bool

	// MountPoint is the folder that the files lie in, as seen from the engine's binaries.
	MountPoint string

	// Zlib compresses each file that gets smaller by it.
	Zlib bool

	// Jobs is how many files are prepared at once; zero is one for each core.
	// It does not change the output.
	Jobs int
}

// WriteOptions returns the options for a pak that the same game can load: this
// one's mount point, and the nearest version that [Write] writes.
func (p *Pak) WriteOptions() WriteOptions {
	return WriteOptions{
		Version:    min(max(p.Version, oldestWritten), newestWritten),
		Version8a:  p.footer.narrowMethod,
		MountPoint: p.MountPoint,
	}
}

// Write writes a pak of files to w, in the order of their names. The same files
// and options give the same bytes. Memory does not grow with the size of a file.
func Write(w io.Writer, files []File, options WriteOptions) error {
	out, err := newWriter(w, options)
	if err != nil {
		return err
	}
	files = slices.SortedFunc(slices.Values(files), func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	if err := checkNames(files); err != nil {
		return err
	}
	prepare := func(f File) (*payload, error) { return preparePayload(f, options.Zlib) }
	for p, err := range parallel.Map(options.Jobs, slices.Values(files), prepare) {
		if err == nil {
			err = out.writeEntry(p)
		}
		if err != nil {
			return err
		}
	}
	return out.writeIndex()
}

type writer struct {
	w       io.Writer
	offset  int64
	footer  footer
	mount   string
	entries []writtenEntry
}

type writtenEntry struct {
	name       string
	record     record
	blockSizes []uint32
}

func newWriter(w io.Writer, o WriteOptions) (*writer, error) {
	version := cmp.Or(o.Version, newestWritten)
	mount := strings.TrimSuffix(strings.ReplaceAll(cmp.Or(o.MountPoint, rootMount), `\`, "/"), "/") + "/"
	switch {
	case version < oldestWritten || version > newestWritten:
		return nil, fmt.Errorf("pak version %d cannot be written, only %d to %d", version, oldestWritten, newestWritten)
	case o.Version8a && version != versionMethodNames:
		return nil, fmt.Errorf("pak version %d has no form for Unreal 4.22", version)
	}
	if err := checkPath(mount); err != nil {
		return nil, fmt.Errorf("the mount point %w", err)
	}
	return &writer{w: w, mount: mount, footer: footer{version: version, narrowMethod: o.Version8a}}, nil
}

func (w *writer) Write(p []byte) (int, error) {
	n, err := w.w.Write(p)
	w.offset += int64(n)
	return n, err
}

func checkPath(path string) error {
	switch {
	case len(path) >= limits.PakPathLength:
		return fmt.Errorf("is longer than %d bytes", limits.PakPathLength-1)
	case strings.ContainsAny(path, "\\\x00"):
		return errors.New("has a backslash or a NUL")
	}
	return nil
}

func checkNames(files []File) error {
	seen := make(map[string]string, len(files))
	for _, f := range files {
		if !fs.ValidPath(f.Name) || f.Name == "." {
			return fmt.Errorf("%q is not a relative path in UTF-8", f.Name)
		}
		if err := checkPath(f.Name); err != nil {
			return fmt.Errorf("the name %q %w", f.Name, err)
		}
		key := mounts.Lower(f.Name)
		if other, taken := seen[key]; taken {
			return fmt.Errorf("%s and %s are the same file to the engine, which ignores case", other, f.Name)
		}
		seen[key] = f.Name
	}
	return nil
}

func (w *writer) writeEntry(p *payload) error {
	e := writtenEntry{p.Name, record{offset: w.offset, storedSize: p.storedSize, size: p.size, hash: p.hash}, p.blockSizes}
	if p.zlib {
		// Zlib is 1 both as a flag and as the first name of the footer.
		e.record.method, e.record.blockSize, e.record.blockCount = 1, min(p.size, writtenBlockSize), len(p.blockSizes)
		w.footer.methods = []string{"Zlib"}
	}
	w.entries = append(w.entries, e)
	var header cursor.Writer
	w.appendRecord(&header, &e, 0) // the copy in front of the data has no offset
	if _, err := w.Write(header.Data); err != nil {
		return err
	}
	return p.writeTo(w)
}
