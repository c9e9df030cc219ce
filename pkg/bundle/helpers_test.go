package bundle

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/bundletest"
)

type testFile = bundletest.File

func open(t testing.TB, data []byte) *Bundle {
	t.Helper()
	b, err := NewBundle(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = b.Close() })
	return b
}

func leaves(t testing.TB, b *Bundle) (files []testFile) {
	t.Helper()
	for e, err := range b.Leaves() {
		var data bytes.Buffer
		if err == nil {
			_, err = e.WriteTo(&data)
		}
		if err != nil {
			t.Fatalf("%s: %v", e.Path(), err)
		}
		files = append(files, testFile{Name: e.Path(), Data: data.Bytes()})
	}
	return files
}

func rewrite(t testing.TB, b *Bundle, replacements map[string]Content) []byte {
	t.Helper()
	return written(t, func(w io.Writer) error { return b.Rewrite(w, replacements) })
}

func written(t testing.TB, write func(io.Writer) error) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func sameFiles(t testing.TB, got, want []testFile) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d files, want %d", len(got), len(want))
	}
	for i, w := range want {
		if g := got[i]; g.Name != w.Name || !bytes.Equal(g.Data, w.Data) {
			t.Errorf("got %q of %d bytes, want %q of %d, with other content", g.Name, len(g.Data), w.Name, len(w.Data))
		}
	}
}

// text returns bytes that compress, and that differ from place to place.
func text(seed uint64, size int) []byte {
	rng := rand.New(rand.NewPCG(seed, 0))
	var data []byte
	for len(data) < size {
		data = fmt.Appendf(data, "the lighthouse flashes %d times; ", rng.IntN(1000))
	}
	return data[:size]
}

func sampleFiles() []testFile {
	return []testFile{
		{Name: "CAB-a", Data: text(1, 3001)},
		{Name: "empty"},
		{Name: "Resources/built in", Data: text(2, 70)},
		{Name: "CAB-a.resS", Data: text(3, 2500)},
	}
}

type builder = func([]testFile) []byte

type variant struct {
	name  string
	build builder
}

func wrapped(wrap func([]byte) []byte, build builder) builder {
	return func(files []testFile) []byte { return wrap(build(files)) }
}

func behind(junk []byte) func([]byte) []byte {
	return func(data []byte) []byte { return slices.Concat(junk, data) }
}

func lz4Bundle(files []testFile) []byte {
	return bundletest.FS{Version: 8, Flags: 0x200 | bundletest.LZ4, BlockFlags: bundletest.LZ4, BlockSize: 512}.Build(files)
}

func lzmaBundle(files []testFile) []byte {
	return bundletest.FS{Version: 7, Flags: bundletest.LZ4, BlockFlags: 0x40 | bundletest.LZMA}.Build(files)
}

func deflated(files []testFile) []byte { return bundletest.Zip(zip.Deflate, files) }

// variants lists every kind of container that we read.
func variants() []variant {
	type FS = bundletest.FS
	const lz4, lzma = bundletest.LZ4, bundletest.LZMA
	all := []variant{
		{"UnityFS 6 plain", FS{Version: 6, BlockFlags: 0x40}.Build},
		{"UnityFS 6 padded header", FS{Version: 6, Revision: "2019.4.30f1", PadHeader: true, Flags: lz4}.Build},
		{"UnityFS 6 padded header, plain table", FS{Version: 6, Revision: "0.0.0", PadHeader: true}.Build},
		{"UnityFS 6 padded header, table at end", FS{Version: 6, Revision: "0.0.0", PadHeader: true, Flags: 0x80}.Build},
		{"UnityFS 7 LZMA", lzmaBundle},
		{"UnityFS 7 LZMA table and blocks", FS{Version: 7, Flags: lzma, BlockFlags: lzma, BlockSize: 2000}.Build},
		{"UnityFS 7 table at end", FS{Version: 7, Flags: 0x80 | lz4, BlockFlags: lz4, BlockSize: 700}.Build},
		{"UnityFS 8 LZ4", lz4Bundle},
		{"UnityFS 8 stripped version", FS{Version: 8, Revision: "0.0.0", Flags: 0x200 | lz4}.Build},
		{"UnityFS 9 with gaps", FS{Version: 9, Flags: 0x200 | lz4, BlockFlags: lz4, BlockSize: 900}.Build},
		{"UnityWeb 6", FS{Signature: "UnityWeb", Version: 6, Flags: 0x100 | lz4, BlockFlags: 0x40 | lzma}.Build},
		{"UnityRaw 6", FS{Signature: "UnityRaw", Version: 6, Flags: 0x100}.Build},
		{"behind junk", wrapped(behind([]byte("\x1f\x8b\x08 and other junk")), lz4Bundle)},
		{"behind a broken decoy", wrapped(behind([]byte("UnityFS\x00\x00\x00\x00\x075.x.x\x00decoy")), lz4Bundle)},
		{"behind its own start", wrapped(func(b []byte) []byte { return slices.Concat(b[:len(b)/2], b) }, lz4Bundle)},
		{"with a trailer", wrapped(func(b []byte) []byte { return append(b, "trailer"...) }, lz4Bundle)},
		{"UnityFS in gzip", wrapped(bundletest.Gzip, lz4Bundle)},
		{"UnityFS in zstd", wrapped(bundletest.Zstd, lz4Bundle)},
		{"WebGL", bundletest.WebData},
		{"WebGL gzip", wrapped(bundletest.Gzip, bundletest.WebData)},
		{"WebGL Brotli", wrapped(bundletest.Brotli, bundletest.WebData)},
		{"zip deflated", deflated},
		{"zip stored", func(files []testFile) []byte { return bundletest.Zip(zip.Store, files) }},
	}
	for version := range uint32(5) {
		for _, signature := range []string{"UnityWeb", "UnityRaw"} {
			build := func(files []testFile) []byte { return bundletest.Legacy(signature, version+1, files) }
			all = append(all, variant{fmt.Sprint(signature, " ", version+1), build})
		}
	}
	return all
}

// readAll opens data and reads every leaf, and returns the first error.
func readAll(data []byte) error {
	b, err := NewBundle(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	defer b.Close()
	for e, err := range b.Leaves() {
		if err == nil {
			_, err = e.WriteTo(io.Discard)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
