package dump

import (
	"errors"
	"iter"
	"slices"

	"github.com/assetlens/assetlens/internal/input"
	"github.com/assetlens/assetlens/internal/parallel"
	"github.com/assetlens/assetlens/pkg/assets"
)

type opened struct {
	file *assets.File
	err  error
}

// Files yields the serialized files of the inputs in order, opening a few
// inputs ahead on other cores. Each is left to the collector, as the caller may
// still be reading it. Files that were found in a folder and hold no Unity data
// are passed over. done is called after each input.
func Files(inputs []input.Path, jobs int, options []assets.Option, done func()) iter.Seq2[*assets.File, error] {
	open := func(in input.Path) ([]opened, error) { return openInput(in, options) }
	return func(yield func(*assets.File, error) bool) {
		for files, err := range parallel.Map(min(jobs, len(inputs)), slices.Values(inputs), open) {
			if err != nil {
				files = []opened{{err: err}}
			}
			for _, o := range files {
				if !yield(o.file, o.err) {
					return
				}
			}
			done()
		}
	}
}

func openInput(in input.Path, options []assets.Option) ([]opened, error) {
	if in.Err != nil {
		return nil, in.Err
	}
	build, err := assets.Open(in.Path, options...)
	if errors.Is(err, assets.ErrNotUnity) && !in.Named {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var files []opened
	for file, err := range build.Files() {
		files = append(files, opened{file, err})
	}
	return files, nil
}
