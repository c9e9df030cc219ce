package input

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/assetlens/assetlens/internal/files/filekind"
)

func mustOpen(t *testing.T, name string) *File {
	t.Helper()
	f, err := Open(name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.Close() })
	filekind.Identify(f, f.Size())
	return f
}

func touch(t *testing.T, name string) {
	t.Helper()
	if err := os.Chtimes(name, time.Time{}, time.Now().Add(time.Hour)); err != nil {
		t.Fatal(err)
	}
}

func watching(t *testing.T) (stopped *[]string) {
	stopped = new([]string)
	Watch(func(path string, _ error) { *stopped = append(*stopped, path) })
	t.Cleanup(func() { watcher.Store(nil) })
	return stopped
}

func TestOnlyChangesToAssetsAreNoticed(t *testing.T) {
	inFolder(t, map[string]string{"a.bundle": "UnityFS\x00", "a.resS": "pixels", "Player.log": "text"})
	stopped := watching(t)
	for name, want := range map[string]error{"a.bundle": ErrChanged, "a.resS": ErrChanged, "Player.log": nil} {
		f := mustOpen(t, name)
		if err := CheckWatched(); err != nil {
			t.Fatal(err)
		}
		touch(t, name)
		if checked, closed := CheckWatched(), f.Close(); !errors.Is(checked, want) || !errors.Is(closed, want) {
			t.Errorf("%s: got %v and %v", name, checked, closed)
		}
	}
	if len(*stopped) != 4 {
		t.Errorf("stopped for %q", *stopped)
	}
}

func TestRenamingOverAnInputIsNoChange(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not rename over a mapped file")
	}
	inFolder(t, map[string]string{"a": "UnityFS\x00", "b": "other"})
	f := mustOpen(t, "a")
	if err := errors.Join(os.Rename("b", "a"), f.Close()); err != nil {
		t.Error(err)
	}
}

func TestCloseWatched(t *testing.T) {
	inFolder(t, map[string]string{"a": "UnityFS\x00", "b": "UnityFS\x00"})
	watching(t)
	a, b := mustOpen(t, "a"), mustOpen(t, "b")
	CloseWatched("./a")
	_, errA := a.ReadAt(make([]byte, 1), 0)
	_, errB := b.ReadAt(make([]byte, 1), 0)
	if !errors.Is(errA, fs.ErrClosed) || errB != nil {
		t.Errorf("got %v and %v", errA, errB)
	}
}

func TestDashSaysWhatToDo(t *testing.T) {
	inFolder(t, nil)
	if _, err := Open("-"); !IsMisnamed(err) || !strings.Contains(err.Error(), "standard input") {
		t.Errorf("got %v", err)
	}
}
