package index

import (
	"context"
	"iter"
)

// Build is what an engine gives [Update] to index.
type Build struct {
	Engine Engine
	Source string // the folder or file, as the user named it
	Inputs []Input
	// Read summarises Inputs[i]. It is called from several goroutines.
	Read func(ctx context.Context, i int) *Container
	// Pictures opens Inputs[i] for thumbnails. It is called from several goroutines.
	Pictures func(i int) Pictures
	// Shared is a stamp of what the reading of an input may depend on besides the
	// input, such as sources of types. See [Container.UsesShared].
	Shared uint64
	// Linker is given all files, and returns how to find the one that an external
	// names. The result is a row of files, 0 for none, or [Unchecked].
	Linker func(files []FileRow) func(key string, from FileRow) int64
	// Catalogs, if set, reads those of the whole build.
	Catalogs func(ctx context.Context) ([]Catalog, error)
	// The names of the numbers in [Texture] and [Audio]. Each may be nil.
	TextureFormats, AudioFormats, AudioLoadTypes iter.Seq2[int64, string]
	// Jobs is how many inputs are read at once. Zero means one for each core.
	Jobs int
}

// Unchecked is a Linker's answer for a file that is not expected to be part of the build.
const Unchecked = -1

// isCurrent reports whether a stored stamp is that of the input as it is now.
func (b *Build) isCurrent(in Input, stamp uint64) bool {
	return stamp == in.Stamp || stamp == in.Stamp^b.Shared
}

// Input is a file on disk, with any files that only add data to it.
type Input struct {
	Path  string // below the build's folder, with slashes
	Size  int64
	Stamp uint64 // changes when the input does
	// Unpacked is the size of an entry of another input, which has no Size of its own.
	Unpacked int64
}

// work is what the input counts for in the progress of a run.
func (in Input) work() int64 { return in.Size + in.Unpacked }

// FileRow is a file that the index holds.
type FileRow struct {
	Row         int64
	Input, Name string
}

// Container is what one input holds. It keeps nothing open.
type Container struct {
	Kind     string // the files of a "bundle" get it as their asset_bundle
	Files    []File
	Problems []error
	// UsesShared has the input read again when [Build.Shared] changes.
	UsesShared bool
	// Retry has it read again on the next run. A fault of the machine among its problems does too.
	Retry bool
}

// File is a set of objects with IDs of their own: a serialized file or a package.
type File struct {
	Name, Key          string // externals name it by its key
	EngineVersion      string
	Format, Platform   int64
	TypeTrees, IsScene bool
	Externals          []External
	Objects            []Object
	Roots              Roots // listed by the first object, besides its Details
}

// External is another file that pointers lead into.
type External struct{ Path, Key string }

// Object is the summary of one object.
type Object struct {
	ID             int64
	Class          int32
	Type, Name     string
	Size, Streamed int64
	Hash           uint64 // of its content; zero if some could not be read
	ValueHash      uint64 // Hash without what its pointers hold; zero if Hash alone tells its copies
	Decoded        bool
	Owner          int // the index in File.Objects of its GameObject, or -1
	References     []Reference
	Details        Details // nil for most classes
}

// Pointer is an object in this file, if FileID is 0, or else in File.Externals[FileID-1].
type Pointer struct {
	FileID int32
	PathID int64
}

// Reference is a pointer that is not null.
type Reference struct {
	Pointer
	Field string // such as m_Materials[2]
	Type  string // what the field points at, such as Material
}

// Details is what one class adds to an [Object]: a [Texture], [Mesh], [Audio],
// [Animation], [Shader], [Script] or [Roots].
type Details interface{ isDetails() }

// Number is a detail, or [Unknown] where this version of the engine has no such field.
type Number int64

// Unknown is the Number of a missing field.
const Unknown Number = -1

// Texture describes an image.
type Texture struct {
	Width, Height, Format, Mips, Readable Number

	FormatName string // in place of Format, where formats have no numbers
}

// Mesh describes a mesh.
type Mesh struct {
	SubMeshes, BlendShapes, Bones, Indices, Vertices, Compression, Readable, VertexSize Number

	Channels string // a line for each, such as "Normal Float16[3]"
}

// Audio describes a sound.
type Audio struct{ Bits, Frequency, Channels, LoadType, Format Number }

// Animation describes an animation clip.
type Animation struct{ Legacy, Events Number }

// Shader describes a shader.
type Shader struct {
	DecompressedSize, SubShaders, SubPrograms, UniquePrograms Number

	Keywords []string // those that some variant uses, sorted
}

// Script names the class of a script.
type Script struct{ Class, Namespace, Assembly string }

// Roots are what a game can load by name, and so the reasons for all the rest.
type Roots []Root

// Root is an asset, a resource or a scene.
type Root struct {
	Kind, Name string
	Target     Pointer  // zero for a scene
	Scene      External // zero for the others
}

func (Texture) isDetails()   {}
func (Mesh) isDetails()      {}
func (Audio) isDetails()     {}
func (Animation) isDetails() {}
func (Shader) isDetails()    {}
func (Script) isDetails()    {}
func (Roots) isDetails()     {}
