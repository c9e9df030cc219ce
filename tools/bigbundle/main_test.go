package main

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/assetlens/assetlens/pkg/assets"
)

func TestBundleHoldsNamedObjects(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big.bundle")
	if code := app().Run([]string{"1", path}, io.Discard, io.Discard); code != 0 {
		t.Fatalf("exit code %d", code)
	}
	build, err := assets.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer build.Close()
	var total int64
	for o, err := range build.Objects() {
		if err != nil || o.Name() == "" {
			t.Fatalf("object %v has no name: %v", o, err)
		}
		total += o.Size
	}
	if total < 1<<20 || total > 2<<20 {
		t.Errorf("the objects hold %d bytes, want about 1 MiB", total)
	}
}
