package types

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/internal/testkit/tpktest"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
)

// Every request in these tests goes to a server of their own, on loopback.

func database(since string) []byte {
	light := enginetype.Struct("Light", "Base", enginetype.Leaf("float", "m_Range", 4))
	return tpktest.File(tpktest.Class{ID: 108, Revisions: []tpktest.Revision{{Since: since, Release: light}}})
}

func sends(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) }
}

// promises sends data under a larger length.
func promises(size int, data []byte, stall bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(size))
		_, _ = w.Write(data)
		w.(http.Flusher).Flush()
		if stall {
			<-r.Context().Done()
		}
	}
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func installed(t *testing.T, folder string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, installedName))
	if entries, _ := os.ReadDir(folder); err != nil || len(entries) != 1 {
		t.Fatalf("the folder holds %v: %v", entries, err)
	}
	return data
}

func TestInstall(t *testing.T) {
	want := database("2022.3")
	plain := serve(t, sends(want))
	for name, from := range map[string]Source{
		"plain":      {URL: plain},
		"verified":   {URL: plain, SHA256: fmt.Sprintf("%X", sha256.Sum256(want))},
		"redirected": {URL: serve(t, http.RedirectHandler(plain, http.StatusFound))},
		"zipped":     {URL: serve(t, sends(playertest.Zip(map[string][]byte{"lzma.tpk": want})))},
	} {
		folder := filepath.Join(t.TempDir(), "assetlens", "types")
		if err := Install(t.Context(), folder, from, new(status.Log)); err != nil || !bytes.Equal(installed(t, folder), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFailedInstallKeepsTheOldDatabase(t *testing.T) {
	old, good := database("2019.4"), database("2022.3")
	badTree := bytes.Replace(good, []byte{4, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0}, []byte{4, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 9, 0}, 1)
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, installedName), old, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		handler   http.Handler
		sum, want string
	}{
		{http.NotFoundHandler(), "", "answered 404 Not Found"},
		{sends([]byte("<!DOCTYPE html><title>Sign in</title>")), "", "sent a web page"},
		{sends(nil), "", "is an empty file"},
		{sends([]byte("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n")), "", "is a Git LFS pointer"},
		{sends(good[:len(good)-9]), "", "at offset"},
		{sends(badTree), "", "node 9 is not among"},
		{sends(tpktest.File()), "", "describes no class"},
		{sends(playertest.Zip(map[string][]byte{"README": good})), "", "without a class database"},
		{sends(good), strings.Repeat("0", 64), "has SHA-256"},
		{promises(len(good), good[:40], false), "", "cut short after 40 bytes"},
		{promises(limits.ClassDatabaseSize+1, good, false), "", "over the limit"},
		{http.RedirectHandler("/again", http.StatusFound), "", "redirected more than"},
	} {
		err := Install(t.Context(), folder, Source{serve(t, c.handler), c.sum}, new(status.Log))
		if err == nil || !strings.Contains(err.Error(), c.want) || !bytes.Equal(installed(t, folder), old) {
			t.Errorf("want %q and the old database, got %v", c.want, err)
		}
	}
}

func TestStall(t *testing.T) {
	silent := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	for _, handler := range []http.HandlerFunc{silent, promises(100, []byte("TPK*"), true)} {
		folder := filepath.Join(t.TempDir(), "types")
		err := downloader{stall: 50 * time.Millisecond}.install(t.Context(), folder, Source{URL: serve(t, handler)}, new(status.Log))
		if _, missing := os.Stat(folder); err == nil || !strings.Contains(err.Error(), "sent nothing for 50ms") || missing == nil {
			t.Errorf("got %v, and for the folder %v", err, missing)
		}
	}
}

func TestRedirectMustStaySecure(t *testing.T) {
	secure := httptest.NewTLSServer(http.RedirectHandler(serve(t, sends(database("2022.3"))), http.StatusFound))
	defer secure.Close()
	d := downloader{stall: limits.DownloadStall, transport: secure.Client().Transport}
	if err := d.install(t.Context(), t.TempDir(), Source{URL: secure.URL}, new(status.Log)); err == nil || !strings.Contains(err.Error(), "not secure") {
		t.Errorf("got %v", err)
	}
}

func TestReplacingANewerDatabaseIsSaid(t *testing.T) {
	folder, log := t.TempDir(), new(status.Log)
	for _, since := range []string{"2019.4", "6000.1", "2022.3"} {
		if err := Install(t.Context(), folder, Source{URL: serve(t, sends(database(since)))}, log); err != nil {
			t.Fatal(err)
		}
	}
	warnings := slices.DeleteFunc(log.Messages(), func(m string) bool { return !strings.Contains(m, "replaced") })
	if len(warnings) != 1 || !strings.Contains(warnings[0], "6000.1") {
		t.Errorf("got %q", warnings)
	}
}

// The real addresses are only parsed.
func TestOwnSourcesAreWellFormed(t *testing.T) {
	for _, s := range []Source{Pinned(), Newest()} {
		if address, err := s.parse(); err != nil || address.Scheme != "https" {
			t.Errorf("%s: %v", s.URL, err)
		}
	}
	if Pinned().verify(database("2022.3")) == nil {
		t.Error("the pinned source accepts other bytes")
	}
}

func TestListGoesOnPastADamagedDatabase(t *testing.T) {
	folder, good := t.TempDir(), database("2022.3")
	for name, data := range map[string][]byte{"a.tpk": good[:50], "b.tpk": good} {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	log := new(status.Log)
	if err := List(t.Context(), &out, []string{folder}, true, log); err != nil {
		t.Fatal(err)
	}
	if got := out.String(); strings.Count(got, "\n") != 2 || !strings.Contains(got, `b.tpk","types":1,"oldest":"2022.3.0f1","newest":"2022.3.0f1"}`) {
		t.Errorf("got %s", got)
	}
	if err := log.Err(); err == nil || !strings.Contains(err.Error(), "a.tpk") {
		t.Errorf("reported %v", err)
	}
}
