package bundle

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"
)

func TestJoinedBundlesAreAllRead(t *testing.T) {
	want := append(sampleFiles(), testFile{Name: "second", Data: text(5, 900)}, testFile{Name: "third", Data: text(6, 50)})
	for _, v := range variants() {
		first := v.build(sampleFiles())
		if b := open(t, first); b.Version == 0 || b.wrapper != "" || b.Offset > 0 {
			continue
		}
		for _, gap := range [][]byte{nil, make([]byte, 7), text(7, 300<<10)} {
			rest := slices.Concat(gap, lzmaBundle(want[5:]), []byte("trailer"))
			b := open(t, slices.Concat([]byte("junk"), first, gap, v.build(want[4:5]), rest))
			sameFiles(t, leaves(t, b), want)
			if trailing, _ := io.ReadAll(b.Trailing()); b.Joined() != 3 || b.Offset != 4 || string(trailing) != "trailer" {
				t.Errorf("%s: %d bundles from %d, then %q", v.name, b.Joined(), b.Offset, trailing)
			}
			changed := slices.Clone(want)
			changed[4].Data = text(8, 2000)
			edited := rewrite(t, b, map[string]Content{"second": bytes.NewReader(changed[4].Data)})
			sameFiles(t, leaves(t, open(t, edited)), changed)
			if !bytes.HasPrefix(edited[4:], first) || !bytes.HasSuffix(edited, rest) {
				t.Errorf("%s: the other bundles changed", v.name)
			}
		}
	}
}

func TestCutBundleAfterAnotherIsDamage(t *testing.T) {
	second := lz4Bundle(sampleFiles()[:1])
	var problems []string
	good := 0
	for _, err := range open(t, slices.Concat(lzmaBundle(sampleFiles()), second[:len(second)-9])).Leaves() {
		if err != nil {
			problems = append(problems, err.Error())
		} else {
			good++
		}
	}
	if good != len(sampleFiles()) || len(problems) != 1 || !strings.Contains(problems[0], "cut short") {
		t.Errorf("got %d entries and %q", good, problems)
	}
}

func TestReadsAfterClose(t *testing.T) {
	for _, v := range variants() {
		b := open(t, v.build(sampleFiles()))
		e := b.Entries()[0]
		_, _ = e.ReadAt(make([]byte, 1), 0) // so that its block is cached
		_ = b.Close()
		_, readErr := e.ReadAt(make([]byte, 1), 0)
		_, copyErr := e.WriteTo(io.Discard)
		for _, err := range []error{readErr, copyErr, b.Rewrite(io.Discard, nil)} {
			if !errors.Is(err, fs.ErrClosed) {
				t.Errorf("%s: got %v", v.name, err)
			}
		}
	}
}
