package inputs

import (
	"iter"
	"runtime"
	"slices"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/pkg/assets"
)

// largestReadAhead is the size of a container whose stream is sure to stay in memory.
const largestReadAhead = 16 << 20

// opened is an input that is ready to be read.
type opened struct {
	build *assets.Build // nil for a file that is passed over
	first *assets.File  // held, so that it need not be parsed again
}

// openAll yields the serialized files of the inputs in order, opening a few inputs
// ahead on other cores. It closes none, since the caller may still be reading
// them; the garbage collector releases each when it is dropped.
func openAll(found []input.Path, o Options, progress *status.Progress) iter.Seq2[*assets.File, error] {
	readsAhead := o.ReadsAll && o.IsEmpty() && len(found) > 1 && parallel.Jobs(o.Jobs) > 1
	open := func(path input.Path) (opened, error) {
		in, err := openInput(path, o.Assets)
		if readsAhead && in.first != nil {
			decompress(in.first)
		}
		return in, err
	}
	return func(yield func(*assets.File, error) bool) {
		for in, err := range parallel.Map(min(o.Jobs, len(found)), slices.Values(found), open) {
			if err != nil && !yield(nil, err) || !in.eachFile(yield) {
				return
			}
			progress.Add(1)
		}
	}
}

// decompress reads the end of a file, which makes an LZMA or gzip stream decode and keep all before it.
// Only one thread can do that, so it is better done while others work on earlier inputs.
func decompress(file *assets.File) {
	entry := file.Entry()
	if entry == nil {
		return
	}
	var size int64
	for _, e := range entry.Bundle().Entries() {
		size += e.Size()
	}
	if size <= largestReadAhead {
		_, _ = entry.ReadAt(make([]byte, 1), max(entry.Size()-1, 0)) // Damage is reported in its turn.
	}
}

// linked adds an option that lets pointers lead into all of paths. The collector closes their build.
func linked(paths []string, options []assets.Option) []assets.Option {
	options = slices.Clip(options)
	for _, path := range paths {
		// A path that does not open is reported in its turn.
		if all, err := assets.Open(path, append(options, assets.WithSearchPath(paths...))...); err == nil {
			return append(options, assets.WithSearchBuild(all))
		}
	}
	return options
}

func (in opened) eachFile(yield func(*assets.File, error) bool) bool {
	if in.build == nil {
		return true
	}
	for file, err := range in.build.Files() {
		runtime.KeepAlive(in.first)
		if !yield(file, err) {
			return false
		}
	}
	return true
}

func openInput(in input.Path, options []assets.Option) (opened, error) {
	if in.Err != nil {
		return opened{}, in.Err
	}
	build, err := assets.Open(in.Path, options...)
	if err != nil {
		return opened{}, in.Triage(err, input.UnityNames)
	}
	for first := range build.Files() {
		return opened{build, first}, nil
	}
	return opened{}, nil
}
