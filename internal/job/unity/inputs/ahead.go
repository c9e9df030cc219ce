package inputs

import (
	"iter"

	"github.com/assetlens/assetlens/pkg/assets"
)

// A Pending is a file that was opened ahead of its turn in the output.
type Pending struct {
	File     *assets.File // nil if it could not be opened
	Selected []*assets.Object
	// Report says what was wrong with the file, and counts it. Call it in output order.
	Report func()
}

// Ahead is [Run.Each] for a job that starts on a file while it still reports on earlier ones.
func (r *Run) Ahead() iter.Seq[Pending] {
	return func(yield func(Pending) bool) {
		for file, err := range r.files {
			if r.stopped() != nil || !yield(r.pending(file, err)) {
				return
			}
		}
	}
}

func (r *Run) pending(file *assets.File, err error) Pending {
	if err != nil {
		return Pending{Report: func() { r.tally.Unreadable(err) }}
	}
	var selected []*assets.Object
	for o := range file.Objects() {
		if r.options.Has(o) {
			selected = append(selected, o)
		}
	}
	damage, count := file.Check(), len(selected)
	return Pending{file, selected, func() {
		r.opened(file, damage)
		r.count(count)
	}}
}
