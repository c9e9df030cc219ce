package inputs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/job/unity/label"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Selection picks objects. An object must match one entry of each list that has any.
type Selection struct {
	IDs   []int64
	Types []string // class names in any letter case, or class numbers
	Names []glob.Pattern
	// Scripts fit Class, Namespace.Class or Assembly:Namespace.Class.
	Scripts []glob.Pattern
	// Test, unless it is nil, must pass too.
	Test func(*assets.Object) bool
}

// IsEmpty reports whether every object is selected.
func (s Selection) IsEmpty() bool {
	return len(s.IDs)+len(s.Types)+len(s.Names)+len(s.Scripts) == 0 && s.Test == nil
}

// Has reports whether the object is selected.
func (s Selection) Has(o *assets.Object) bool {
	if len(s.IDs) > 0 && !slices.Contains(s.IDs, o.ID) {
		return false
	}
	if len(s.Types) > 0 && !slices.ContainsFunc(s.Types, func(name string) bool { return isOfType(o, name) }) {
		return false
	}
	return (len(s.Scripts) == 0 || s.hasScript(o)) && (len(s.Names) == 0 || matchesAny(s.Names, o.Name())) &&
		(s.Test == nil || s.Test(o))
}

func (s Selection) hasScript(o *assets.Object) bool {
	script := label.Script(o)
	return script.Class != "" &&
		(matchesAny(s.Scripts, script.Class) || matchesAny(s.Scripts, label.FullName(script)) || matchesAny(s.Scripts, label.Qualified(script)))
}

func matchesAny(patterns []glob.Pattern, name string) bool {
	return slices.ContainsFunc(patterns, func(p glob.Pattern) bool { return p.Match(name) })
}

// isOfType takes today's name for a class as well as the one in an old tree.
func isOfType(o *assets.Object, name string) bool {
	return strings.EqualFold(name, classid.Name(o.Class)) || name == strconv.Itoa(int(o.Class)) ||
		strings.EqualFold(name, o.TypeName())
}
