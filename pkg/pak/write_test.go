package pak

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

func fileOf(name string, data []byte) File {
	return File{name, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

func modFiles() (files []File, contents map[string][]byte) {
	noise := make([]byte, 70_000)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(noise)
	contents = map[string][]byte{
		"root.txt":                  []byte("short"),
		"Game/Content/Empty.bin":    {},
		"Game/Content/Noise.ubulk":  noise,
		"Game/Content/OneBlock.ini": bytes.Repeat([]byte("a=1\n"), 300),
		"Game/Content/Exact.uexp":   bytes.Repeat([]byte("01234567"), 2*writtenBlockSize/8),
		"Game/Config/Größe/地図.ini":  bytes.Repeat([]byte("three blocks "), 11_000),
	}
	for name, data := range contents {
		files = append(files, fileOf(name, data))
	}
	return files, contents
}

func written(t *testing.T, files []File, o WriteOptions) (*Pak, []byte) {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, files, o); err != nil {
		t.Fatal(err)
	}
	p, err := NewPak(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return p, out.Bytes()
}

func wantContents(t *testing.T, p *Pak, contents map[string][]byte) {
	t.Helper()
	if len(p.Entries()) != len(contents) {
		t.Errorf("%d entries, want %d", len(p.Entries()), len(contents))
	}
	for _, e := range p.Entries() {
		got, err := fs.ReadFile(p, e.Name)
		want, known := contents[e.Name]
		if err = errors.Join(err, e.Verify()); err != nil || !known || !bytes.Equal(got, want) {
			t.Errorf("%s: %d bytes, want %d; %v", e.Name, len(got), len(want), err)
		}
	}
}

func TestWriteEveryVersion(t *testing.T) {
	files, contents := modFiles()
	forms := []WriteOptions{{Version: 8, Version8a: true, MountPoint: rootMount}}
	for version := oldestWritten; version <= newestWritten; version++ {
		forms = append(forms, WriteOptions{Version: version, MountPoint: "../../../Spiel/Inhalt ü/"})
	}
	for _, form := range forms {
		for _, zlib := range []bool{false, true} {
			t.Run(fmt.Sprint(form.Version, form.Version8a, zlib), func(t *testing.T) {
				o := form
				o.Zlib = zlib
				p, _ := written(t, files, o)
				if p.WriteOptions() != form {
					t.Errorf("reads back as %+v", p.WriteOptions())
				}
				wantContents(t, p, contents)
				for _, e := range p.Entries() {
					shrinks := strings.HasSuffix(e.Name, ".ini") || strings.HasSuffix(e.Name, ".uexp")
					if (e.Method == "Zlib") != (zlib && shrinks) {
						t.Errorf("%s is stored as %q", e.Name, e.Method)
					}
				}
			})
		}
	}
}

func TestWriteIsTheSameOnAnyThreads(t *testing.T) {
	files, _ := modFiles()
	_, one := written(t, files, WriteOptions{Zlib: true, Jobs: 1})
	files[0], files[3] = files[3], files[0]
	if _, many := written(t, files, WriteOptions{Zlib: true, Jobs: 4}); !bytes.Equal(one, many) {
		t.Error("the bytes differ")
	}
}

func TestWriteReadsALargeFileTwice(t *testing.T) {
	large := make([]byte, keptPayload+1)
	p, _ := written(t, []File{fileOf("large", large)}, WriteOptions{})
	wantContents(t, p, map[string][]byte{"large": large})
	changing := File{"large", func() (io.ReadCloser, error) {
		large[0]++
		return io.NopCloser(bytes.NewReader(large)), nil
	}}
	if err := Write(io.Discard, []File{changing}, WriteOptions{}); err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("a file that changes gives %v", err)
	}
}

func TestRecordsPast4GiB(t *testing.T) {
	const far = 1 << 33
	w := &writer{footer: footer{version: newestWritten}}
	for _, blocks := range []int{2, math.MaxUint16 + 1} {
		r := record{offset: far, size: far + 1, storedSize: 7, method: 1, blockCount: blocks, blockSize: writtenBlockSize}
		w.entries = append(w.entries, writtenEntry{record: r, blockSizes: make([]uint32, blocks)})
	}
	table, locations := w.recordTable()
	c := cursor.New(table, 0)
	records := []record{readPackedRecord(c.Sub(c.Count(1)))}
	c.U32()
	for i, r := range append(records, w.footer.readRecord(c)) {
		if r.offset != far || r.size != far+1 || r.storedSize != 7 || r.blockCount != len(w.entries[i].blockSizes) || locations[i] != int32(-i) {
			t.Errorf("record %d, at %d, has offset %d, size %d and %d blocks", i, locations[i], r.offset, r.size, r.blockCount)
		}
	}
}

// No reader but the engine uses the hashes. These are values that UnrealPak wrote.
func TestPathHash(t *testing.T) {
	for name, want := range map[string]uint64{"Test.PNG": 0x21A4CBFB4C13E371, "directory/nested.txt": 0x37EC005E8DB36AAD} {
		if got := pathHash(name, 0xD8EC32CB, versionFixedHash); got != want {
			t.Errorf("%s hashes to %#x, want %#x", name, got, want)
		}
	}
}

func TestWriteRefusals(t *testing.T) {
	one := []File{fileOf("a", nil)}
	for want, err := range map[string]error{
		"only 3 to 11":    Write(io.Discard, one, WriteOptions{Version: 12}),
		"no form":         Write(io.Discard, one, WriteOptions{Version: 9, Version8a: true}),
		"ignores case":    Write(io.Discard, append(one, fileOf("A", nil)), WriteOptions{}),
		"not a relative":  Write(io.Discard, []File{fileOf("../a", nil)}, WriteOptions{}),
		"has a backslash": Write(io.Discard, []File{fileOf(`a\b`, nil)}, WriteOptions{}),
		"is longer":       Write(io.Discard, one, WriteOptions{MountPoint: strings.Repeat("a", 2000)}),
		"not exist":       Write(io.Discard, []File{{"a", func() (io.ReadCloser, error) { return nil, fs.ErrNotExist }}}, WriteOptions{}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
