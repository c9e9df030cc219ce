// Package dump writes the objects of Unity files as text or JSON.
package dump

import (
	"context"
	"io"
	"os"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Options say what to write.
type Options struct {
	inputs.Options
	TextOptions
	JSONOptions
	JSON bool
}

// Run dumps the files and folders at paths to w.
func Run(ctx context.Context, w io.Writer, paths []string, o Options, r status.Reporter) error {
	o.Linked, o.ReadsAll = o.JSON || o.Annotate, true
	return write(w, inputs.Open(ctx, paths, o.Options, r), o, onlyFolder(paths))
}

// Build is [Run] for a build that is open. It has no use for o.Assets.
func Build(ctx context.Context, w io.Writer, build *assets.Build, o Options, r status.Reporter) error {
	folder := build.String()
	for file := range build.Files() {
		if file == nil {
			continue
		}
		if file.Input == folder { // the build is one file
			folder = ""
		}
		break
	}
	return write(w, inputs.Over(ctx, build.String(), build.Files(), o.Options, r), o, folder)
}

func write(w io.Writer, run *inputs.Run, o Options, folder string) error {
	printer := Text(o.TextOptions, folder)
	if o.JSON {
		printer = JSON(o.JSONOptions)
	}
	if err := run.Stream(w, printer); err != nil {
		return err
	}
	return run.Finish()
}

// Text returns the printer of text dumps. If folder is set, files are named by their paths below it.
func Text(o TextOptions, folder string) inputs.Printer { return textFormat{o, folder} }

// JSON returns the printer of JSON records.
func JSON(o JSONOptions) inputs.Printer { return jsonFormat{o} }

// onlyFolder returns the input if it is a single folder.
func onlyFolder(paths []string) string {
	if len(paths) != 1 {
		return ""
	}
	if info, err := os.Stat(paths[0]); err != nil || !info.IsDir() {
		return ""
	}
	return paths[0]
}
