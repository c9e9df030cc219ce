// Package suggest finds the name that a misspelled one was meant to be.
package suggest

import (
	"fmt"
	"strings"
)

// longest bounds the quadratic comparison; nobody types a longer name.
const longest = 128

// Closest returns the candidate nearest to word, if one is near enough to be a
// slip of the hand. Case and Unity's m_ prefix do not count.
func Closest(word string, candidates []string) (string, bool) {
	typed := plain(word)
	if len(typed) > longest {
		return "", false
	}
	best, bestDistance := "", min(len(typed)/3, 3)+1
	for _, candidate := range candidates {
		if candidate == word || len(candidate) > longest {
			continue
		}
		if d := distance(typed, plain(candidate)); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best, best != ""
}

// Hint returns ` (did you mean "m_Name"?)` for the end of a message, or nothing.
func Hint(word string, candidates []string) string {
	if best, ok := Closest(word, candidates); ok {
		return fmt.Sprintf(" (did you mean %q?)", best)
	}
	return ""
}

func plain(name string) string { return strings.TrimPrefix(strings.ToLower(name), "m_") }

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			cost := 1
			if a[i] == b[j] {
				cost = 0
			}
			row[j+1] = min(old[j]+cost, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
