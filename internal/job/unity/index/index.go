// Package index is the Unity side of index, why and report. It reads a build into
// the rows of the shared package of the same name.
package index

import (
	"context"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/stamp"
	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/job/report"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/unity/addressables"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/gfxformat"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/internal/unity/typesource"
)

// Options say how a build is read.
type Options struct {
	scan.Options
	// TypePaths and UnityVersion are where Open finds missing type trees. When
	// they change, files that lack their own are read again.
	TypePaths    []string
	UnityVersion string
	// Remedy tells the user how to supply missing type trees.
	Remedy string
}

// Run makes the database at path describe the build at root.
func Run(ctx context.Context, root, path string, o Options, r status.Reporter) (index.Outcome, error) {
	build, err := o.build(root, path)
	if err != nil {
		return index.Outcome{}, err
	}
	return index.Update(ctx, path, build, o.Remedy, r)
}

// Report writes to path the web page of the build or index at root. The title may be empty.
func Report(ctx context.Context, root, path, title string, o Options, r status.Reporter) error {
	if err := input.RefuseAsset(path, "a report"); err != nil {
		return err
	}
	page := index.Page{Path: path, Title: report.Title(title, root), Remedy: o.Remedy}
	if index.IsDatabase(root) {
		return index.ReportIndex(ctx, root, engine(), func(source string) (index.Build, error) { return o.build(source, root) }, page, r)
	}
	build, err := o.build(root, path)
	if err != nil {
		return err
	}
	return index.Report(ctx, build, page, r)
}

// Question asks why the objects of a name are in a build.
type Question = index.Question

// Why writes the chains of references to each object that a question names in the index at path.
func Why(ctx context.Context, w io.Writer, path string, q Question, r status.Reporter) error {
	q.Engine = engine()
	q.Rules = index.Rules{
		PreloadClasses: []int32{classid.AssetBundle, classid.PreloadData, classid.ResourceManager},
		IsSettings:     func(file string) bool { return locate.Key(file) == "globalgamemanagers" },
	}
	return index.Why(ctx, w, path, q, r)
}

// build lists the inputs at root, without the output, which may lie among them.
func (o Options) build(root, output string) (index.Build, error) {
	root = addressables.BuildAt(root)
	inputs, err := scan.List(root)
	if err != nil {
		return index.Build{}, err
	}
	inputs = slices.DeleteFunc(inputs, func(in scan.Input) bool { return !in.Named && index.IsOutput(in.Path.Path, output) })
	if err := o.requireReadable(root, inputs); err != nil {
		return index.Build{}, err
	}
	b := index.Build{
		Engine: engine(), Source: root, Pictures: func(i int) index.Pictures { return o.pictures(inputs[i]) },
		Read:     func(ctx context.Context, i int) *index.Container { return read(ctx, inputs[i], o.Options) },
		Catalogs: func(ctx context.Context) ([]index.Catalog, error) { return catalogs(ctx, root) },
		Shared:   o.sharedStamp(inputs), Linker: linker, Jobs: o.Jobs, TextureFormats: textureFormats,
		// The engine's AudioCompressionFormat and AudioClipLoadType.
		AudioFormats:   numbered("PCM", "Vorbis", "ADPCM", "MP3", "PSMVAG", "HEVAG", "XMA", "AAC", "GCADPCM", "ATRAC9"),
		AudioLoadTypes: numbered("Decompress on Load", "Compressed in Memory", "Streaming"),
	}
	for _, in := range inputs {
		b.Inputs = append(b.Inputs, index.Input{Path: in.Rel, Size: in.Size, Stamp: in.Stamp})
	}
	return b, nil
}

func (o Options) requireReadable(root string, inputs []scan.Input) error {
	if len(inputs) != 1 || !inputs[0].Named {
		if err := scan.RequireUnity(root, inputs); err != nil && !scan.HoldsCatalog(inputs) {
			return err
		}
		return nil
	}
	opened := inputs[0].Open(o.Open)
	defer opened.Close()
	return opened.Err
}

// layoutsRevision is raised when the program learns to read more without type trees.
const layoutsRevision = "2"

// sharedStamp covers the sources of type trees, a player's own code, and the
// manifest of a content directory.
func (o Options) sharedStamp(inputs []scan.Input) uint64 {
	sum := xxh3.HashString(layoutsRevision + o.UnityVersion)
	sources := slices.Concat(o.TypePaths, filepath.SplitList(os.Getenv(typesource.Variable)), []string{typesource.ConfigFolder()})
	for _, file := range input.Expand(slices.DeleteFunc(sources, func(path string) bool { return path == "" })) {
		if size, one := stamp.Of(file.Path); size > 0 {
			sum += one
		}
	}
	for _, in := range inputs {
		if typesource.IsCode(in.Rel) || locate.IsAppPackage(in.Rel) || filepath.Base(in.Rel) == locate.ManifestPointer {
			sum += in.Stamp
		}
	}
	return sum
}

func linker(files []index.FileRow) func(key string, from index.FileRow) int64 {
	location := func(f index.FileRow) string { return locate.Location(f.Input, f.Name) }
	directory := locate.NewDirectory(files, location)
	return func(key string, from index.FileRow) int64 {
		target, _ := directory.Find(key, location(from))
		return target.Row
	}
}

func textureFormats(yield func(int64, string) bool) {
	for format := range gfxformat.Textures() {
		if !yield(int64(format), format.String()) {
			return
		}
	}
}

func numbered(names ...string) iter.Seq2[int64, string] {
	return func(yield func(int64, string) bool) {
		for i, name := range names {
			if !yield(int64(i), name) {
				return
			}
		}
	}
}
