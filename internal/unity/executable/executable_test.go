package executable_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/testkit/bundletest"
	"github.com/assetlens/assetlens/internal/testkit/il2cpptest"
	"github.com/assetlens/assetlens/internal/unity/executable"
)

func sample(format il2cpptest.Format) []byte {
	return il2cpptest.Compile(29, il2cpptest.Scripts(2)).Binary(format, 0)
}

func open(t *testing.T, data []byte) *executable.Image {
	t.Helper()
	image, err := executable.Open(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return image
}

// module returns a WebAssembly module with only a data section.
func module(data string) []byte {
	return append(binary.AppendUvarint([]byte("\x00asm\x01\x00\x00\x00\x0b"), uint64(len(data))), data...)
}

func TestGapsReadAsZeros(t *testing.T) {
	data := module("\x02" + "\x00\x41\x10\x0b\x02ab" + "\x02\x00\x41\x14\x0b\x01c")
	for _, stored := range [][]byte{data, bundletest.Gzip(data), bundletest.Brotli(data)} {
		memory := []byte("????????")
		if _, err := open(t, stored).ReadAt(memory, 15); err != nil || string(memory) != "\x00ab\x00\x00c\x00\x00" {
			t.Errorf("got %q, %v", memory, err)
		}
	}
}

func TestFindIsAlignedAndCrossesChunks(t *testing.T) {
	memory := make([]byte, 70_000)
	for _, at := range []int{0, 101, 65532, 69992} {
		copy(memory[at:], "pattern!")
	}
	var found []int64
	for address, err := range executable.OpenMemory(bytes.NewReader(memory))[0].Find([]byte("pattern!")) {
		if err != nil {
			t.Fatal(err)
		}
		found = append(found, address-8)
	}
	if want := []int64{0, 65532, 69992}; !slices.Equal(found, want) {
		t.Errorf("found at %v, want %v", found, want)
	}
}

func TestAppStoreEncryptionIsSeen(t *testing.T) {
	data := sample(il2cpptest.MachO)
	if open(t, data).Encrypted {
		t.Error("a plain file is encrypted")
	}
	data[20] += 24
	copy(data[32+72:], "\x2c\x00\x00\x00\x18\x00\x00\x00________\x01")
	if !open(t, data).Encrypted {
		t.Error("LC_ENCRYPTION_INFO_64 is missed")
	}
}

func TestRefusals(t *testing.T) {
	changed := func(format il2cpptest.Format, at int, to byte) []byte {
		data := sample(format)
		data[at] = to
		return data
	}
	packed := sample(il2cpptest.ELFPacked)
	copy(packed[bytes.Index(packed, []byte("APS2"))+4:], "\xff\xff\xff\xff\x01")
	for want, data := range map[string][]byte{
		"no constant address":     module("\x01\x00\x23\x00\x0b\x00"),
		"no data section":         []byte("\x00asm\x01\x00\x00\x00"),
		"past the end":            sample(il2cpptest.Wasm)[:40],
		"ends past the file":      sample(il2cpptest.PE64)[:600],
		"only little-endian":      changed(il2cpptest.ELF64, 5, 2),
		"claims 536870911":        packed,
		"format 9 are not":        changed(il2cpptest.MachOChain, 64+256+46, 9),
		"is not a WebAssembly, P": []byte("some other file"),
	} {
		if _, err := executable.Open(bytes.NewReader(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := executable.Open(bytes.NewReader(nil)); !errors.Is(err, filekind.ErrWrongKind) {
		t.Errorf("an empty file gives %v", err)
	}
}

func FuzzOpen(f *testing.F) {
	for _, format := range il2cpptest.Formats() {
		f.Add(sample(format))
	}
	f.Add(bundletest.Gzip(sample(il2cpptest.Wasm)))
	f.Fuzz(func(t *testing.T, data []byte) {
		image, err := executable.Open(bytes.NewReader(data))
		if err != nil {
			return
		}
		for address, err := range image.Find([]byte{6, 0, 0, 0}) {
			r := image.NewReader()
			if got := r.U32(address); err != nil || got != 6 {
				t.Fatalf("a match at %#x holds %d: %v", address, got, err)
			}
			r.Word(r.Pointer(address + int64(image.WordSize)))
		}
	})
}
