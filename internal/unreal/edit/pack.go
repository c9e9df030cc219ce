package edit

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/input"
	"github.com/assetlens/assetlens/internal/jsonedit"
	"github.com/assetlens/assetlens/internal/output"
	"github.com/assetlens/assetlens/internal/textfmt"
	"github.com/assetlens/assetlens/internal/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Pack applies the JSON at editPath to the package at basePath, and writes the
// result with its companion files, all or none.
func Pack(c *cli.Context, editPath, basePath, outPath string, hints sources.Hints) error {
	record, err := OnlyRecord(editPath)
	if err != nil {
		return err
	}
	if engine := record.Get("engine"); hints.Release == 0 && !record.Get("inferred").Exists() && record.Get("version").Literal() == "0" {
		hints.Release, _ = wire.ParseRelease(engine.Literal()) // if it is not one, the release is inferred
	}
	from, to := upk.Place{Path: basePath}, upk.Place{Path: outPath}
	base, err := upk.Open(from, hints.Release)
	if err != nil {
		return err
	}
	result, err := Apply(base, hints.Mappings, record)
	var files []*output.File
	if err == nil {
		files, err = stage(base, result, to)
	}
	for _, f := range files {
		defer f.Discard()
	}
	// Windows does not replace a file that is mapped.
	if err = errors.Join(err, base.Close()); err != nil {
		return err
	}
	if err := output.Commit(files...); err != nil {
		return err
	}
	report(c, base, result, to)
	return nil
}

// OnlyRecord reads a JSON file that must hold one record.
func OnlyRecord(path string) (record jsonedit.Value, err error) {
	for next, err := range jsonedit.File(path) {
		if err != nil {
			return record, err
		}
		if record.Exists() {
			return record, next.Errorf("a second package starts here; pack takes one at a time")
		}
		record = next
	}
	if !record.Exists() {
		return record, errors.New(path + ": holds no JSON")
	}
	return record, nil
}

// stage writes the outputs aside. It returns them even with an error, to be discarded.
func stage(base *upk.File, result *Result, to upk.Place) (files []*output.File, err error) {
	add := func(at upk.Place, data []byte, otherwise input.Sized) {
		if err != nil {
			return
		}
		var f *output.File
		if f, err = output.Create(at.Path); err != nil {
			return
		}
		if files = append(files, f); data != nil {
			_, err = f.Write(data)
		} else {
			_, err = io.Copy(f, io.NewSectionReader(otherwise, 0, otherwise.Size()))
		}
	}
	if base.Sidecar != nil && (to.Path == "-" || strings.EqualFold(filepath.Ext(to.Path), ".uexp")) {
		return nil, cli.Usagef("this package is two files; name the .uasset or .umap to write, and its .uexp goes beside it")
	}
	add(to, result.File, base.Stored)
	if base.Sidecar != nil {
		add(to.Sibling(".uexp"), result.Sidecar, base.Sidecar)
	}
	for _, extension := range []string{".ubulk", ".uptnl", ".m.ubulk", ".upayload"} {
		from := base.Place.Sibling(extension).Path
		bulk, openErr := input.Open(from)
		if errors.Is(openErr, fs.ErrNotExist) {
			continue
		} else if openErr != nil {
			return files, openErr
		}
		if to.Path != "-" && !sameFile(from, to.Sibling(extension).Path) {
			add(to.Sibling(extension), nil, bulk)
		}
		err = errors.Join(err, bulk.Close())
	}
	return files, err
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func report(c *cli.Context, base *upk.File, result *Result, to upk.Place) {
	for _, warning := range result.Warnings {
		c.Warnf("%s", warning)
	}
	summary := "nothing changed"
	if result.File != nil {
		summary = "changed " + textfmt.Count(result.Exports, "export")
	}
	if result.Imports > 0 {
		summary += " and " + textfmt.Count(result.Imports, "import")
	}
	if result.Kept > 0 {
		summary += "; kept " + textfmt.Count(result.Kept, "export") + " that the JSON leaves out"
	}
	c.Notef("%s: %s", to.Path, summary)
	if base.Has(wire.Engine4) && to.Path != "-" && !strings.EqualFold(to.PackageName(), base.Name) {
		c.Notef("the engine finds the asset only in a file called %s", filepath.Base(base.Place.Path))
	}
}
