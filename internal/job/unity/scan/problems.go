package scan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
)

// maxProblems is how many problems of one input are listed.
const maxProblems = 10

// InObject adds to an error which object it is about, unless it is about them all.
func InObject(o *assets.Object, err error) error {
	if err == nil || errors.Is(err, serialized.ErrUnsupportedFormat) {
		return err
	}
	return fmt.Errorf("%w, in %s", err, Label(o.TypeName(), "", o.ID))
}

// IsMissing reports whether err is about a file or object that the build lacks.
func IsMissing(err error) bool {
	_, missing := errors.AsType[*assets.DanglingError](err)
	return missing
}

// Condense shortens the problems of one input. It drops repeats, as when every
// texture misses the same stream file, and only counts those past the first few.
func Condense(path string, problems []error) []error {
	seen := map[string]bool{}
	problems = slices.DeleteFunc(problems, func(err error) bool {
		repeated := seen[err.Error()]
		seen[err.Error()] = true
		return repeated
	})
	if len(problems) <= maxProblems {
		return problems
	}
	more := fmt.Errorf("%s: and %s", path, textfmt.Count(len(problems)-maxProblems, "more problem"))
	return append(slices.Clone(problems[:maxProblems]), more)
}
