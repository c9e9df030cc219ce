package scan

import (
	"context"
	"io"
	"os"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// Verify decompresses every entry of the container at path, and tests its
// checksums. It returns nothing for a file that is no container or does not open,
// since [Input.Open] reports that.
func Verify(ctx context.Context, path string) []error {
	top, err := bundle.Open(path)
	if err != nil {
		return nil
	}
	defer top.Close()
	var problems []error
	seen := map[*bundle.Bundle]bool{}
	visit := func(b *bundle.Bundle) {
		if !seen[b] {
			problems = append(problems, readEntries(ctx, path, b)...)
		}
		seen[b] = true
	}
	visit(top)
	for entry := range top.Leaves() {
		visit(entry.Bundle())
	}
	return problems
}

func readEntries(ctx context.Context, path string, b *bundle.Bundle) []error {
	var problems []error
	for _, entry := range b.Entries() {
		if ctx.Err() != nil {
			break
		}
		if _, err := entry.WriteTo(io.Discard); err != nil {
			problems = append(problems, cursor.InFile(path+"/"+entry.Path(), err))
		}
	}
	return problems
}

// HasChecksums reports whether [Verify] can find more in a file than a reader of all
// its objects and streams would. A plain UnityFS bundle has no checksum.
func HasChecksums(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const plain = "UnityFS"
	signature, _ := io.ReadAll(io.LimitReader(file, int64(len(plain))))
	return string(signature) != plain
}
