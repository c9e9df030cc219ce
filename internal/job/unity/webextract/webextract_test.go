package webextract

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/testkit/bundletest"
	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/pkg/bundle"
)

func crate(name string) []byte {
	return bundletest.FS{Version: 7}.Build([]bundletest.File{{Name: name, Data: []byte("nails and planks")}})
}

func save(t *testing.T, name string, parts ...[]byte) {
	t.Helper()
	if err := os.WriteFile(name, slices.Concat(parts...), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestCutBundleAmongSeveralIsReported(t *testing.T) {
	t.Chdir(t.TempDir())
	last := crate("c")
	save(t, "joined", crate("a"), crate("b"), last[:len(last)-3])
	var listed, extracted status.Log
	listErr := List(t.Context(), io.Discard, []string{"joined"}, Options{}, &listed)
	extractErr := Extract(t.Context(), io.Discard, []string{"joined"}, Options{}, &extracted)
	written, _ := os.ReadDir("joined_data")
	if listErr != nil || extractErr != nil || listed.Clean() || extracted.Clean() || len(written) != 2 {
		t.Errorf("got %v, %v, %v, %v and %v", listErr, extractErr, listed.Err(), extracted.Err(), written)
	}
}

func TestPackLosesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	save(t, "joined", crate("a"), crate("b"))
	save(t, "followed", crate("a"), []byte("the rest"))
	var log status.Log
	err := Pack(t.Context(), "followed", "out", bundle.WriteOptions{}, &log)
	if out, _ := os.ReadFile("out"); err != nil || !bytes.HasSuffix(out, []byte("the rest")) || !strings.Contains(log.Messages()[0], "kept") {
		t.Errorf("got %q, %v, %q", out, err, log.Messages())
	}
	save(t, "notes", []byte("a file of the folder"))
	for _, c := range [][3]string{{"joined", "out", "end to end"}, {".", "notes", "is an input"}, {"followed", "a.pak", "extension"}} {
		if err := Pack(t.Context(), c[0], c[1], bundle.WriteOptions{}, &log); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s to %s: got %v", c[0], c[1], err)
		}
	}
}

func TestPackWarnsOfACutFile(t *testing.T) {
	level := playertest.Windows().Player(playertest.Turret(false))["level0"]
	for lost, want := range map[int]int{0: 0, 4: 1} {
		t.Chdir(t.TempDir())
		save(t, "level0", level[:len(level)-lost])
		var log status.Log
		err := Pack(t.Context(), ".", "out", bundle.WriteOptions{}, &log)
		if said := strings.Join(log.Messages(), ""); err != nil || strings.Count(said, "cut short") != want {
			t.Errorf("%d bytes lost: %q, %v", lost, said, err)
		}
	}
}

func TestCleanVersion(t *testing.T) {
	for text, want := range map[string]string{
		"Unity 2022.3.10f1 (ff3792e53c62)\r": "2022.3.10f1", "2022.3.10f1c1": "2022.3.10f1c1", "0.0.0": "0.0.0", "banana": "",
	} {
		if got, err := cleanVersion(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}
