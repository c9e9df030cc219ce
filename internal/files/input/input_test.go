package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"

	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/testkit/bundletest"
)

// inFolder makes the files in a new folder, and enters it.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func statedZstd(t testing.TB, data string) string {
	w, err := zstd.NewWriter(nil, zstd.WithSingleSegment(true))
	if err != nil {
		t.Fatal(err)
	}
	return string(w.EncodeAll([]byte(data), nil))
}

func TestOpen(t *testing.T) {
	const skippable = "\x50\x2a\x4d\x18\x02\x00\x00\x00hi"
	runs := strings.Repeat("a", 300_000)
	files := map[string]string{
		"plain":      "abc",
		"empty":      "",
		"piped":      string(bundletest.Zstd([]byte("abc"))),
		"frames.zst": skippable + statedZstd(t, runs) + statedZstd(t, "b"),
	}
	for i, c := range "abcdefghijkl" {
		files[PartName("level", i)] = string(c)
	}
	inFolder(t, files)
	for path, want := range map[string]string{
		"plain": "abc", "empty": "", "piped": "abc", "frames.zst": runs + "b", "level.split0": "abcdefghijkl", "level": "abcdefghijkl",
	} {
		f, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		got, err := io.ReadAll(io.NewSectionReader(f, 0, 1<<20))
		if err := errors.Join(err, f.Close()); err != nil || string(got) != want || f.Size() != int64(len(want)) {
			t.Errorf("%s: got %.20q of size %d, %v", path, got, f.Size(), err)
		}
	}
	if size, ok := statedZstdSize(strings.NewReader(files["frames.zst"])); !ok || size != int64(len(runs)+1) {
		t.Errorf("the frames state %d bytes, %v", size, ok)
	}
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	inFolder(t, map[string]string{
		"a.split0": "", "a.split1": "", "a.split3": "", "dir/x": "", "cut.zst": statedZstd(t, "some text")[:12],
	})
	for path, want := range map[string]string{
		"a.split0": "a.split0: its part a.split2 is missing",
		"a.split1": "a.split1: is one part of a split file; name a.split0",
		"dir":      "dir: is a folder, not a file",
		"cut.zst":  "cut.zst: at offset 12: zstd data: unexpected EOF",
	} {
		if _, err := Open(path); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Open("absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestFileThatShrinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a mapped file shrink")
	}
	inFolder(t, map[string]string{"a": strings.Repeat("x", 1<<20)})
	f, err := Open("a")
	if err := errors.Join(err, os.Truncate("a", 10)); err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	done := make(chan error)
	go func() {
		_, err := f.ReadAt(make([]byte, 100), 20) // within the page of the cut
		done <- err
	}()
	if err := <-done; !errors.Is(err, ErrShrank) {
		t.Errorf("got %v", err)
	}
}

func TestJoin(t *testing.T) {
	j := Join(strings.NewReader(""), strings.NewReader("ab"), strings.NewReader(""), strings.NewReader("cde"))
	if err := iotest.TestReader(io.NewSectionReader(j, 0, j.Size()), []byte("abcde")); err != nil {
		t.Error(err)
	}
}

func TestExpand(t *testing.T) {
	inFolder(t, map[string]string{"d/b": "", "d/a/z": "", "d/s.split0": "", "d/s.split1": "", "d/.git/x": "", "n.split0": "", "n.split1": ""})
	var got []string
	for _, p := range Expand([]string{"n.split1", "n.split0", "d", "absent", "d/b"}) {
		got = append(got, fmt.Sprint(filepath.ToSlash(p.Path), " ", p.Rel, " ", p.Named))
	}
	want := []string{"n.split0 n.split0 true", "d/a/z a/z false", "d/b b false", "d/s.split0 s.split0 false", "absent absent true"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzStatedZstdSize(f *testing.F) {
	f.Add([]byte(statedZstd(f, "some text")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if size, ok := statedZstdSize(bytes.NewReader(data)); ok && size < 0 {
			t.Errorf("the frames state %d bytes", size)
		}
	})
}

func TestTriage(t *testing.T) {
	for _, c := range []struct {
		path     Path
		kind     filekind.Kind
		reported bool
	}{
		{Path{Path: "notes.txt"}, filekind.Unknown, false},
		{Path{Path: "notes.txt", Named: true}, filekind.Unknown, true},
		{Path{Path: "empty"}, filekind.Empty, false},
		{Path{Path: "a.BUNDLE"}, filekind.Empty, true},
		{Path{Path: "a.assets.split0"}, filekind.Unknown, true},
		{Path{Path: "a.assets"}, filekind.Serialized, false},
		{Path{Path: "level0"}, filekind.LFSPointer, true},
	} {
		err := c.path.Triage(c.kind.Refusal("a bundle"), UnityNames)
		if (err != nil) != c.reported || errors.Is(err, filekind.ErrWrongKind) != c.path.Named {
			t.Errorf("%+v, %s: got %v", c.path, c.kind, err)
		}
	}
}
