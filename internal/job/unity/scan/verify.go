package scan

import (
	"context"
	"io"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// Verify decompresses every entry of the container at path, and tests its
// checksums. It returns nothing for a file that is no container or does not open,
// since [Input.Open] reports that.
func Verify(ctx context.Context, path string) []error {
	return verify(ctx, path, func(*bundle.Bundle) bool { return true })
}

// VerifyChecksums is [Verify] for a caller that reads all the data anyway. It leaves
// out the containers that have no checksum.
func VerifyChecksums(ctx context.Context, path string) []error {
	return verify(ctx, path, func(b *bundle.Bundle) bool {
		return b.Signature == "zip" || slices.Contains([]string{"gzip", "brotli", "zstd"}, b.Compression())
	})
}

func verify(ctx context.Context, path string, wanted func(*bundle.Bundle) bool) []error {
	top, err := bundle.Open(path)
	if err != nil {
		return nil
	}
	defer top.Close()
	var problems []error
	seen := map[*bundle.Bundle]bool{}
	visit := func(b *bundle.Bundle) {
		if !seen[b] && wanted(b) {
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
