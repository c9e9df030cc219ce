package locate

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/files/input"
)

func find(files []string, name, from string) string {
	found, _ := NewDirectory(files, func(file string) string { return file }).Find(Key(name), from)
	return found
}

func TestNearestFile(t *testing.T) {
	for _, c := range []struct{ from, want, other string }{
		{"android_ui/level0", "android_shared/x", "ios_shared/x"},
		{"ios_ui/level0", "ios_shared/X", "android_shared/x"},
		{"a/level0", "a/x", "a/levels/x"},
		{"a/level0", "a/Resources/x", "a/levels/x"},
		{"a/b.bundle/CAB-1", "a/b.bundle/x", "a/x"},
		{"c/level0", "a/x", "b/x"},
	} {
		for _, files := range [][]string{{c.want, c.other}, {c.other, c.want}} {
			if got := find(files, `library\X`, c.from); got != c.want {
				t.Errorf("from %s among %q: got %s", c.from, files, got)
			}
		}
	}
}

func TestPlayersDoNotShareFiles(t *testing.T) {
	files := []string{"a/Data/globalgamemanagers", "b/Data/data.unity3d/globalgamemanagers", "b/Data/x.resS", "b/Data/CAB-1", "z/CAB-1"}
	for _, c := range []struct{ from, name, want string }{
		{"a/Data/level0", "x.resS", ""},
		{"b/Data/data.unity3d/level0", "x.resS", "b/Data/x.resS"},
		{"a/Data/StreamingAssets/CAB-2", "CAB-1", "z/CAB-1"},
		{"patch/level1", "x.resS", "b/Data/x.resS"},
	} {
		if got := find(files, c.name, c.from); got != c.want {
			t.Errorf("%s from %s: got %q, want %q", c.name, c.from, got, c.want)
		}
	}
}

func TestNoFileSharesMoreFolders(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 9))
	location := func(name string) string {
		for range r.IntN(4) {
			name = []string{"a", "a-b", "ab", "b"}[r.IntN(4)] + "/" + name
		}
		return name
	}
	shared := func(a, b string) int { return strings.Count(a[:input.SharedPrefix(a, b)], "/") }
	for range 2000 {
		files, from := []string{location("X"), location("x"), location("x"), location("x")}, location("y")
		found := find(files, "x", from)
		if slices.ContainsFunc(files, func(other string) bool { return shared(other, from) > shared(found, from) }) {
			t.Fatalf("from %s, %s is not the nearest of %q", from, found, files)
		}
	}
}

func TestBuiltInNames(t *testing.T) {
	for _, name := range []string{"Library/tuanjie default resources", "Resources/tuanjie_builtin_extra", "unity_default_resources"} {
		if !IsBuiltIn(name) {
			t.Errorf("%s is not built in", name)
		}
	}
}

func FuzzManifest(f *testing.F) {
	f.Add(`{"SerializedFiles":[{"ID":"a.cfid","ContentHash":"1"},{"StableId":"b","ContentHash":"2"},{"IsBuiltIn":true}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		manifest, _ := ReadManifest(strings.NewReader(text))
		for id, name := range manifest {
			// A name that needed translating again would never end.
			if IsPlaceholder(name) {
				t.Errorf("%s stands for %s", id, name)
			}
		}
	})
}
