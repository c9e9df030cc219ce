// Package corpus finds real game files for tests. They are not ours to ship, so
// such tests run only where ASSETLENS_CORPUS names a folder of them.
package corpus

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the place of name, such as "unity", in the corpus, or skips the test.
func Path(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("ASSETLENS_CORPUS")
	if root == "" {
		t.Skip("ASSETLENS_CORPUS is not set")
	}
	path := filepath.Join(root, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	return path
}
