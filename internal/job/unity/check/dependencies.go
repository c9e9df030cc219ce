package check

import (
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/assets"
)

// The files that the player reads because of another: externals, scenes and streams.

func missingDependencies(f *assets.File) []Problem {
	var problems []Problem
	for i, external := range f.Tables.Externals {
		if external.Path == "" || locate.IsBuiltIn(external.Path) || isEditorCache(external.Path) {
			continue
		}
		if _, err := f.External(int32(i + 1)); err != nil {
			problems = append(problems, unusableFile(f, err))
		}
	}
	return problems
}

// isEditorCache reports whether a path is in the editor's library. Unity 2 players
// name such files for the shaders that were left out, and never open them.
func isEditorCache(path string) bool { return strings.HasPrefix(path, "library/cache/") }

// unusableFile reports a file that f needs, given why it did not open.
func unusableFile(f *assets.File, err error) Problem {
	if missing, ok := errors.AsType[*assets.DanglingError](err); ok {
		return missingDependency(f, path.Base(missing.File))
	}
	return indirectDamage(err)
}

// missingPlayerFiles looks for the files that a player opens by name, without a pointer.
func missingPlayerFiles(f *assets.File) []Problem {
	var problems []Problem
	need := func(name, scene string) (found bool) {
		_, err := f.Sibling(name)
		if err == nil {
			return true
		}
		p := unusableFile(f, err)
		if p.Kind == MissingDependency && scene != "" {
			p.Cause += ": it is the scene " + scene
		}
		problems = append(problems, p)
		return false
	}
	if locate.Key(f.Name) == "globalgamemanagers.assets" {
		need("globalgamemanagers", "")
	}
	for o := range f.Objects() {
		if o.Class != classid.BuildSettings || !locate.IsMainFile(f.Name) {
			continue
		}
		for i, scene := range scan.Scenes(o.Value(), f.Name) {
			// From Unity 5.3 on, each scene has a list of what to preload there, even if it points at nothing in it.
			if need(scene.File, scene.Path) && locate.Key(f.Name) == "globalgamemanagers" {
				need("sharedassets"+strconv.Itoa(i)+".assets", "")
			}
		}
	}
	return problems
}

// checkStreams reports objects whose .resS or .resource file is missing or too short.
func (g group) checkStreams(found *findings) {
	if o := g.first(); mayStream(o) && errors.Is(o.Value().Walk(nil), assets.ErrNoTypeTree) {
		found.unknownStreams = o.TypeName()
	}
	for _, o := range g {
		streams, _ := o.Streams() // checkIntact reports an object that cannot be read
		for _, stream := range streams {
			_, err := stream.Open()
			// A guessed tree that does not fit may take any bytes for a stream.
			if err != nil && shipsStreams(o.File) && o.Value().Walk(nil) == nil {
				found.add(group{o}.affects(unusableStream(err)))
			}
		}
	}
}

// mayStream reports whether an object is of a class that can keep its content in another file.
func mayStream(o *assets.Object) bool {
	switch o.Class {
	case classid.Texture2D, classid.Cubemap, classid.Mesh, classid.AudioClip, classid.VideoClip:
		return unityver.Parse(o.File.EngineVersion()).Since(5, 0) && shipsStreams(o.File)
	}
	return false
}

// shipsStreams is false for a blob, which leaves streamed bytes behind, and for the
// editor's files, whose streams are in its library.
func shipsStreams(f *assets.File) bool {
	return !isEditorFile(f) && input.KindAt(f.Input) != filekind.Blob
}

func unusableStream(err error) Problem {
	const effect = "The textures, meshes, sounds and videos that are stored there will not load."
	if missing, ok := errors.AsType[*assets.DanglingError](err); ok {
		p := missingFile(path.Base(missing.File))
		p.Effect, p.fold = effect, fold{noun: "stream file", after: " are needed and are missing"}
		return p
	}
	p := indirectDamage(err)
	if format, ok := errors.AsType[*assets.FormatError](err); ok && errors.Is(err, io.ErrUnexpectedEOF) {
		p.Cause, p.Effect = format.File+": ends before the data that objects stream from it", effect
	}
	return p
}

func missingFile(name string) Problem {
	return Problem{
		Kind: MissingDependency, Severity: Fails, Cause: "The file " + name + " is needed and is missing", Missing: name,
		Effect: "The player cannot load the scenes and assets that refer to a missing file.",
		Remedy: "Copy the whole data folder again, or rebuild the player.",
		fold:   fold{noun: "file", after: " are needed and are missing"},
	}
}

func missingDependency(f *assets.File, name string) Problem {
	p := missingFile(name)
	if locate.IsAppPackage(f.Input) {
		p.Remedy = "If the app has an .obb or asset packs, put them beside the .apk. Otherwise rebuild it."
	}
	if !isBundled(f) {
		return p
	}
	p.Severity, p.Cause = LosesData, "No bundle at hand holds "+name+", which the content refers to"
	p.fold = fold{"The content refers to ", "bundle", " that are not at hand"}
	p.Effect = "Unless the game loads a bundle first, references into it are null: pink materials, missing meshes and scripts."
	p.Remedy = "Ship what is missing, from the same build. If it lies elsewhere, check the folder that has it all."
	if names := declaredDependencies(f); len(names) > 0 {
		p.Remedy += " " + path.Base(bundleOf(f)) + " declares that it depends on " + ListOf(names, 4) + "."
	}
	return p
}

// declaredDependencies returns the bundles that a bundle lists by name.
func declaredDependencies(f *assets.File) []string {
	var names []string
	for o := range f.Objects() {
		if o.Class != classid.AssetBundle {
			continue
		}
		for dependency := range o.Field("m_Dependencies").All() {
			// The Scriptable Build Pipeline repeats the names of the files, which say nothing new.
			if name, err := dependency.Text(); err == nil && !strings.HasPrefix(name, "cab-") {
				names = append(names, name)
			}
		}
	}
	return names
}
