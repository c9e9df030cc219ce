package il2cpptest

import (
	"maps"
	"slices"

	"github.com/assetlens/assetlens/internal/testkit/bundletest"
)

// WebData returns a WebGL player's .data file, given the files of its data folder.
func (c *Code) WebData(data map[string][]byte) []byte {
	var files []bundletest.File
	for _, name := range slices.Sorted(maps.Keys(data)) {
		files = append(files, bundletest.File{Name: name, Data: data[name]})
	}
	return bundletest.WebData(append(files, bundletest.File{Name: "Il2CppData/Metadata/global-metadata.dat", Data: c.Metadata}))
}
