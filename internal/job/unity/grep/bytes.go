package grep

import (
	"bytes"
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/limits"
)

const (
	// pieceSize is how many bytes are searched at a time.
	pieceSize = 1 << 20
	// contextBytes is the most that is shown on either side of a match, and of the match itself.
	contextBytes = 60
	// alignment is that of the numbers in an object.
	alignment = 4
)

// byteSearch finds matches in bytes that arrive in pieces. It keeps the end of
// each piece, so that it finds a match that spans two.
type byteSearch struct {
	pattern *pattern
	numbers []storedNumber
	found   func(offset int64, value string)

	window []byte
	offset int64 // of window
	// Where in window the searches for text and for numbers go on.
	textFrom, numbersFrom int
}

// Write never fails.
func (s *byteSearch) Write(data []byte) (int, error) {
	s.window = append(s.window, data...)
	if len(s.window) < pieceSize {
		return len(data), nil
	}
	end := len(s.window) - limits.MatchLength - contextBytes
	s.search(end)
	dropped := end - contextBytes
	s.window, s.offset = s.window[:copy(s.window, s.window[dropped:])], s.offset+int64(dropped)
	s.textFrom, s.numbersFrom = max(s.textFrom, end)-dropped, end-dropped
	return len(data), nil
}

// finish searches what is left.
func (s *byteSearch) finish() { s.search(len(s.window)) }

type byteMatch struct {
	at    int
	value string
}

// search reports the matches that start before end, in order.
func (s *byteSearch) search(end int) {
	matches := s.findNumbers(end)
	for s.textFrom < end {
		from := s.textFrom
		start, stop := s.pattern.find(s.window[from:])
		if start < 0 || from+start >= end {
			break
		}
		if stop > start {
			matches = append(matches, byteMatch{from + start, excerpt(s.window, from+start, from+stop)})
		}
		s.textFrom = from + max(stop, start+1)
	}
	slices.SortStableFunc(matches, func(a, b byteMatch) int { return cmp.Compare(a.at, b.at) })
	for _, m := range matches {
		s.found(s.offset+int64(m.at), m.value)
	}
}

func (s *byteSearch) findNumbers(end int) (matches []byteMatch) {
	for _, number := range s.numbers {
		value := string(s.pattern.literal) + " as " + number.as
		for at := s.numbersFrom; at < end; at++ {
			next := bytes.Index(s.window[at:], number.bytes)
			if next < 0 {
				break
			}
			at += next
			if at < end && (s.offset+int64(at))%alignment == 0 {
				matches = append(matches, byteMatch{at, value})
			}
		}
	}
	return matches
}

// excerpt returns a match with the readable text around it. Dots mark where that was cut.
func excerpt(data []byte, start, end int) string {
	readable := func(r rune, size int) bool {
		return size > 0 && r != utf8.RuneError && (r == '\t' || unicode.IsGraphic(r))
	}
	before, after := "", ""
	from := start
	for r, size := utf8.DecodeLastRune(data[:from]); readable(r, size); r, size = utf8.DecodeLastRune(data[:from]) {
		if start-from >= contextBytes-utf8.UTFMax {
			before = "..."
			break
		}
		from -= size
	}
	to := min(end, start+2*contextBytes)
	for to < end && !utf8.RuneStart(data[to]) && to > start {
		to--
	}
	limit := to + contextBytes - utf8.UTFMax
	for r, size := utf8.DecodeRune(data[to:]); readable(r, size); r, size = utf8.DecodeRune(data[to:]) {
		if to >= limit {
			after = "..."
			break
		}
		to += size
	}
	return before + string(data[from:to]) + after
}
