package pack

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Pack applies the JSON at editPath to the package at basePath, and writes the
// result with its companion files, all or none.
func Pack(ctx context.Context, editPath, basePath, outPath string, hints sources.Hints, r status.Reporter) error {
	if err := RefuseOutput(outPath, editPath, basePath); err != nil {
		return err
	}
	record, err := OnlyRecord(editPath)
	if err != nil {
		return err
	}
	result, err := write(ctx, record, editPath, basePath, outPath, hints, r)
	if err == nil {
		r.Notef("%s: %s", outPath, result.summary())
	}
	return err
}

// Records is [Pack] for JSON that is not a file, and gives no summary. The name stands for it in errors.
func Records(ctx context.Context, name string, records iter.Seq2[jsonedit.Value, error], basePath, outPath string, hints sources.Hints, r status.Reporter) error {
	if err := RefuseOutput(outPath, "", basePath); err != nil {
		return err
	}
	record, err := only(name, records)
	if err == nil {
		_, err = write(ctx, record, "", basePath, outPath, hints, r)
	}
	return err
}

func write(ctx context.Context, record jsonedit.Value, editPath, basePath, outPath string, hints sources.Hints, r status.Reporter) (*Result, error) {
	if engine := record.Get("engine"); hints.Release == 0 && !record.Get("inferred").Exists() && record.Get("version").Literal() == "0" {
		hints.Release, _ = wire.ParseRelease(engine.Literal()) // if it is not one, the release is inferred
	}
	from, to := upk.Place{Path: basePath}, upk.Place{Path: outPath}
	base, err := openBase(from, hints.Release)
	if err != nil {
		return nil, err
	}
	result, err := Apply(ctx, base, hints.Mappings, record)
	var files []*output.File
	if err == nil {
		files, err = stage(base, result, to, editPath)
	}
	for _, f := range files {
		defer f.Discard()
	}
	// Windows does not replace a file that is mapped.
	if err = errors.Join(err, base.Close()); err != nil {
		return nil, err
	}
	if err := output.Commit(files...); err != nil {
		return nil, err
	}
	warn(r, base, result, to)
	return result, nil
}

var errZen = errors.New("a Zen package cannot be edited: a game loads it only from an IoStore container, " +
	"whose tables hold its hash and what it imports, and those cannot be written")

func openBase(at upk.Place, release wire.Release) (*upk.File, error) {
	if input.KindAt(at.Path) == filekind.Utoc {
		return nil, cursor.InFile(at.Path, errZen)
	}
	base, err := search.Open(at, release)
	if err == nil && base.Zen {
		return nil, errors.Join(cursor.InFile(at.Path, errZen), base.Close())
	}
	return base, err
}

// OnlyRecord reads a JSON file that must hold one record.
func OnlyRecord(path string) (jsonedit.Value, error) { return only(path, jsonedit.File(path)) }

func only(name string, records iter.Seq2[jsonedit.Value, error]) (record jsonedit.Value, err error) {
	for next, err := range records {
		if err != nil {
			return record, err
		}
		if record.Exists() {
			return record, next.Errorf("a second package starts here; edits apply to one at a time")
		}
		record = next
	}
	if !record.Exists() {
		return record, errors.New(name + ": holds no JSON")
	}
	return record, nil
}

// part is one of the files of a package.
type part struct {
	path string
	data input.Sized
}

// stage writes the outputs aside. It returns them even with an error, to be discarded.
func stage(base *upk.File, result *Result, to upk.Place, editPath string) (files []*output.File, err error) {
	parts := []part{{to.Path, editedOr(result.File, base.Stored)}}
	payloads := bulk.NewReader(base)
	defer payloads.Close()
	siblings, err := payloads.Siblings()
	if err != nil {
		return nil, err
	}
	if to.Path == "-" && (base.Sidecar != nil || len(siblings) > 0) {
		return nil, status.Usagef("this package is several files; name the .uasset or .umap to write, and its .uexp and bulk data go beside it")
	}
	if base.Sidecar != nil {
		parts = append(parts, part{to.Sibling(".uexp").Path, editedOr(result.Sidecar, base.Sidecar)})
	}
	for _, s := range siblings {
		if path := to.Sibling(s.Name).Path; !output.IsSameFile(base.Place.Sibling(s.Name).Path, path) {
			parts = append(parts, part{path, s.Data})
		}
	}
	for _, p := range parts {
		if err := checkPart(p.path, base.Place, to, editPath); err != nil {
			return files, err
		}
		f, err := output.Create(p.path)
		if err != nil {
			return files, err
		}
		files = append(files, f)
		if _, err := io.Copy(f, io.NewSectionReader(p.data, 0, p.data.Size())); err != nil {
			return files, err
		}
	}
	return files, nil
}

// checkPart lets an output replace the base's .uexp only if the base is replaced too.
// A.umap and A.uasset would share it.
func checkPart(path string, from, to upk.Place, editPath string) error {
	if output.IsSameFile(from.Path, to.Path) {
		return output.RefuseInputs(path, editPath)
	}
	return output.RefuseInputs(path, editPath, from.Sibling(".uexp").Path)
}

func editedOr(edited []byte, original input.Sized) input.Sized {
	if edited == nil {
		return original
	}
	return bytes.NewReader(edited)
}

func warn(r status.Reporter, base *upk.File, result *Result, to upk.Place) {
	for _, warning := range result.Warnings {
		r.Warnf("%s", warning)
	}
	if base.Has(wire.Engine4) && to.Path != "-" && !strings.EqualFold(to.PackageName(), base.Name) {
		r.Notef("the engine finds the asset only in a file called %s", filepath.Base(base.Place.Path))
	}
}

func (result *Result) summary() string {
	var changed []string
	if result.Exports > 0 {
		changed = append(changed, textfmt.Count(result.Exports, "export"))
	}
	if result.Imports > 0 {
		changed = append(changed, textfmt.Count(result.Imports, "import"))
	}
	summary := "nothing changed"
	if changed != nil {
		summary = "changed " + strings.Join(changed, " and ")
	}
	if result.Removed > 0 {
		summary += "; removed " + textfmt.Count(result.Removed, "property value")
	}
	if result.Kept > 0 {
		summary += "; kept " + textfmt.Count(result.Kept, "export") + " that the JSON leaves out"
	}
	return summary
}
