package bundle

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/testkit/bundletest"
)

func TestEveryVariantReads(t *testing.T) {
	for _, v := range variants() {
		t.Run(v.name, func(t *testing.T) {
			b := open(t, v.build(sampleFiles()))
			sameFiles(t, leaves(t, b), sampleFiles())
			if err := fstest.TestFS(b, "CAB-a", "empty", "Resources/built in"); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestEveryVariantNests(t *testing.T) {
	want := []testFile{{Name: "first", Data: text(4, 10)}}
	for _, f := range sampleFiles() {
		want = append(want, testFile{Name: "assets/web.data/inner/" + f.Name, Data: f.Data})
	}
	for _, v := range variants() {
		web := bundletest.Gzip(bundletest.WebData([]testFile{{Name: "inner", Data: v.build(sampleFiles())}}))
		outer := deflated([]testFile{want[0], {Name: "assets/web.data", Data: web}})
		t.Run(v.name, func(t *testing.T) { sameFiles(t, leaves(t, open(t, outer)), want) })
	}
}

func TestConcurrentReadsAnywhere(t *testing.T) {
	data := text(1, 300<<10)
	for _, build := range []builder{lz4Bundle, lzmaBundle, deflated} {
		e := open(t, build([]testFile{{Name: "a", Data: text(2, 77)}, {Name: "b", Data: data}})).Entries()[1]
		var wg sync.WaitGroup
		for seed := range uint64(4) {
			wg.Go(func() {
				rng := rand.New(rand.NewPCG(seed, 0))
				for range 200 {
					off, got := rng.IntN(len(data)), make([]byte, 1+rng.IntN(3000))
					want := data[off:min(off+len(got), len(data))]
					n, err := e.ReadAt(got, int64(off))
					if !bytes.Equal(got[:n], want) || n < len(got) && !errors.Is(err, io.EOF) {
						t.Errorf("%d bytes at %d: got %d, %v", len(got), off, n, err)
					}
				}
			})
		}
		wg.Wait()
	}
}

// watched records how far into its data anything has read.
type watched struct {
	*bytes.Reader
	furthest atomic.Int64
}

func (w *watched) ReadAt(p []byte, off int64) (int, error) {
	w.furthest.Store(max(w.furthest.Load(), off+int64(len(p))))
	return w.Reader.ReadAt(p, off)
}

func TestReadsNoMoreThanAsked(t *testing.T) {
	noise := make([]byte, 400<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	files := []testFile{{Name: "small", Data: text(1, 100)}, {Name: "large.resS", Data: noise}}
	for _, build := range []builder{bundletest.FS{Version: 8, BlockFlags: bundletest.LZ4, BlockSize: chunkSize}.Build, lzmaBundle} {
		r := &watched{Reader: bytes.NewReader(build(files))}
		b, err := NewBundle(r, r.Size())
		if err != nil || r.furthest.Load() > headerRoom {
			t.Fatalf("opening read up to %d: %v", r.furthest.Load(), err)
		}
		if _, err := fs.ReadFile(b, "small"); err != nil || r.furthest.Load() > r.Size()/2 {
			t.Errorf("the first entry took %d of %d bytes: %v", r.furthest.Load(), r.Size(), err)
		}
	}
}

func TestSplitPartsInZipAreJoined(t *testing.T) {
	whole := text(1, 1150)
	var files []testFile
	for _, i := range []int{0, 1, 10, 11, 2, 3, 4, 5, 6, 7, 8, 9} {
		files = append(files, testFile{Name: "level0.split" + strconv.Itoa(i), Data: whole[100*i : min(100*i+100, len(whole))]})
	}
	orphan := testFile{Name: "other.split1", Data: text(2, 5)}
	b := open(t, deflated(append(files, testFile{Name: "folder/"}, orphan)))
	sameFiles(t, leaves(t, b), []testFile{{Name: "level0", Data: whole}, orphan})

	for _, size := range []int{0, 250, 1900} {
		edited := rewrite(t, b, map[string]Content{"level0": bytes.NewReader(text(3, size))})
		sameFiles(t, leaves(t, open(t, edited)), []testFile{{Name: "level0", Data: text(3, size)}, orphan})
	}
}

func TestAwkwardNamesInFS(t *testing.T) {
	var files []testFile
	for i, name := range []string{"../up", `a\b`, "/a/b", "a", "", "\xff", "archive:/c"} {
		files = append(files, testFile{Name: name, Data: []byte{byte(i)}})
	}
	b := open(t, lz4Bundle(files))
	sameFiles(t, leaves(t, b), files)
	if err := fstest.TestFS(b, "up", "a/b", "_", "archive:/c"); err != nil {
		t.Error(err)
	}
}

func TestEncryptedIsCalledEncrypted(t *testing.T) {
	// Unity China puts 70 bytes of keys behind the header.
	withKeys := func(f bundletest.FS) []byte {
		headerEnd := 8 + 4 + 6 + len(f.Revision) + 1 + 20
		data := slices.Insert(f.Build(sampleFiles()), headerEnd, text(1, 70)...)
		binary.BigEndian.PutUint64(data[headerEnd-20:], uint64(len(data)))
		return data
	}
	password := bundletest.Zip(zip.Store, sampleFiles())
	password[bytes.Index(password, []byte("PK\x01\x02"))+8] |= zipEncrypted
	for name, data := range map[string][]byte{
		"old flag":         withKeys(bundletest.FS{Version: 7, Revision: "2020.3.20f1c1", Flags: 0x202}),
		"stripped version": withKeys(bundletest.FS{Version: 7, Revision: "0.0.0", Flags: 0x202}),
		"new flag":         withKeys(bundletest.FS{Version: 8, Revision: "2022.3.1f1c1", Flags: 0x602}),
		"newer flag":       withKeys(bundletest.FS{Version: 8, Revision: "2022.3.40f1c1", Flags: 0x1202}),
		"block flag":       bundletest.FS{Version: 8, BlockFlags: 0x102}.Build(sampleFiles()),
		"zip password":     password,
	} {
		if err := readAll(data); !errors.Is(err, ErrEncrypted) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOtherFilesAreNoBundles(t *testing.T) {
	for _, data := range [][]byte{nil, []byte("UnityFS is a format"), []byte("%YAML 1.1"), bundletest.Gzip([]byte("text"))} {
		if err := readAll(data); !errors.Is(err, ErrNotBundle) {
			t.Errorf("%q: got %v", data, err)
		}
	}
}

func TestCutFilesAreRefused(t *testing.T) {
	for _, v := range variants() {
		data := v.build(sampleFiles())
		for _, size := range []int{9, 24, 50, len(data) / 4, len(data) / 2} {
			if err := readAll(data[:size]); err == nil {
				t.Errorf("%s, cut to %d of %d: no error", v.name, size, len(data))
			}
		}
	}
}

func TestCutBundleIsNotMistakenForItsEntry(t *testing.T) {
	data := bundletest.FS{Version: 6}.Build([]testFile{{Name: "inner", Data: lz4Bundle(sampleFiles())}, {Name: "b", Data: text(1, 99)}})
	if err := readAll(data[:len(data)-9]); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestChecksumsAreTested(t *testing.T) {
	stored := bundletest.Zip(zip.Store, sampleFiles())
	stored[100] ^= 1
	gzipped := bundletest.Gzip(bundletest.WebData([]testFile{{Name: "a", Data: text(1, 128<<10-33)}}))
	gzipped[len(gzipped)-6] ^= 1
	for _, data := range [][]byte{stored, gzipped} {
		if err := readAll(data); err == nil || !strings.Contains(err.Error(), "checksum") {
			t.Errorf("got %v", err)
		}
	}
}

func TestCutChecksumIsNoticed(t *testing.T) {
	data := bundletest.Gzip(bundletest.WebData(sampleFiles()))
	for lost := 1; lost <= 8; lost++ {
		if err := readAll(data[:len(data)-lost]); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%d bytes lost: got %v", lost, err)
		}
	}
}

func TestDamagedBlockSparesOtherEntries(t *testing.T) {
	data := lz4Bundle(sampleFiles())
	copy(data[400:], bytes.Repeat([]byte{0xff}, 200))
	b := open(t, data)
	_, err := fs.ReadFile(b, "CAB-a")
	if format, ok := errors.AsType[*FormatError](err); !ok || format.Offset < 200 || format.Offset > 600 {
		t.Errorf("got %v, want the offset of the block", err)
	}
	if got, err := fs.ReadFile(b, "CAB-a.resS"); !bytes.Equal(got, sampleFiles()[3].Data) {
		t.Errorf("the last entry is lost: %v", err)
	}
}

func TestDamagedNestedContainerSparesTheRest(t *testing.T) {
	b := open(t, deflated([]testFile{{Name: "cut", Data: lz4Bundle(sampleFiles())[:300]}, {Name: "good"}}))
	var got []string
	for e, err := range b.Leaves() {
		got = append(got, fmt.Sprint(e.Path(), " ", errors.Is(err, io.ErrUnexpectedEOF)))
	}
	if want := []string{"cut true", "good false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNestingIsBounded(t *testing.T) {
	data := []byte("core")
	for depth := 1; depth <= limits.ContainerDepth+1; depth++ {
		data = bundletest.WebData([]testFile{{Name: "x", Data: data}})
		if err := readAll(data); (err != nil) != (depth > limits.ContainerDepth) {
			t.Errorf("depth %d: %v", depth, err)
		}
	}
}

// claiming returns a small archive whose one file claims to be of the given size.
func claiming(size uint32) []byte {
	data := deflated([]testFile{{Name: "zeros.resS"}})
	binary.LittleEndian.PutUint32(data[bytes.Index(data, []byte("PK\x01\x02"))+24:], size)
	return data
}

func TestExpansionIsBounded(t *testing.T) {
	if err := readAll(claiming(3 << 30)); !errors.Is(err, limits.ErrExpansion) {
		t.Errorf("one huge entry: got %v", err)
	}
	var refused []bool
	inner := testFile{Name: "inner", Data: claiming(900 << 20)}
	for _, err := range open(t, deflated([]testFile{inner, inner, inner})).Leaves() {
		refused = append(refused, errors.Is(err, limits.ErrExpansion))
	}
	if !slices.Equal(refused, []bool{false, false, true}) {
		t.Errorf("refused %v, want only the one that passes the limit", refused)
	}
}

func TestEntriesAreBoundedByTheInputsSize(t *testing.T) {
	plain := bundletest.WebData(slices.Repeat([]testFile{{Name: "x"}}, 20_000))
	if _, err := NewBundle(bytes.NewReader(plain), int64(len(plain))); err != nil {
		t.Error(err)
	}
	small := bundletest.Gzip(plain)
	_, err := NewBundle(bytes.NewReader(small), int64(len(small)))
	if !strings.Contains(fmt.Sprint(err), fmt.Sprint(limits.Entries(int64(len(small))), " entries")) {
		t.Errorf("20,000 entries in %d bytes: got %v", len(small), err)
	}
}

func FuzzBundle(f *testing.F) {
	files := []testFile{{Name: "a", Data: text(1, 90)}, {Name: "b/c", Data: text(2, 600)}}
	for _, v := range variants() {
		f.Add(v.build(files))
	}
	f.Add(bundletest.WebData([]testFile{{Name: "inner", Data: lz4Bundle(files)}}))
	f.Add(bundletest.Zip(zip.Store, []testFile{{Name: "a.split0", Data: text(1, 9)}, {Name: "a.split1", Data: text(2, 4)}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		b, err := NewBundle(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		defer b.Close()
		if err := fs.WalkDir(b, ".", func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
		if want, ok := smallLeaves(b); ok && len(want) > 0 {
			checkEdit(t, b, want)
		}
	})
}

// smallLeaves reads all leaves, unless that fails or would take long.
func smallLeaves(b *Bundle) (files []testFile, ok bool) {
	const most = 1 << 20
	for e, err := range b.Leaves() {
		var data bytes.Buffer
		if err != nil || b.budget.limit-b.budget.remaining() > most {
			return nil, false
		}
		if _, err := e.WriteTo(&data); err != nil {
			return nil, false
		}
		files = append(files, testFile{Name: e.Path(), Data: data.Bytes()})
	}
	return files, true
}

// checkEdit demands that a rewrite either fails or changes exactly what it should.
func checkEdit(t *testing.T, b *Bundle, want []testFile) {
	want[0].Data = text(5, len(want[0].Data)+7)
	var out bytes.Buffer
	if b.Rewrite(&out, map[string]Content{want[0].Name: bytes.NewReader(want[0].Data)}) == nil {
		sameFiles(t, leaves(t, open(t, out.Bytes())), want)
	}
}
