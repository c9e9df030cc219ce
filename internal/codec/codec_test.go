package codec

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/assetlens/assetlens/internal/codec/lzma"
)

var plain = bytes.Repeat([]byte("one table, "), 20)

func samples(t testing.TB) map[Method][]byte {
	t.Helper()
	through := func(open func(io.Writer) io.WriteCloser) []byte {
		var b bytes.Buffer
		w := open(&b)
		if _, err := w.Write(plain); err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		return b.Bytes()
	}
	var asLZMA bytes.Buffer
	asLZ4 := make([]byte, lz4.CompressBlockBound(len(plain)))
	n, err := lz4.CompressBlock(plain, asLZ4, nil)
	if err := errors.Join(err, lzma.Compress(&asLZMA, bytes.NewReader(plain), int64(len(plain)))); err != nil {
		t.Fatal(err)
	}
	return map[Method][]byte{
		None:    plain,
		Zlib:    through(func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }),
		Gzip:    through(func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }),
		Deflate: through(func(w io.Writer) io.WriteCloser { f, _ := flate.NewWriter(w, 6); return f }),
		Zstd:    through(func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z }),
		Brotli:  through(func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) }),
		LZ4:     asLZ4[:n],
		LZMA:    asLZMA.Bytes(),
		LZO:     append(append([]byte{byte(17 + len(plain))}, plain...), 0x11, 0, 0), // one literal run
	}
}

func TestEveryMethodDecodes(t *testing.T) {
	for m, src := range samples(t) {
		dst := make([]byte, len(plain))
		if err := m.Decode(dst, src); err != nil || !bytes.Equal(dst, plain) {
			t.Errorf("%q: Decode gave %q, %v", m, dst, err)
		}
		if got, err := m.Expand(src, int64(len(plain))); err != nil || !bytes.Equal(got, plain) {
			t.Errorf("%q: Expand gave %q, %v", m, got, err)
		}
	}
}

func TestWrongSizesFail(t *testing.T) {
	for m, src := range samples(t) {
		for _, c := range []struct{ stored, size int }{{len(src), len(plain) - 1}, {len(src), len(plain) + 1}, {len(src) / 2, len(plain)}, {0, len(plain)}} {
			_, expandErr := m.Expand(src[:c.stored], int64(c.size))
			for _, err := range []error{m.Decode(make([]byte, c.size), src[:c.stored]), expandErr} {
				if err == nil || errors.Is(err, io.EOF) {
					t.Errorf("%q, %+v: got %v", m, c, err)
				}
			}
		}
	}
}

func TestNamed(t *testing.T) {
	for name, want := range map[string]Method{"Zlib": Zlib, "ZStandard": Zstd, "lz4": LZ4, "None": None, "": None} {
		if got, ok := Named(name); !ok || got != want {
			t.Errorf("%q: got %q, %t", name, got, ok)
		}
	}
	if m, ok := Named("LZX"); ok || !errors.Is(m.Decode(nil, nil), ErrUnsupported) {
		t.Error("LZX has a decoder")
	}
}
