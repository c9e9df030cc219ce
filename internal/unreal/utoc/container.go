// Package utoc reads IoStore containers: the tables in X.utoc, and the chunks in
// X.ucas that they describe. It follows the engine's FIoStoreTocResource and FIoStoreReader.
//
// [Open] reads the tables. [Container.Directory] gives the chunks that have a file
// name, and [Container.Find] any chunk by its id.
package utoc

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/pkg/pak"
)

// Causes that a caller may want to tell apart. Those of keys and codecs are package pak's.
var (
	ErrNotContainer = errors.New("not an IoStore container")
	ErrNoData       = errors.New("the container's .ucas file is missing")
)

// Options are what a container does not say itself.
type Options struct {
	Keys   []pak.Key            // each is tried
	Codecs map[string]pak.Codec // by lower-case method; they replace the built-in ones
}

// A Partition is one .ucas file.
type Partition interface {
	input.Sized
	io.Closer
}

// Container is an opened container. It is safe for concurrent use.
type Container struct {
	tables

	codecs    map[string]pak.Codec
	decrypter decrypter
	keyErr    error // why encrypted data cannot be read

	partitions []partition
	openPart   func(n int) (Partition, error)

	directory func() (*Directory, error)
	ue4       func() bool
	byID      func() map[ChunkID]uint32
}

// A partition is opened on first use, so that listing needs no .ucas.
type partition struct {
	once sync.Once
	file Partition
	err  error
}

// Open reads the tables of the container at path. Errors name the file.
func Open(path string, o Options) (*Container, error) {
	file, err := input.OpenUnmapped(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	c, err := New(file, func(n int) (Partition, error) { return openPartition(path, n) }, o)
	return c, cursor.InFile(path, err)
}

// New reads the tables from toc, and does not keep it. It calls open for partition n when its data is first needed.
func New(toc input.Sized, open func(n int) (Partition, error), o Options) (*Container, error) {
	defer profile.Begin(profile.Open).End()
	c := &Container{codecs: o.Codecs, openPart: open}
	if err := c.read(toc); err != nil {
		return nil, err
	}
	c.partitions = make([]partition, c.partitionCount)
	if c.Encrypted {
		c.decrypter, c.keyErr = c.chooseKey(o.Keys)
	}
	c.directory, c.byID, c.ue4 = sync.OnceValues(c.readDirectory), sync.OnceValue(c.indexIDs), sync.OnceValue(c.findUE4)
	return c, nil
}

// openPartition opens X.ucas, or X_s1.ucas and so on.
func openPartition(toc string, n int) (Partition, error) {
	extension := filepath.Ext(toc)
	name := strings.TrimSuffix(toc, extension)
	if n > 0 {
		name += "_s" + strconv.Itoa(n)
	}
	if extension == ".UTOC" {
		name += ".UCAS"
	} else {
		name += ".ucas"
	}
	file, err := input.OpenRaw(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, noDataError(filepath.Base(name) + ", which holds the data, is not beside it")
	case err != nil:
		return nil, err
	}
	const longestPointer = 1024
	if file.Size() < longestPointer && filekind.Identify(file, file.Size()) == filekind.LFSPointer {
		_ = file.Close() // it was only read
		return nil, noDataError(fmt.Sprintf("%s %v", filepath.Base(name), filekind.LFSPointer.Refusal("its data")))
	}
	return file, nil
}

// noDataError does not match fs.ErrNotExist, which would say that the chunk is absent.
type noDataError string

func (e noDataError) Error() string        { return string(e) }
func (e noDataError) Is(target error) bool { return target == ErrNoData }

func (c *Container) partition(n int) (Partition, error) {
	p := &c.partitions[n]
	p.once.Do(func() { p.file, p.err = c.openPart(n) })
	return p.file, p.err
}

// Close releases the .ucas files. No read may be under way.
func (c *Container) Close() (err error) {
	for i := range c.partitions {
		p := &c.partitions[i]
		p.once.Do(func() {})
		if p.err == nil && p.file != nil {
			err = errors.Join(err, p.file.Close())
		}
		p.file, p.err = nil, fs.ErrClosed
	}
	return err
}

// Find returns the chunk with an id.
func (c *Container) Find(id ChunkID) (Chunk, bool) {
	number, ok := c.byID()[id]
	return Chunk{c, number}, ok
}

// indexIDs ignores the container's own perfect hash, which mod tools may leave out.
func (c *Container) indexIDs() map[ChunkID]uint32 {
	numbers := make(map[ChunkID]uint32, c.chunkCount)
	for n := range uint32(c.chunkCount) {
		numbers[Chunk{c, n}.ID()] = n
	}
	return numbers
}

// First returns the first chunk of a type.
func (c *Container) First(chunkType uint8) (Chunk, bool) {
	for n := range uint32(c.chunkCount) {
		if chunk := (Chunk{c, n}); chunk.ID().Type() == chunkType {
			return chunk, true
		}
	}
	return Chunk{}, false
}

// NumbersAsUE4 reports whether the chunks' types are those of UE4. Mod tools write any version, so that alone does not tell.
func (c *Container) NumbersAsUE4() bool { return c.ue4() }

func (c *Container) findUE4() bool {
	for n := range uint32(c.chunkCount) {
		switch (Chunk{c, n}).ID().Type() {
		case TypePackage, TypeHeader:
			return false
		case TypeHeaderUE4:
			return true
		}
	}
	return c.Version <= versionPartitions
}
