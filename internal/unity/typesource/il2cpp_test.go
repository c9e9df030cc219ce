package typesource

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/bundletest"
	"github.com/assetlens/assetlens/internal/testkit/il2cpptest"
	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// compiled returns a player that tests tell from others by its number of scripts.
func compiled(scripts int) *il2cpptest.Code {
	return il2cpptest.Compile(31, il2cpptest.Scripts(scripts))
}

// outcome returns the number of scripts that the code lays out, or its error.
func outcome(code Code) string {
	if code.Err != nil {
		return code.Err.Error()
	}
	names, err := code.Library.Classes("Assembly-CSharp")
	for _, name := range names {
		if _, err = code.Rules(unityver.At(2022, 3, 0)).Script(name); err != nil {
			break
		}
	}
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(len(names), " scripts")
}

// inPlayers is inFolder for files that stay open until they are collected, which Windows cannot remove.
func inPlayers(t *testing.T, content files) {
	inFolder(t, content)
	t.Cleanup(runtime.GC)
}

const (
	desktopMetadata = "il2cpp_data/Metadata/" + il2cppMetadata
	mobileMetadata  = "Managed/Metadata/" + il2cppMetadata
)

func TestUnpackedIL2CPPPlayers(t *testing.T) {
	code := compiled(3)
	for _, c := range []struct {
		build, data, metadata, binary string
		format                        il2cpptest.Format
	}{
		{".", "G_Data", desktopMetadata, "GameAssembly.dll", il2cpptest.PE64},
		{".", "G_Data", desktopMetadata, "GameAssembly.so", il2cpptest.ELF64},
		{"G.app", "G.app/Contents/Resources/Data", desktopMetadata, "G.app/Contents/Frameworks/GameAssembly.dylib", il2cpptest.MachOChain},
		{"G.app", "G.app/Data", mobileMetadata, "G.app/Frameworks/UnityFramework.framework/UnityFramework", il2cpptest.MachO},
		{"G.app", "G.app/Data", mobileMetadata, "G.app/Older", il2cpptest.MachO},
		{".", "assets/bin/Data", mobileMetadata, "lib/armeabi-v7a/libil2cpp.so", il2cpptest.ELF32},
		{"main", "main/assets/bin/Data", mobileMetadata, "main/jniLibs/arm64-v8a/libil2cpp.so", il2cpptest.ELFPacked},
		{"G.data_data", "G.data_data", "Il2CppData/Metadata/" + il2cppMetadata, "G.wasm", il2cpptest.Wasm},
		{"pair/libil2cpp.so", "pair", il2cppMetadata, "pair/libil2cpp.so", il2cpptest.ELF64},
	} {
		t.Run(c.binary, func(t *testing.T) {
			inPlayers(t, files{c.data + "/" + c.metadata: code.Metadata, c.binary: code.Binary(c.format, 0), "G.app/PkgInfo": []byte("APPL????")})
			for _, folder := range []string{c.data, c.data + "/StreamingAssets/aa"} {
				if got := outcome(new(Set).CodeNear(folder)); got != "3 scripts" {
					t.Errorf("near %s: %s", folder, got)
				}
			}
			for _, named := range []string{c.build, c.data, c.data + "/" + c.metadata} {
				library, err := openManaged(named)
				if got := outcome(Code{Library: library, Err: err}); got != "3 scripts" {
					t.Errorf("--managed %s: %s", named, got)
				}
			}
		})
	}
}

func TestPackagedIL2CPPPlayers(t *testing.T) {
	const library, data = "lib/arm64-v8a/libil2cpp.so", "assets/bin/Data/"
	three, four := compiled(3), compiled(4)
	elf, wasm3, wasm4 := three.Binary(il2cpptest.ELF64, 0), three.Binary(il2cpptest.Wasm, 0), four.Binary(il2cpptest.WasmThreads, 0)
	inPlayers(t, files{
		"whole/G.apk":       playertest.Zip(files{data + mobileMetadata: three.Metadata, data + "data.unity3d": nil, library: elf}),
		"whole/G.main.obb":  playertest.Zip(files{data + "level1": nil}),
		"G.aab":             playertest.Zip(files{"base/" + data + mobileMetadata: three.Metadata, "base/" + library: elf}),
		"split/base.apk":    playertest.Zip(files{data + mobileMetadata: three.Metadata}),
		"split/another.apk": playertest.Zip(files{library: four.Binary(il2cpptest.ELF64, 0)}),
		"split/config.apk":  playertest.Zip(files{library: elf}),
		"G.xapk":            playertest.Zip(files{"base.apk": playertest.Zip(files{data + mobileMetadata: three.Metadata}), "abi.apk": playertest.Zip(files{library: elf})}),
		"G.ipa": playertest.Zip(files{
			"Payload/G.app/Data/" + mobileMetadata: three.Metadata, "Payload/G.app/G": four.Binary(il2cpptest.MachO, 0),
			"Payload/G.app/Frameworks/UnityFramework.framework/UnityFramework": three.Binary(il2cpptest.MachOChain, 0),
		}),
		"web/Build/G.data.br": bundletest.Brotli(three.WebData(nil)), "web/Build/G.wasm.br": bundletest.Brotli(wasm3),
		"two/a.data": three.WebData(nil), "two/b.data": four.WebData(nil), "two/a1.wasm.gz": bundletest.Gzip(wasm4), "two/b1.wasm": wasm3,
		"hashes/1f.unityweb": three.WebData(nil), "hashes/2e.unityweb": []byte("var a;"), "hashes/3d.unityweb": bundletest.Gzip(wasm3),
		"asm/G.data.unityweb": three.WebData(nil), "asm/G.asm.memory.unityweb": bundletest.Gzip(three.Binary(il2cpptest.AsmMemory, 0)),
		"builds.zip": playertest.Zip(files{"a/G.data": three.WebData(nil), "a/G.wasm": wasm3, "b/G.data": four.WebData(nil), "b/G.wasm": wasm4}),
	})
	s := new(Set)
	for _, file := range []string{
		"whole/G.apk", "whole/G.main.obb", "G.aab", "split/base.apk", "G.xapk", "G.ipa",
		"web/Build/G.data.br", "two/a.data", "hashes/1f.unityweb", "asm/G.data.unityweb", "builds.zip",
	} {
		if got := outcome(s.CodeInside(file)); got != "3 scripts" {
			t.Errorf("%s: %s", file, got)
		}
	}
	if got := outcome(s.CodeInside("two/b.data")) + ", " + outcome(s.CodeOfEntry("builds.zip", "b/G.data/level0")); got != "4 scripts, 4 scripts" {
		t.Errorf("the second builds have %s", got)
	}
	if got := outcome(s.CodeNear("web/StreamingAssets/aa")); got != "3 scripts" {
		t.Errorf("a WebGL player's bundles: %s", got)
	}
	for named, want := range map[string]string{"G.ipa": "3 scripts", "web": "3 scripts", "web/Build/G.wasm.br": "3 scripts", "two": "no single IL2CPP player"} {
		library, err := openManaged(named)
		if got := outcome(Code{Library: library, Err: err}); !strings.Contains(got, want) {
			t.Errorf("--managed %s: %s", named, got)
		}
	}
}

func TestUnreadableIL2CPPCodeIsNotDamage(t *testing.T) {
	code := compiled(3)
	pe := code.Binary(il2cpptest.PE64, 0)
	for want, c := range map[string]struct{ metadata, binary []byte }{
		"global-metadata.dat: is protected":               {append([]byte("key"), code.Metadata...), pe},
		"global-metadata.dat: the binary that goes with":  {code.Metadata, nil},
		"GameAssembly.dll: has no type table":             {code.Metadata, compiled(4).Binary(il2cpptest.PE64, 0)},
		"GameAssembly.dll: is a Git LFS pointer":          {code.Metadata, []byte("version https://git-lfs.github.com/spec/v1\n")},
		"GameAssembly.dll: at offset 88: section table o": {code.Metadata, pe[:100]},
	} {
		content := files{"G_Data/" + desktopMetadata: c.metadata}
		if c.binary != nil {
			content["GameAssembly.dll"] = c.binary
		}
		inPlayers(t, content)
		err := new(Set).CodeNear("G_Data").Err
		if _, damaged := errors.AsType[*typetree.FormatError](err); damaged || !errors.Is(err, ErrIL2CPP) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
