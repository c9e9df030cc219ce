// Package glob matches the names in game files against patterns that users type.
package glob

import (
	"fmt"
	"path"
	"strings"
)

// Pattern is a shell pattern that ignores letter case, and whose * also spans
// slashes, since names such as Hidden/Blit are not paths.
type Pattern struct {
	text   string
	folded string
	needed string // the longest plain run, which every match holds
}

// Compile checks a pattern.
func Compile(text string) (Pattern, error) {
	p := Pattern{text: text, folded: fold(text)}
	if _, err := path.Match(p.folded, ""); err != nil {
		return Pattern{}, fmt.Errorf("pattern %q: %w", text, err)
	}
	plain := p.folded[:strings.IndexAny(p.folded+"[", `[\`)]
	for run := range strings.FieldsFuncSeq(plain, func(r rune) bool { return r == '*' || r == '?' }) {
		if len(run) > len(p.needed) {
			p.needed = run
		}
	}
	return p, nil
}

// Match reports whether the whole name fits. A name always matches itself, even
// one with brackets.
func (p Pattern) Match(name string) bool {
	folded := fold(name)
	if !strings.Contains(folded, p.needed) { // path.Match is slow after a star
		return false
	}
	matched, _ := path.Match(p.folded, folded) // Compile has checked the pattern
	return matched || name == p.text
}

// String returns the pattern as it was typed.
func (p Pattern) String() string { return p.text }

// fold hides slashes from path.Match, which would stop a * at them.
func fold(s string) string { return strings.ReplaceAll(strings.ToLower(s), "/", "\x00") }

// CompileAll is [Compile] for the values of a flag that may be repeated.
func CompileAll(texts []string) ([]Pattern, error) {
	patterns := make([]Pattern, len(texts))
	for i, text := range texts {
		var err error
		if patterns[i], err = Compile(text); err != nil {
			return nil, err
		}
	}
	return patterns, nil
}
