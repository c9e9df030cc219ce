package pak_test

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/assetlens/assetlens/internal/testkit/paktest"
	"github.com/assetlens/assetlens/pkg/pak"
)

var key = [32]byte{0: 0xA1, 7: 0xFE, 31: 9}

func text(n int) []byte {
	var b []byte
	for i := 0; len(b) < n; i++ {
		b = fmt.Appendf(b, "line %d\n", i)
	}
	return b[:n]
}

// sample holds each kind of entry that the version has.
func sample(p paktest.Pak) paktest.Pak {
	p.MountPoint, p.Key = "../../../Game/", &key
	p.Files = []paktest.File{
		{Name: "Content/Maps/Plain.umap", Data: text(100)},
		{Name: "Content/Größe/地図.txt", Data: text(3)},
		{Name: "empty"},
		{Name: "one-block", Data: text(90), Method: "Zlib"},
	}
	if p.Version < 3 {
		return p
	}
	methods := []string{"", "Zlib", "Gzip", "Zstd", "LZ4"}
	if p.Version < 8 {
		methods = methods[:3]
	}
	for _, method := range methods {
		p.Files = append(p.Files,
			paktest.File{Name: "Content/open" + method, Data: text(2*p.BlockSize + 7), Method: method},
			paktest.File{Name: "Secret/long" + method, Data: text(2 * p.BlockSize), Method: method, Encrypted: true},
			paktest.File{Name: "Secret/short" + method, Data: text(21), Method: method, Encrypted: true},
			paktest.File{Name: "Secret/empty" + method, Method: method, Encrypted: true})
	}
	return p
}

func layouts() []paktest.Pak {
	all := []paktest.Pak{
		{Version: 8, NarrowMethods: true, BlockSize: 100},
		{Version: 9, Frozen: true, BlockSize: 100},
		{Version: 11, FullRecords: true, BlockSize: 100},
		{Version: 11, BlockSize: 2048},
	}
	for version := 1; version <= 12; version++ {
		all = append(all, paktest.Pak{Version: version, BlockSize: 100})
	}
	return all
}

func open(data []byte, options ...pak.Option) (*pak.Pak, error) {
	return pak.NewPak(bytes.NewReader(data), int64(len(data)), options...)
}

func mustOpen(t testing.TB, p paktest.Pak, options ...pak.Option) *pak.Pak {
	t.Helper()
	opened, err := open(p.Bytes(), options...)
	if err != nil {
		t.Fatalf("version %d: %v", p.Version, err)
	}
	return opened
}

func TestEveryLayout(t *testing.T) {
	for _, layout := range layouts() {
		for _, layout.EncryptIndex = range []bool{false, layout.Version >= 4} {
			t.Run(fmt.Sprint("version ", layout.Version), func(t *testing.T) { readsBack(t, sample(layout)) })
		}
	}
}

func readsBack(t *testing.T, want paktest.Pak) {
	p := mustOpen(t, want, pak.WithKey(key))
	if p.Version != want.Version || p.MountPoint != want.MountPoint || len(p.Entries()) != len(want.Files) {
		t.Errorf("version %d at %q with %d entries", p.Version, p.MountPoint, len(p.Entries()))
	}
	for _, f := range want.Files {
		if got, err := fs.ReadFile(p, f.Name); err != nil || !bytes.Equal(got, f.Data) {
			t.Errorf("%s: %d bytes, %v", f.Name, len(got), err)
		}
	}
	for _, e := range p.Entries() {
		if err := e.Verify(); err != nil {
			t.Error(err)
		}
	}
}

func TestFS(t *testing.T) {
	layout := sample(paktest.Pak{Version: 12, BlockSize: 100})
	layout.Files = append(layout.Files, paktest.File{Name: "../outside"}, paktest.File{Name: "empty/below-a-file"})
	p := mustOpen(t, layout, pak.WithKey(key))
	if err := fstest.TestFS(p, "Content/Maps/Plain.umap", "Secret/longZstd"); err != nil {
		t.Error(err)
	}
	if len(p.Entries()) != len(layout.Files) {
		t.Errorf("%d entries, want also those that have no place in a file system", len(p.Entries()))
	}
}

func TestConcurrentRandomReads(t *testing.T) {
	want := text(200)
	for _, e := range mustOpen(t, sample(paktest.Pak{Version: 11, BlockSize: 100}), pak.WithKey(key)).Entries() {
		if !strings.HasPrefix(e.Name, "Secret/long") {
			continue
		}
		r, err := e.Open()
		if err != nil {
			t.Fatal(err)
		}
		var readers sync.WaitGroup
		for seed := range uint64(3) {
			readers.Go(func() {
				random := rand.New(rand.NewPCG(seed, 0))
				for range 50 {
					at := random.IntN(len(want))
					got := make([]byte, random.IntN(len(want)-at+1))
					if n, err := r.ReadAt(got, int64(at)); n != len(got) || !bytes.Equal(got, want[at:at+n]) {
						t.Errorf("%s: %d bytes at %d: %q, %v", e.Name, len(got), at, got, err)
					}
				}
			})
		}
		readers.Wait()
	}
}

func TestDeleteRecords(t *testing.T) {
	for _, version := range []int{6, 11} {
		p := mustOpen(t, paktest.Pak{Version: version, Files: []paktest.File{{Name: "gone", Deleted: true}, {Name: "kept"}}})
		if _, err := fs.Stat(p, "gone"); !errors.Is(err, fs.ErrNotExist) || !slices.Equal(p.Deleted(), []string{"gone"}) {
			t.Errorf("version %d: %v, deleted %q", version, err, p.Deleted())
		}
	}
}

func TestAnUnknownMethodIsListedAndNeedsACodec(t *testing.T) {
	p := mustOpen(t, paktest.Pak{Version: 11, BlockSize: 64, Files: []paktest.File{{Name: "a", Data: text(99), Method: "Homemade"}}})
	if info, err := fs.Stat(p, "a"); err != nil || info.Size() != 99 {
		t.Errorf("Stat: %v, %v", info, err)
	}
	if _, err := fs.ReadFile(p, "a"); !errors.Is(err, pak.ErrNoCodec) || !strings.Contains(err.Error(), "Homemade") {
		t.Errorf("without a codec: %v", err)
	}
}

func TestACodecReplacesTheBuiltInOne(t *testing.T) {
	for _, version := range []int{7, 11} {
		layout := paktest.Pak{Version: version, BlockSize: 64, Files: []paktest.File{{Name: "a", Data: text(99), Method: "Oodle"}}}
		p := mustOpen(t, layout, pak.WithCodec("OODLE", paktest.Reverse))
		if got, err := fs.ReadFile(p, "a"); err != nil || !bytes.Equal(got, text(99)) {
			t.Errorf("with a codec: %q, %v", got, err)
		}
	}
}

func TestEachPakPicksItsKey(t *testing.T) {
	keys := []pak.Key{{1}, {2}, {3}}
	asset := append([]byte("\xC1\x83\x2A\x9E"), text(60)...)
	for name, layout := range map[string]paktest.Pak{
		"by its index":             {EncryptIndex: true, Files: []paktest.File{{Name: "a.ini", Data: asset, Encrypted: true}}},
		"by an index with no hash": {EncryptIndex: true, NoHashes: true, Files: []paktest.File{{Name: "a.ini", Data: asset, Encrypted: true}}},
		"by decompressing":         {Files: []paktest.File{{Name: "a.ini", Data: asset, Encrypted: true, Method: "Zlib"}}},
		"by a package's magic":     {NoHashes: true, Files: []paktest.File{{Name: "a.uasset", Data: asset, Encrypted: true}}},
	} {
		for _, key := range keys {
			layout.Version, layout.Key = 11, (*[32]byte)(&key)
			p := mustOpen(t, layout, pak.WithKey(keys[0]), pak.WithKey(keys[1]), pak.WithKey(keys[2]))
			if got, err := fs.ReadFile(p, layout.Files[0].Name); err != nil || !bytes.Equal(got, asset) {
				t.Errorf("%s, key %d: %q, %v", name, key[0], got, err)
			}
		}
	}
}

func TestReadsAfterClose(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.pak")
	layout := paktest.Pak{Version: 11, Files: []paktest.File{{Name: "a", Data: text(99)}, {Name: "b", Data: text(99), Method: "Zlib"}}}
	if err := os.WriteFile(path, layout.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	for i := range layout.Files {
		p, err := pak.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		e := p.Entries()[i]
		r, err := e.Open()
		if err != nil {
			t.Fatal(err)
		}
		_, err = r.Read(make([]byte, 1))
		if err = errors.Join(err, p.Close()); err != nil {
			t.Fatal(err)
		}
		_, readErr := r.Read(make([]byte, 1))
		_, openErr := p.Open(e.Name)
		for _, err := range []error{readErr, openErr, e.Verify()} {
			if !errors.Is(err, fs.ErrClosed) {
				t.Errorf("%s: %v", e.Name, err)
			}
		}
	}
}

func TestMissingAndWrongKeys(t *testing.T) {
	layout := sample(paktest.Pak{Version: 12, BlockSize: 100})
	if _, err := fs.ReadFile(mustOpen(t, layout), "Secret/long"); !errors.Is(err, pak.ErrEncrypted) {
		t.Errorf("an entry without a key: %v", err)
	}
	p := mustOpen(t, layout, pak.WithKey(pak.Key{1}))
	if _, err := fs.ReadFile(p, "Secret/longZlib"); !errors.Is(err, pak.ErrWrongKey) {
		t.Errorf("an entry with a wrong key: %v", err)
	}
	for _, e := range p.Entries() {
		if err := e.Verify(); errors.Is(err, pak.ErrWrongKey) != (e.Encrypted && e.Size > 0) {
			t.Errorf("verifying %s with a wrong key: %v", e.Name, err)
		}
	}
	layout.EncryptIndex = true
	if _, err := open(layout.Bytes()); !errors.Is(err, pak.ErrEncrypted) {
		t.Errorf("an index without a key: %v", err)
	}
	if _, err := open(layout.Bytes(), pak.WithKey(pak.Key{1})); !errors.Is(err, pak.ErrWrongKey) {
		t.Errorf("an index with a wrong key: %v", err)
	}
}

func TestParseKey(t *testing.T) {
	digits, base := hex.EncodeToString(key[:]), base64.StdEncoding.EncodeToString(key[:])
	for _, form := range []string{
		digits, "0x" + strings.ToUpper(digits), " 0X" + digits + "\r\n", fmt.Sprintf("% x", key), base, base[:43],
		"“0x" + digits + "”", "`" + base + "`", "\uFEFF" + digits + "\u200B",
	} {
		if got, err := pak.ParseKey(form); err != nil || got != key {
			t.Errorf("%q: %x, %v", form, got, err)
		}
	}
	for _, form := range []string{"", digits[1:], digits + "00", "g" + digits[1:], base[:40]} {
		if _, err := pak.ParseKey(form); err == nil {
			t.Errorf("%q was accepted", form)
		}
	}
}

func TestOtherFiles(t *testing.T) {
	whole := sample(paktest.Pak{Version: 11, BlockSize: 100}).Bytes()
	for _, c := range []struct {
		data []byte
		want error
	}{{nil, pak.ErrNotPak}, {whole[:len(whole)-1], pak.ErrNotPak}, {[]byte("-==--==--==--==-\x08"), pak.ErrIoStore}} {
		if _, err := open(c.data); !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
	if _, err := open(paktest.Pak{Version: 13}.Bytes()); err == nil || !strings.Contains(err.Error(), "version 13 is newer") {
		t.Errorf("version 13: %v", err)
	}
}

// readAll returns every byte that the pak yields, and the first error.
func readAll(data []byte) ([]byte, error) {
	p, err := open(data, pak.WithKey(key))
	if err != nil {
		return nil, err
	}
	var all bytes.Buffer
	for _, e := range p.Entries()[:min(len(p.Entries()), 100)] {
		r, openErr := e.Open()
		if openErr == nil {
			all.WriteString(e.Name)
			_, openErr = io.Copy(&all, io.LimitReader(r, 1<<20))
		}
		err = errors.Join(err, openErr, e.Verify())
	}
	return all.Bytes(), errors.Join(err, fs.WalkDir(p, ".", func(_ string, _ fs.DirEntry, err error) error { return err }))
}

func TestDamageIsNeverMisread(t *testing.T) {
	for _, version := range []int{3, 11} {
		data := paktest.Pak{Version: version, BlockSize: 50, Key: &key, Files: []paktest.File{
			{Name: "a/b", Data: text(40)}, {Name: "c", Data: text(80), Method: "Zlib", Encrypted: true},
		}}.Bytes()
		want, _ := readAll(data)
		for i := range data {
			data[i] ^= 0x81
			if got, err := readAll(data); err == nil && !bytes.Equal(got, want) {
				t.Errorf("version %d: a change at %d went unnoticed", version, i)
			}
			data[i] ^= 0x81
		}
	}
}

func FuzzNewPak(f *testing.F) {
	for _, layout := range layouts() {
		layout.NoHashes = true // so that a changed index is parsed, not just refused
		layout = sample(layout)
		layout.Files = append(layout.Files[:2], layout.Files[len(layout.Files)-2:]...)
		f.Add(layout.Bytes())
	}
	f.Add(sample(paktest.Pak{Version: 11, BlockSize: 40, NoHashes: true}).Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		_, err := readAll(data)
		var format *pak.FormatError
		if err != nil && !errors.As(err, &format) && !errors.Is(err, pak.ErrNotPak) && !errors.Is(err, pak.ErrIoStore) {
			t.Errorf("an error without an offset: %v", err)
		}
	})
}

// BenchmarkRead compares each method with "stored", which is a plain copy.
func BenchmarkRead(b *testing.B) {
	data := text(4 << 20)
	for _, name := range []string{"stored", "encrypted", "LZ4", "Zstd", "Zlib"} {
		file := paktest.File{Name: "a", Data: data, Method: name, Encrypted: name == "encrypted"}
		if name == "stored" || name == "encrypted" {
			file.Method = ""
		}
		entry := mustOpen(b, paktest.Pak{Version: 11, Key: &key, Files: []paktest.File{file}}, pak.WithKey(key)).Entries()[0]
		b.Run(name, func(b *testing.B) {
			b.SetBytes(entry.Size)
			buffer := make([]byte, entry.Size)
			for b.Loop() {
				r, err := entry.Open()
				if err == nil {
					_, err = io.ReadFull(r, buffer)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
