package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/assetlens/assetlens/internal/testkit/bundletest"
	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m, map[string]func(){"webextract": main}) }

func TestReadme(t *testing.T) { clitest.Transcripts(t, "README.md", "webextract") }

func TestScripts(t *testing.T) {
	files := samples()
	clitest.Run(t, testscript.Params{Setup: func(env *testscript.Env) error {
		folder := filepath.Join(env.WorkDir, "in")
		err := os.MkdirAll(folder, 0o777)
		for name, data := range files {
			err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), data, 0o666))
		}
		return err
	}})
}

func file(name, text string) bundletest.File { return bundletest.File{Name: name, Data: []byte(text)} }

// samples returns the files that each script finds in the folder "in". Those
// whose sizes are printed are not compressed, so that no library changes them.
func samples() map[string][]byte {
	entries := []bundletest.File{file("CAB-crate", "wooden crate\n"), file("CAB-crate.resS", "pixels\n")}
	plain := bundletest.FS{Version: 7, Revision: "2020.3.19f1"}
	crate := plain.Build(entries)
	web := bundletest.WebData([]bundletest.File{{Name: "data.unity3d", Data: crate}, file("boot.config", "fast\n")})
	damaged := bundletest.FS{Version: 7, BlockFlags: bundletest.LZ4, BlockSize: 13}.Build(entries)
	damaged[bytes.Index(damaged, []byte("pixels"))-1] = 0xff
	return map[string][]byte{
		"crate":       crate,
		"crate.zst":   bundletest.Zstd(crate),
		"junk":        slices.Concat([]byte("junk"), crate),
		"old.unity3d": bundletest.Legacy("UnityWeb", 3, entries),
		"web.data":    web,
		"web.data.br": bundletest.Brotli(web),
		"damaged":     damaged,
		"encrypted":   bundletest.FS{Version: 8, Flags: 0x400}.Build(entries),
		"game.apk": bundletest.Zip(zip.Deflate, []bundletest.File{
			file("assets/bin/Data/level0.split0", "first half, "), file("assets/bin/Data/level0.split1", "second half\n"),
			{Name: "assets/crate", Data: crate}, {Name: "assets/cut", Data: crate[:100]}, file("classes.dex", "code\n"),
		}),
		"names": plain.Build([]bundletest.File{
			file("../../escape", "1"), file("Twin", "22"), file("twin", "333"), file("NUL", "4444"), file("bell\x1b[31m", "55555"),
		}),
	}
}
