package pak_test

import (
	"errors"
	"io"
	"path/filepath"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/corpus"
	"github.com/assetlens/assetlens/pkg/pak"
)

func TestCorpusMatchesItsHashes(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(corpus.Path(t, "unreal"), "*", "*.pak"))
	if len(paths) == 0 {
		t.Fatal("the corpus has no paks")
	}
	for _, path := range paths {
		p, err := pak.Open(path)
		if errors.Is(err, pak.ErrEncrypted) {
			continue
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range p.Entries() {
			r, err := e.Open()
			if err == nil {
				_, err = io.Copy(io.Discard, r)
			} else if e.Method == "Oodle" {
				err = nil
			}
			if err = errors.Join(err, e.Verify()); err != nil {
				t.Error(err)
			}
		}
		if err := p.Close(); err != nil {
			t.Error(err)
		}
	}
}
