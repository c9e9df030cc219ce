package unityver

import (
	"strings"
	"unicode"
)

// Find returns the version in text that a person typed or pasted, such as a line
// of ProjectVersion.txt or "Unity 6.1 (6000.1.4f1)". It prefers one with a patch
// number, and gives zero if there is none.
func Find(text string) Version {
	var found Version
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, word := range words {
		word = strings.TrimLeftFunc(word, unicode.IsLetter)
		// What Unity sells as 6.1 is numbered 6000.1.
		if rest, ok := strings.CutPrefix(word, "6."); ok {
			word = "6000." + rest
		}
		v := Parse(word)
		if v != 0 && strings.Count(word, ".") >= 2 {
			return v
		}
		found = max(found, v)
	}
	return found
}
