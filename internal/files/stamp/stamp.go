// Package stamp tells whether files have changed, without reading them.
package stamp

import (
	"fmt"
	"os"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/files/input"
)

// Of returns the total size of files, counting every part of a split one,
// and a hash of their names, sizes and times.
func Of(paths ...string) (size int64, stamp uint64) {
	var state []byte
	for _, name := range paths {
		whole, _, split := input.SplitPart(name)
		for part := 1; ; part++ {
			info, err := os.Stat(name)
			if err != nil {
				break
			}
			size += info.Size()
			state = fmt.Appendln(state, info.Name(), info.Size(), info.ModTime().UnixNano(), info.Mode())
			if !split {
				break
			}
			name = input.PartName(whole, part)
		}
	}
	return size, xxh3.Hash(state)
}
