package filekind

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/testkit/bundletest"
)

type onDisk struct{ io.ReaderAt }

func (onDisk) Identified(Kind) {}

func samples() map[string]Kind {
	files := []bundletest.File{{Name: "a", Data: []byte("text")}}
	web, unityFS := bundletest.WebData(files), string(bundletest.FS{Version: 7}.Build(files))
	const format17 = "\x00\x00\x00\x20\x00\x00\x20\x00\x00\x00\x00\x11\x00\x00\x10\x00\x00\x00\x00\x005.6.1f1\x00"
	assembly := make([]byte, 512)
	copy(assembly, "MZ")
	assembly[0x3c] = 0x80
	copy(assembly[0x80:], "PE")
	program := string(assembly)
	assembly[0x80+24+96+8*14] = 8
	return map[string]Kind{
		"":                                    Empty,
		"plain text about UnityFS\x00 files":  Unknown,
		string(make([]byte, 100)):             Unknown,
		program:                               Unknown,
		string(assembly):                      Assembly,
		unityFS:                               Bundle,
		"junk" + unityFS:                      Bundle,
		format17 + unityFS:                    Serialized,
		string(web):                           WebData,
		string(bundletest.Gzip(web)):          WebData,
		string(bundletest.Brotli(web)):        WebData,
		string(bundletest.Gzip([]byte("a"))):  GzipData,
		string(bundletest.Zip(0, files)):      Zip,
		"ALBLOB\r\n":                          Blob,
		"\xc1\x83\x2a\x9e":                    UnrealPackage,
		"data\xe1\x12\x6f\x5a\x0b\x00\x00":    Pak,
		"-==--==--==--==-":                    Utoc,
		"\xc4\x30\x03 and the rest":           Usmap,
		"TPK*\x01":                            TPK,
		"%YAML 1.1\n":                         YAML,
		"version https://git-lfs.github.com/": LFSPointer,
	}
}

func TestIdentify(t *testing.T) {
	for content, want := range samples() {
		if got := Identify(onDisk{strings.NewReader(content)}, int64(len(content))); got != want {
			t.Errorf("%.40q is %v, want %v", content, got, want)
		}
	}
}

func TestRefusal(t *testing.T) {
	err := Pak.Refusal("a Unity bundle")
	if want := "is an Unreal pak, not a Unity bundle"; err.Error() != want || !errors.Is(err, ErrWrongKind) {
		t.Errorf("got %q, want %q", err, want)
	}
	if got := status.WithAdvice("a: "+err.Error()+".", err); !strings.HasSuffix(got, "bundle; extract it with pkgdump extract.") {
		t.Errorf("with its advice: %q", got)
	}
}

func FuzzIdentify(f *testing.F) {
	for content := range samples() {
		f.Add([]byte(content))
	}
	f.Add(bundletest.Zstd([]byte("some text")))
	f.Fuzz(func(t *testing.T, data []byte) {
		r := bytes.NewReader(data)
		if kind := Identify(onDisk{r}, r.Size()); (kind == Empty) != (len(data) == 0) {
			t.Errorf("%d bytes are %v", len(data), kind)
		}
	})
}
