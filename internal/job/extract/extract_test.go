package extract

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func create(t *testing.T) *Folder {
	t.Helper()
	f, err := Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Discard)
	return f
}

func TestNamesAndResultsFollowTheOrder(t *testing.T) {
	f := create(t)
	var items []Item
	var results []Result
	for i := range 50 {
		items = append(items, Item{Name: "a/same.txt", Write: text(fmt.Sprint(i)), Done: func(r Result) { results = append(results, r) }})
	}
	if err := errors.Join(f.Write(t.Context(), 4, slices.Values(items)), f.Commit()); err != nil || len(results) != len(items) {
		t.Fatal(len(results), err)
	}
	for i, r := range results[1:] {
		data, _ := os.ReadFile(f.Locate(r))
		if r.Path != fmt.Sprintf("a/same_%d.txt", i+2) || !r.Renamed || string(data) != fmt.Sprint(i+1) {
			t.Errorf("item %d: %+v holds %q", i+1, r, data)
		}
	}
}

func TestOneFailureSparesTheRest(t *testing.T) {
	f, damage := create(t), errors.New("damage")
	var errs []error
	done := func(r Result) { errs = append(errs, r.Err) }
	items := []Item{
		{Name: "bad/x", Write: func(w io.Writer) error { return errors.Join(text("half")(w), damage) }, Done: done},
		{Name: "good", Done: done},
		{Name: "good", Write: text("abc"), Done: done},
	}
	if err := errors.Join(f.Write(t.Context(), 2, slices.Values(items)), f.Commit()); err != nil {
		t.Fatal(err)
	}
	entries, _ := os.ReadDir(f.path)
	files, size := f.Written()
	if !errors.Is(errs[0], damage) || errors.Join(errs[1:]...) != nil || files != 1 || size != 3 || len(entries) != 1 || entries[0].Name() != "good" {
		t.Errorf("got %v, %d files of %d bytes, %v", errs, files, size, entries)
	}
}

func TestHeedsTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := create(t).Write(ctx, 1, slices.Values([]Item{{Name: "a", Write: text("a")}})); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
