package index

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/assetlens/assetlens/internal/base/status"
)

// IsOutput reports whether a file of a build is the output of the run, which is not to be indexed.
func IsOutput(file, output string) bool {
	if !strings.EqualFold(filepath.Base(file), filepath.Base(output)) {
		return false
	}
	a, errA := os.Stat(file)
	b, errB := os.Stat(output)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// ProblemList is a Reporter that keeps the problems, for a [Container].
type ProblemList struct {
	status.Log
	Problems []error
}

// Problem implements [status.Reporter].
func (l *ProblemList) Problem(err error) { l.Problems = append(l.Problems, err) }
