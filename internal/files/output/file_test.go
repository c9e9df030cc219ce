package output

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// files maps paths to contents. An empty folder is its path with a slash.
type files map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start moves into a new folder that holds the given files.
func start(t *testing.T, content files) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range content {
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		must(t, os.WriteFile(name, []byte(text), 0o666))
	}
}

// expect demands that the current folder holds these files and nothing else.
func expect(t *testing.T, want files) {
	t.Helper()
	got := files{}
	must(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch inside, _ := os.ReadDir(name); {
		case err != nil || name == ".":
		case entry.Type() == fs.ModeSymlink:
			got[name] = "link"
		case !entry.IsDir():
			text, _ := os.ReadFile(name)
			got[name] = string(text)
		case len(inside) == 0:
			got[name+"/"] = ""
		}
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.As(err, new(*Error)) || filepath.ToSlash(err.Error()) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func link(t *testing.T, target, name string) {
	t.Helper()
	err := os.Symlink(target, name)
	if err == nil {
		_, err = os.Readlink(name)
	}
	if err != nil {
		t.Skip("cannot make links here: ", err)
	}
}

func TestFileReplacesOnlyOnSuccess(t *testing.T) {
	start(t, files{"a.txt": "old"})
	failed := errors.New("failed")
	err := Write("a.txt", func(w io.Writer) error {
		must(t, text(strings.Repeat("x", 3*bufferSize))(w))
		return failed
	})
	if !errors.Is(err, failed) {
		t.Errorf("got %v", err)
	}
	expect(t, files{"a.txt": "old"})
	must(t, Write("a.txt", text("new")))
	must(t, WriteByName("b.db", func(name string) error { return os.WriteFile(name, []byte("rows"), 0o666) }))
	expect(t, files{"a.txt": "new", "b.db": "rows"})
}

func TestFileRefusals(t *testing.T) {
	before := files{"folder/a": "", "locked": "old"}
	start(t, before)
	must(t, os.Chmod("locked", 0o444))
	expectError(t, Write("folder", text("")), "cannot write folder: it is a folder")
	expectError(t, Write("none/a", text("")), "cannot write none/a: its folder does not exist")
	expectError(t, Write("locked", text("")), "cannot write locked: the file is read-only")
	expect(t, before)
}

func TestFileKeepsLinksAndPermissions(t *testing.T) {
	start(t, files{"store/a": "old"})
	must(t, os.Chmod("store/a", 0o600))
	link(t, "a", "store/link")
	link(t, filepath.FromSlash("store/b"), "dangling")
	must(t, Write("store/link", text("new")))
	must(t, Write("dangling", text("made")))
	expect(t, files{"store/a": "new", "store/b": "made", "store/link": "link", "dangling": "link"})
	if info, err := os.Stat("store/a"); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestFileCompressesTheSameOnAnyThreads(t *testing.T) {
	start(t, nil)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	decoder, err := zstd.NewReader(nil)
	must(t, err)
	defer decoder.Close()
	for _, want := range []string{"", strings.Repeat("m_Name \"Crate\" (string)\n", 30_000)} {
		var packed [2][]byte
		for i, threads := range []int{1, 4} {
			runtime.GOMAXPROCS(threads)
			must(t, Write("a.txt.zst", text(want)))
			packed[i], err = os.ReadFile("a.txt.zst")
			must(t, err)
		}
		got, err := decoder.DecodeAll(packed[0], nil)
		if err != nil || string(got) != want || len(packed[0]) == 0 || string(packed[0]) != string(packed[1]) {
			t.Errorf("%d bytes, %v, from %d and %d", len(got), err, len(packed[0]), len(packed[1]))
		}
	}
}

func TestDevicesAreWrittenDirectly(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	must(t, Write(os.DevNull, text("x")))
	expectError(t, Write("/dev/full", text("x")), "cannot write /dev/full: no space left on device")
}

func TestCommitIsAllOrNone(t *testing.T) {
	start(t, files{"a.uasset": "old"})
	create := func() (all []*File) {
		for _, name := range []string{"a.uasset", "a.uexp", "a.ubulk"} {
			f, err := Create(name)
			must(t, err)
			must(t, text("new")(f))
			all = append(all, f)
		}
		return all
	}
	all := create()
	must(t, os.Mkdir("a.ubulk", 0o777))
	if Commit(all...) == nil {
		t.Error("a file replaced a folder")
	}
	expect(t, files{"a.uasset": "old", "a.ubulk/": ""})
	must(t, os.Remove("a.ubulk"))
	must(t, Commit(create()...))
	expect(t, files{"a.uasset": "new", "a.uexp": "new", "a.ubulk": "new"})
}

type sizeLog struct {
	bytes.Buffer
	sizes []int
}

func (l *sizeLog) Write(p []byte) (int, error) {
	l.sizes = append(l.sizes, len(p))
	return l.Buffer.Write(p)
}

func TestWritesEndAtRoundOffsets(t *testing.T) {
	var got sizeLog
	var want []byte
	f := NewStream("log", &got)
	for i, size := range []int{bufferSize + 9, 0, 5, 3*bufferSize + 1, bufferSize - 15, 2 * bufferSize, 1} {
		part := bytes.Repeat([]byte{byte(i)}, size)
		want = append(want, part...)
		if n, err := f.Write(part); n != size || err != nil {
			t.Fatalf("wrote %d of %d bytes: %v", n, size, err)
		}
	}
	for _, size := range got.sizes {
		if size%bufferSize != 0 {
			t.Errorf("got writes of %v bytes", got.sizes)
		}
	}
	if err := f.Flush(); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Errorf("the bytes differ: %v", err)
	}
}
