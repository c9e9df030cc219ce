package output

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// stage starts a folder whose entries each hold "new".
func stage(t *testing.T, dir string, names []string, inputs ...string) *Folder {
	t.Helper()
	f, err := CreateFolder(dir, inputs...)
	must(t, err)
	t.Cleanup(f.Discard)
	for _, name := range names {
		e, err := f.Add(name)
		must(t, err)
		must(t, e.Write(text("new")))
	}
	return f
}

var hostileNames = [][2]string{
	{"CAB-1f.resS", "CAB-1f.resS"},
	{"My Game/木箱.png", "My Game/木箱.png"},
	{`Resources\unity default`, "Resources/unity default"},
	{"../../up", "__/__/up"},
	{"/etc/passwd", "etc/passwd"},
	{`C:\Windows\x`, "C_/Windows/x"},
	{"a/./b//c/", "a/b/c"},
	{"", "_"},
	{".", "__2"},
	{"cab-1F.ress", "cab-1F_2.ress"},
	{"CAB-1f.resS", "CAB-1f_3.resS"},
	{"CAB-1f_2.resS", "CAB-1f_2_2.resS"},
	{"A/d", "a/d"},
	{"a/b", "a/b_2"},
	{"a/d/e", "a/d_2/e"},
	{"a/d/f", "a/d_2/f"},
	{"caf\u00e9", "caf\u00e9"},
	{"cafe\u0301", "cafe\u0301_2"},
	{"nul", "_nul"},
	{"Com1 .txt", "_Com1 .txt"},
	{"lpt²/console", "_lpt²/console"},
	{".Git/hooks/pre-commit", "_.Git/hooks/pre-commit"},
	{"name. ", "name__"},
	{"file:stream", "file_stream"},
	{"\x1b[2J\x00\n\xff\u202e", "_[2J____"},
	{strings.Repeat("é", 200) + ".json", strings.Repeat("é", 117) + ".json"},
}

func TestHostileNames(t *testing.T) {
	start(t, nil)
	f, want := stage(t, "deep/out", nil), files{}
	for _, c := range hostileNames {
		e, err := f.Add(c[0])
		must(t, err)
		if e.Path != c[1] || e.Renamed != (c[1] != strings.ReplaceAll(c[0], `\`, "/")) {
			t.Errorf("%q: got %q, renamed %v; want %q", c[0], e.Path, e.Renamed, c[1])
		}
		must(t, e.Write(text(c[0])))
		want["deep/out/"+c[1]] = c[0]
	}
	if _, err := f.Add(strings.Repeat("a/", 100)); err == nil {
		t.Error("a name may be any depth")
	}
	must(t, f.Commit())
	expect(t, want)
}

func FuzzNames(f *testing.F) {
	for _, c := range hostileNames {
		f.Add(c[0] + "\t" + strings.ToUpper(c[0]) + "\t" + c[1] + "/x")
	}
	f.Fuzz(func(t *testing.T, names string) {
		var root tree
		isFile := map[string]bool{}
		for name := range strings.SplitSeq(names, "\t") {
			got := root.place(splitName(name))
			if !fs.ValidPath(got) || !filepath.IsLocal(got) || textfmt.Safe(got) != got {
				t.Fatalf("%q became %q", name, got)
			}
			for p := got; p != "."; p = path.Dir(p) {
				file, seen := isFile[fold(p)]
				part := path.Base(p)
				if seen && (file || p == got) || len(part) > 255 || isDevice(part) || strings.TrimRight(part, ". ") != part {
					t.Fatalf("%q became %q, in which %q is taken or unusable", name, got, p)
				}
				isFile[fold(p)] = p == got
			}
		}
	})
}

func TestFolderLeavesNothingUnlessCommitted(t *testing.T) {
	start(t, files{"old/a": "old"})
	stage(t, "new/out", []string{"a", "b/c"}).Discard()
	stage(t, "old", []string{"a", "b/c"}).Discard()
	expect(t, files{"old/a": "old"})
}

func TestFolderMerges(t *testing.T) {
	start(t, files{"out/a": "old", "out/b/c": "old", "out/b/mine": "old"})
	must(t, stage(t, "out", []string{"a", "b/c", "b/d", "e/f"}).Commit())
	expect(t, files{"out/a": "new", "out/b/c": "new", "out/b/d": "new", "out/b/mine": "old", "out/e/f": "new"})
}

func TestFailedMergeIsUndone(t *testing.T) {
	before := files{"out/a": "old", "out/file": "old", "out/folder/x": "old", "out/input": "old"}
	start(t, before)
	for name, want := range map[string]string{
		"file/x": "cannot write out/file: it is not a folder",
		"folder": "cannot write out/folder: it is a folder",
		"input":  "cannot write out/input: it is an input of this run",
	} {
		expectError(t, stage(t, "out", []string{"a", "b/c", name}, "./out/../out/input").Commit(), want)
		expect(t, before)
	}
	_, err := CreateFolder("out/file")
	expectError(t, err, "cannot write out/file: it is not a folder")
}

func TestMergeFollowsNoLinks(t *testing.T) {
	start(t, files{"outside/a": "old", "out/mine": "old"})
	link(t, filepath.FromSlash("../outside"), "out/folder")
	link(t, filepath.FromSlash("../outside/a"), "out/file")
	expectError(t, stage(t, "out", []string{"folder/a"}).Commit(), "cannot write out/folder: it is not a folder")
	must(t, stage(t, "out", []string{"file"}).Commit())
	expect(t, files{"outside/a": "old", "out/mine": "old", "out/folder": "link", "out/file": "new"})
}

func TestEntriesFailAloneAndFillInParallel(t *testing.T) {
	start(t, nil)
	f := stage(t, "out", nil)
	bad, _ := f.Add("only/here/bad")
	if err := bad.Write(func(io.Writer) error { return io.ErrUnexpectedEOF }); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
	good, _ := f.Add("good")
	w, err := good.Create()
	must(t, err)
	var writers sync.WaitGroup
	for i := range byte(8) {
		writers.Go(func() {
			if _, err := w.WriteAt([]byte{'a' + i}, int64(i)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	must(t, w.Close())
	must(t, f.Commit())
	expect(t, files{"out/good": "abcdefgh"})
}
