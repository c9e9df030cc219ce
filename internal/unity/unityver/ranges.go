package unityver

import "strings"

// Ranges is a set of versions, written as ranges in rising order with spaces
// between: "2019.4.9..2020.1 2020.1.0a15". A range includes its start and
// excludes its end, and either may be left out. A version without a stage
// stands for the first alpha: 2020.1 is ahead of 2020.1.0a1.
type Ranges string

// Contains reports whether v is in the set, and gives the next version at which
// that changes, or zero.
func (r Ranges) Contains(v Version) (in bool, next Version) {
	for span := range strings.FieldsSeq(string(r)) {
		from, to, ends := strings.Cut(span, "..")
		if start := earliest(from); v < start {
			return false, start
		}
		if end := earliest(to); !ends || v < end {
			return true, end
		}
	}
	return false, 0
}

// earliest is [Parse], except that no stage means the start of the release.
func earliest(text string) Version {
	if strings.ContainsAny(text, stages) {
		return Parse(text)
	}
	return Parse(text) >> 16 << 16
}
