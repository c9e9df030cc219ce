package index

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/job/tally"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/pkg/assets"
)

// From this format on, a file may keep its trees in a separate archive.
const extractedTreesFormat = 23

// reader summarises one input.
type reader struct {
	scan.Options
	container index.Container
	problems  []error
}

// read summarises an input. Damage is listed in the result, and hides nothing else.
func read(ctx context.Context, in scan.Input, o scan.Options) *index.Container {
	opened := in.Open(o.Open)
	defer opened.Close()
	r := reader{o, index.Container{Kind: string(opened.Kind)}, opened.Problems}
	for _, file := range opened.Files {
		r.addFile(ctx, file)
	}
	switch {
	case opened.Kind == scan.Blob: // it leaves streamed bytes behind by design
		r.problems = slices.DeleteFunc(r.problems, scan.IsMissing)
	case opened.Kind == scan.Bundle && len(r.problems) == 0 && scan.HasChecksums(in.Path.Path):
		r.problems = scan.Verify(ctx, in.Path.Path)
	}
	r.container.Retry = r.container.Retry || slices.ContainsFunc(r.problems, lacksUnstampedFile)
	r.container.Problems = firstProblems(in.Path.Path, r.problems)
	return &r.container
}

// lacksUnstampedFile reports whether err is about a missing file whose return would
// not change the stamp of the input, as with the streams of a content directory.
func lacksUnstampedFile(err error) bool {
	missing, ok := errors.AsType[*assets.DanglingError](err)
	return ok && locate.IsContentHash(missing.File)
}

// firstProblems returns the problems of an input that a tally shows.
func firstProblems(path string, problems []error) []error {
	if len(problems) == 0 {
		return nil
	}
	var shown index.ProblemList
	t := tally.New(&shown)
	for _, err := range problems {
		t.Damaged(path, err)
	}
	_ = t.Finish(nil) // it fails only for an input that was unreadable
	return shown.Problems
}

func (r *reader) addFile(ctx context.Context, source *assets.File) {
	objects := slices.Collect(source.Objects())
	file := index.File{
		Name: source.Name, Key: locate.Key(source.Name), EngineVersion: cmp.Or(source.EngineVersion(), source.UnityVersion),
		Format: int64(source.Format), Platform: int64(source.Platform), TypeTrees: source.TypeTrees,
		Externals: r.externals(source), Objects: make([]index.Object, len(objects)),
		IsScene: slices.ContainsFunc(objects, func(o *assets.Object) bool {
			return o.Class == classid.RenderSettings || o.Class == classid.OcclusionCullingSettings
		}),
	}
	// Reading in stored order spares a compressed file from seeking back.
	order := slices.Collect(parallel.Count(len(objects)))
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(objects[i].Offset, objects[j].Offset) })
	errs := make([]error, len(objects))
	_ = parallel.Each(r.JobsFor(len(order)), slices.Chunk(order, scan.BatchSize), func(batch []int) error {
		defer profile.Begin(profile.Decode).End()
		hasher := scan.NewHasher(source)
		for _, i := range batch {
			file.Objects[i], errs[i] = summarise(hasher, objects[i])
		}
		return ctx.Err() // the caller of read asks ctx again
	})
	r.problems = append(r.problems, slices.DeleteFunc(errs, func(err error) bool { return err == nil })...)
	r.container.Files = append(r.container.Files, file)
	r.container.UsesShared = r.container.UsesShared || !source.TypeTrees || source.Format >= extractedTreesFormat
}

func (r *reader) externals(source *assets.File) []index.External {
	externals := make([]index.External, len(source.Tables.Externals))
	for i, e := range source.Tables.Externals {
		externals[i] = index.External{Path: cmp.Or(e.Path, e.GUID.String()), Key: locate.ExternalKey(e)}
		if !locate.IsPlaceholder(e.Path) {
			continue
		}
		// Only the manifest of a content directory says which file this is.
		r.container.UsesShared = true
		if target, err := source.External(int32(i + 1)); err == nil {
			externals[i].Key = locate.Key(target.Name)
		} else {
			r.container.Retry = true
		}
	}
	return externals
}

func summarise(hasher *scan.Hasher, source *assets.Object) (index.Object, error) {
	value := source.Value()
	content, err := hasher.Read(source, value)
	o := index.Object{
		ID: source.ID, Class: source.Class, Type: source.TypeName(), Name: source.Name(), Size: source.Size,
		Streamed: content.Streamed, Hash: content.Hash, ValueHash: content.ValueHash, Decoded: content.Decoded,
		Owner: owner(source.File, content.References), References: make([]index.Reference, len(content.References)),
	}
	for i, r := range content.References {
		o.References[i] = index.Reference{Pointer: index.Pointer(r.Pointer), Field: r.Field, Type: r.Type}
	}
	if o.Decoded {
		o.Details = readDetails(source, value)
	}
	return o, err
}

// owner returns the index of a component's GameObject, or -1.
func owner(file *assets.File, references []scan.Reference) int {
	for _, r := range references {
		if r.Field != "m_GameObject" || r.FileID != 0 {
			continue
		}
		if i, found := file.Tables.Find(r.PathID); found {
			return i
		}
	}
	return -1
}
