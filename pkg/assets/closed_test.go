package assets_test

import (
	"errors"
	"io/fs"
	"testing"

	"github.com/assetlens/assetlens/pkg/assets"
)

func TestReadsAfterClose(t *testing.T) {
	for _, path := range []string{"../../fixtures/unity/lighthouse.bundle", "../../fixtures/unity/loose/level0", "../../fixtures/blob/lighthouse.blob"} {
		build, err := assets.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		var last *assets.Object
		for o, err := range build.Objects() {
			if err != nil || o.Value().Walk(nil) != nil {
				t.Fatal(path, err)
			}
			last = o
		}
		if err := build.Close(); err != nil {
			t.Fatal(err)
		}
		_, readErr := last.Bytes()
		errs := []error{readErr, last.Value().Walk(nil)}
		for _, err := range build.Files() {
			errs = append(errs, err)
		}
		for i, err := range errs {
			if !errors.Is(err, fs.ErrClosed) {
				t.Errorf("%s, read %d: got %v", path, i, err)
			}
		}
	}
}
