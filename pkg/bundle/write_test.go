package bundle

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/bundletest"
)

func TestRewriteWithoutChangeIsIdentical(t *testing.T) {
	same := map[string]Content{"CAB-a": bytes.NewReader(sampleFiles()[0].Data)}
	for _, v := range variants() {
		data := v.build(sampleFiles())
		for _, replacements := range []map[string]Content{nil, same} {
			if !bytes.Equal(rewrite(t, open(t, data), replacements), data) {
				t.Errorf("%s changed with %d replacements", v.name, len(replacements))
			}
		}
	}
}

// change returns data with a random stretch replaced by one of another length.
func change(rng *rand.Rand, data []byte) []byte {
	start := rng.IntN(len(data) + 1)
	end := start + rng.IntN(len(data)-start+1)>>rng.IntN(8)
	return slices.Concat(data[:start], text(rng.Uint64(), rng.IntN(1<<rng.IntN(12))), data[end:])
}

func TestRewriteChangesOnlyWhatItIsGiven(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, v := range variants() {
		t.Run(v.name, func(t *testing.T) {
			want := sampleFiles()
			b := open(t, v.build(want))
			for range 4 {
				replacements := map[string]Content{}
				for _, i := range rng.Perm(len(want))[:1+rng.IntN(3)] {
					want[i].Data = change(rng, want[i].Data)
					replacements[want[i].Name] = bytes.NewReader(want[i].Data)
				}
				edited := open(t, rewrite(t, b, replacements))
				sameFiles(t, leaves(t, edited), want)
				if edited.Header != b.Header || edited.Compression() != b.Compression() {
					t.Errorf("%v %s became %v %s", b.Header, b.Compression(), edited.Header, edited.Compression())
				}
				b = edited
			}
		})
	}
}

func TestRewriteReachesNestedEntries(t *testing.T) {
	web := bundletest.Brotli(bundletest.WebData([]testFile{{Name: "data.unity3d", Data: lzmaBundle(sampleFiles())}, {Name: "boot"}}))
	b := open(t, deflated([]testFile{{Name: "Build/web.data", Data: web}, {Name: "other", Data: lz4Bundle(sampleFiles())}}))
	want := leaves(t, b)
	want[2].Data = text(9, 999)
	edited := rewrite(t, b, map[string]Content{"Build/web.data/data.unity3d/Resources/built in": bytes.NewReader(want[2].Data)})
	sameFiles(t, leaves(t, open(t, edited)), want)
}

func TestRewriteKeepsUntouchedBlocks(t *testing.T) {
	files := []testFile{{Name: "a", Data: text(1, 2048)}, {Name: "b", Data: text(2, 5120)}, {Name: "c", Data: text(3, 2048)}}
	data := lz4Bundle(files)
	b := open(t, data)
	edited := rewrite(t, b, map[string]Content{"b": bytes.NewReader(slices.Insert(files[1].Data, 2000, text(4, 32)...))})
	var lost []int64
	for _, old := range b.layout.(*archives).all[0].blocks {
		if !bytes.Contains(edited, data[old.stored.start:old.stored.end()]) {
			lost = append(lost, old.start)
		}
	}
	if !slices.Equal(lost, []int64{3584}) {
		t.Errorf("the blocks at %v were compressed again, want only the one with the edit", lost)
	}
}

func TestRewriteSeparatesEntriesThatShareData(t *testing.T) {
	shared := text(1, 40)
	data := bundletest.WebData([]testFile{{Name: "a", Data: shared}, {Name: "b", Data: shared}})
	copy(data[33:37], data[20:24])
	edited := rewrite(t, open(t, data), map[string]Content{"a": strings.NewReader("new")})
	sameFiles(t, leaves(t, open(t, edited)), []testFile{{Name: "a", Data: []byte("new")}, {Name: "b", Data: shared}})
}

func TestRewriteKeepsTheLoadersMarks(t *testing.T) {
	web, edit := bundletest.WebData(sampleFiles()), map[string]Content{"empty": strings.NewReader("new")}
	r, err := gzip.NewReader(bytes.NewReader(rewrite(t, open(t, bundletest.Gzip(web)), edit)))
	if err != nil || r.Comment != "UnityWeb Compressed Content (gzip)" {
		t.Errorf("the gzip comment is lost: %v", err)
	}
	marked := written(t, func(w io.Writer) error {
		out, err := newBrotliWriter(w, true)
		if err == nil {
			_, err = out.Write(web)
		}
		return errors.Join(err, out.Close())
	})
	edited := rewrite(t, open(t, marked), edit)
	if got, err := fs.ReadFile(open(t, edited), "empty"); string(got) != "new" || string(edited[0x20:0x26]) != "brotli" {
		t.Errorf("got %q, %v, in a file that starts with %q", got, err, edited[:0x26])
	}
}

func TestRewriteRefusesUnclearNames(t *testing.T) {
	b := open(t, lz4Bundle([]testFile{{Name: "twin"}, {Name: "twin"}, {Name: "plain"}}))
	for _, name := range []string{"twin", "absent", "plain/inside"} {
		var out bytes.Buffer
		err := b.Rewrite(&out, map[string]Content{name: strings.NewReader("new")})
		if err == nil || !strings.Contains(err.Error(), name) || out.Len() > 0 {
			t.Errorf("%s: wrote %d bytes, error %v", name, out.Len(), err)
		}
	}
}

func asFiles(files []testFile) (out []File) {
	for _, f := range files {
		out = append(out, File{Name: f.Name, Content: bytes.NewReader(f.Data)})
	}
	return out
}

func TestWriteReadsBackForAnyNumberOfThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	noise := make([]byte, 2*chunkSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for compression, name := range map[Compression]string{LZ4: "lz4hc", LZMA: "lzma", Uncompressed: "none"} {
		files := sampleFiles()
		if compression != LZMA {
			files = append(files, testFile{Name: "text", Data: text(1, 2*chunkSize)}, testFile{Name: "noise", Data: noise})
		}
		for version := firstFSVersion; version <= lastVersion; version++ {
			write := func(w io.Writer) error {
				return Write(w, asFiles(files), WriteOptions{Compression: compression, Version: version})
			}
			runtime.GOMAXPROCS(1)
			data := written(t, write)
			runtime.GOMAXPROCS(8)
			b := open(t, data)
			sameFiles(t, leaves(t, b), files)
			if b.Version != version || b.Compression() != name || !bytes.Equal(written(t, write), data) {
				t.Errorf("%s %d: got %s %d, or other bytes with 8 threads", name, version, b.Compression(), b.Version)
			}
		}
	}
}

func TestWriteChoosesFormatAndFlags(t *testing.T) {
	level, err := os.ReadFile("../../fixtures/unity/loose/level0")
	if err != nil {
		t.Fatal(err)
	}
	files := asFiles([]testFile{{Name: "level0", Data: level}, {Name: "notes", Data: text(1, 99)}})
	for revision, version := range map[string]int{"": 6, "2019.4.1f1": 6, "2020.3.0f1": 7, "6000.0.31f1": 8} {
		b := open(t, written(t, func(w io.Writer) error { return Write(w, files, WriteOptions{UnityRevision: revision}) }))
		if e := b.Entries(); b.Version != version || e[0].Flags() != FlagSerialized || e[1].Flags() != 0 {
			t.Errorf("%q: format %d, flags %d and %d", revision, b.Version, e[0].Flags(), e[1].Flags())
		}
	}
}

func TestWriteNoFiles(t *testing.T) {
	for _, c := range []Compression{LZ4, LZMA, Uncompressed} {
		data := written(t, func(w io.Writer) error { return Write(w, nil, WriteOptions{Compression: c}) })
		sameFiles(t, leaves(t, open(t, data)), nil)
	}
}

func TestWriteRefusesWhatCannotBeReadBack(t *testing.T) {
	good := File{Name: "a", Content: strings.NewReader("")}
	for name, err := range map[string]error{
		"twins":       Write(io.Discard, []File{good, good}, WriteOptions{}),
		"NUL":         Write(io.Discard, []File{{Name: "a\x00", Content: good.Content}}, WriteOptions{}),
		"no content":  Write(io.Discard, []File{{Name: "a"}}, WriteOptions{}),
		"version":     Write(io.Discard, nil, WriteOptions{Version: 5}),
		"revision":    Write(io.Discard, nil, WriteOptions{UnityRevision: "1\x00"}),
		"compression": Write(io.Discard, nil, WriteOptions{Compression: 7}),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

// BenchmarkWriteTo sets reading each compression beside reading plain data.
func BenchmarkWriteTo(b *testing.B) {
	files := asFiles([]testFile{{Name: "a", Data: text(1, 16<<20)}})
	for i, name := range []string{"lz4", "lzma", "none"} {
		b.Run(name, func(b *testing.B) {
			data := written(b, func(w io.Writer) error { return Write(w, files, WriteOptions{Compression: Compression(i)}) })
			b.SetBytes(files[0].Content.Size())
			b.ReportAllocs()
			for b.Loop() {
				if err := readAll(data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
