package bulk_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/assetlens/assetlens/internal/testkit/oodletest"
	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

var pixels = strings.Repeat("rgba", 50)

// le and be write values of fixed sizes, and strings as their bytes.
func le(values ...any) []byte { return encode(binary.LittleEndian, values) }
func be(values ...any) []byte { return encode(binary.BigEndian, values) }

func encode(order binary.ByteOrder, values []any) (data []byte) {
	for _, v := range values {
		switch text := v.(type) {
		case string:
			v = []byte(text)
		case int:
			v = int32(text)
		}
		data, _ = binary.Append(data, order, v)
	}
	return data
}

func deflated() []byte {
	var b bytes.Buffer
	w := zlib.NewWriter(&b)
	_, _ = io.WriteString(w, pixels)
	_ = w.Close()
	return b.Bytes()
}

// chunk is pixels as UE4 compresses them. The method's byte is for a magic that asks for one.
func chunk(magic uint64, method string) []byte {
	sizes := le(int64(len(deflated())), int64(len(pixels)))
	return le(magic, int64(128<<10), method, sizes, sizes, deflated())
}

func buffer(method uint8, blocks ...[]byte) []byte {
	const exponent = 18
	data := be(bulk.BufferMagic, 0, method, uint16(0), uint8(exponent), len(blocks), int64(len(pixels)), int64(0), make([]byte, 32))
	if method != 0 {
		data = append(data, be(len(blocks[0]))...)
	}
	return append(data, blocks[0]...)
}

func trailer(payload []byte) []byte {
	const headerSize = 28 + 49
	header := le(uint64(0xD1C43B2E80A5F697), 2, headerSize, int64(len(payload)), 1,
		[20]byte{7}, int64(0), int64(len(payload)), int64(len(pixels)), make([]byte, 5))
	return le(header, payload, uint64(0x29BFCA045138DE76), int64(headerSize+len(payload)+20), uint32(table.Magic))
}

// layout is a package with things in and after it.
type layout struct {
	engine  upktest.Engine
	end     []byte // before the closing tag
	trailer []byte
	beside  map[string]string
}

func (l layout) open(t testing.TB) *upk.File {
	t.Helper()
	p := upktest.Sample(t, "A", l.engine)
	fsys := fstest.MapFS{}
	for name, data := range p.Files(t) {
		if l.end != nil {
			data = slices.Insert(data, len(data)-4, l.end...)
		}
		fsys[name] = &fstest.MapFile{Data: append(data, l.trailer...)}
	}
	for name, data := range l.beside {
		fsys[name] = &fstest.MapFile{Data: []byte(data)}
	}
	f, err := upk.Open(upk.Place{FS: fsys, Path: "A" + p.Extension}, p.Release)
	if err != nil {
		t.Fatal(err)
	}
	if l.trailer != nil {
		f.Summary.PayloadsOffset = f.Data.Size() - int64(len(l.trailer))
	}
	return f
}

func read(f *upk.File, header []byte, editor bool) ([]byte, error) {
	a := wire.Load(&f.Context, header, 0)
	var d bulk.Data
	if editor {
		d = bulk.LoadEditor(a)
	} else {
		d = bulk.Load(a, f)
	}
	if !a.OK() {
		return nil, a.Err()
	}
	if a.Len() > 0 {
		return nil, errors.New("the header has bytes to spare")
	}
	d.Cache = "Textures"
	r := bulk.NewReader(f)
	defer r.Close()
	return r.Read(d)
}

type payloadCase struct {
	layout
	header []byte
	editor bool
}

func payloadCases(t testing.TB) map[string]payloadCase {
	n, cooked := len(pixels), upktest.UE4Cooked
	const separate = bulk.AtEndOfFile | bulk.InSeparateFile
	beside := func(engine upktest.Engine, name string) layout {
		return layout{engine: engine, beside: map[string]string{name: "skip" + pixels}}
	}
	atEnd := func(stored []byte, flags int) payloadCase {
		return payloadCase{layout{engine: upktest.UE4, end: le("skip", stored)}, le(bulk.AtEndOfFile|flags, n, len(stored), int64(4)), false}
	}
	source := func(flags int) []byte { return le(flags, [16]byte{}, [20]byte{7}, int64(n)) }
	inTrailer := func(payload []byte) payloadCase {
		return payloadCase{layout{engine: upktest.UE5, trailer: trailer(payload)}, source(0x200), true}
	}
	bulkStart := func(engine upktest.Engine) int64 { return layout{engine: engine}.open(t).Summary.BulkOffset }
	return map[string]payloadCase{
		"UE3 inline":        {layout{engine: upktest.UE3}, le(0, n, n, 16, pixels), false},
		"UE3 .tfc":          {beside(upktest.UE3, "Textures.tfc"), le(1, n, n, 4), false},
		"inline":            {layout{engine: cooked}, le(bulk.AlwaysInline, n, n, int64(0), pixels), false},
		"end of file":       atEnd([]byte(pixels), 0),
		"zlib":              atEnd(chunk(table.Magic, ""), bulk.CompressedZlib),
		"a named method":    atEnd(chunk(0x22222222<<32|table.Magic, "\x03"), bulk.CompressedZlib),
		".ubulk":            {beside(cooked, "A.ubulk"), le(separate, n, n, 4-bulkStart(cooked)), false},
		".uptnl, wide":      {beside(cooked, "A.uptnl"), le(separate|bulk.Optional|bulk.NoOffsetFixUp|bulk.WideSizes, int64(n), int64(n), int64(4)), false},
		"source at the end": {layout{engine: upktest.UE5, end: buffer(0, []byte(pixels))}, le(source(0), bulkStart(upktest.UE5)), true},
		"trailer":           inTrailer(buffer(0, []byte(pixels))),
		"trailer, Oodle":    inTrailer(buffer(3, oodletest.Compress([]byte(pixels), oodletest.Options{Format: oodletest.Kraken}))),
	}
}

func TestEveryPlaceOfAPayload(t *testing.T) {
	for name, c := range payloadCases(t) {
		f := c.open(t)
		if got, err := read(f, c.header, c.editor); string(got) != pixels || err != nil || bulk.CheckPackage(f) != nil {
			t.Errorf("%s: %q, %v, %v", name, got, err, bulk.CheckPackage(f))
		}
	}
}

func TestAnAbsentFileIsNoDamageAndACutOneIs(t *testing.T) {
	c := payloadCases(t)[".ubulk"]
	c.beside["A.ubulk"] = pixels
	if _, err := read(c.open(t), c.header, false); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("cut: %v", err)
	}
	c.beside = nil
	if _, err := read(c.open(t), c.header, false); !errors.Is(err, bulk.ErrNotAtHand) {
		t.Errorf("absent: %v", err)
	}
}

func TestDataResources(t *testing.T) {
	f := layout{engine: upktest.UE5Cooked, beside: map[string]string{"A.002.ubulk": "skip" + pixels}}.open(t)
	n := int64(len(pixels))
	f.BulkMap = []table.DataResource{
		{Size: n, StoredSize: n},
		{Size: n, StoredSize: n, Offset: 4, CookedIndex: 2, BulkFlags: bulk.AtEndOfFile | bulk.InSeparateFile | bulk.NoOffsetFixUp},
	}
	for _, header := range [][]byte{le(0, pixels), le(1)} {
		if got, err := read(f, header, false); string(got) != pixels || err != nil {
			t.Errorf("resource %d: %q, %v", header[0], got, err)
		}
	}
	sound := bulk.NewReader(f).CheckSiblings()
	f.BulkMap[1].Offset++
	if cut := bulk.NewReader(f).CheckSiblings(); sound != nil || cut == nil {
		t.Errorf("whole: %v; cut: %v", sound, cut)
	}
}

func TestACutSiblingIsFoundWithoutATable(t *testing.T) {
	const flags = bulk.AtEndOfFile | bulk.InSeparateFile | bulk.NeverInline | bulk.NoOffsetFixUp
	p := upktest.Sample(t, "A", upktest.UE4Cooked)
	p.At(1).Native = func(c *prop.Coder) {
		// The second only looks like a header: no payload ends where its own would start.
		c.Bytes(le("odd", flags, 8, 8, int64(0), flags, 99, 99, int64(9), flags|bulk.Optional, 5, 5, int64(0), flags, 4, 4, int64(8)))
	}
	for sizes, cut := range map[[2]int]bool{{12, 5}: false, {11, 5}: true, {0, 5}: true, {12, 4}: true} {
		fsys := fstest.MapFS{"A.ubulk": {Data: make([]byte, sizes[0])}, "A.uptnl": {Data: make([]byte, sizes[1])}}
		for name, data := range p.Files(t) {
			fsys[name] = &fstest.MapFile{Data: data}
		}
		f, err := upk.Open(upk.Place{FS: fsys, Path: "A.uasset"}, p.Release)
		if err != nil {
			t.Fatal(err)
		}
		if err := bulk.NewReader(f).CheckSiblings(); (err != nil) != cut {
			t.Errorf("files of %v bytes: %v", sizes, err)
		}
	}
}

func TestEveryCutBehindTheExportsIsFound(t *testing.T) {
	for _, name := range []string{"zlib", "trailer"} {
		f := payloadCases(t)[name].open(t)
		whole := f.Data
		for size := f.Summary.BulkOffset; size < whole.Size(); size++ {
			f.Data = io.NewSectionReader(whole, 0, size)
			// The first bytes of a compressed chunk are those of the closing tag.
			inChunkHeader := name == "zlib" && size >= f.Summary.BulkOffset+8 && size < f.Summary.BulkOffset+20
			if bulk.CheckPackage(f) == nil && !inChunkHeader {
				t.Errorf("%s: %d of %d bytes pass", name, size, whole.Size())
			}
		}
	}
}

// FuzzPayloads replaces a header, and all that follows a package's exports.
func FuzzPayloads(f *testing.F) {
	bases := []*upk.File{layout{engine: upktest.UE3}.open(f), layout{engine: upktest.UE4}.open(f), layout{engine: upktest.UE5}.open(f)}
	for _, c := range payloadCases(f) {
		f.Add(uint8(c.open(f).Generation()-3), c.header, slices.Concat(c.end, c.trailer), c.editor, c.trailer != nil)
	}
	f.Fuzz(func(t *testing.T, which uint8, header, end []byte, editor, isTrailer bool) {
		file := *bases[int(which)%len(bases)]
		start, _ := file.Range(0, file.Summary.BulkOffset)
		file.Data = bytes.NewReader(append(start, end...))
		if isTrailer {
			file.Summary.PayloadsOffset = file.Summary.BulkOffset
		}
		_ = bulk.CheckPackage(&file)
		_, _ = read(&file, header, editor)
		areas, _ := bulk.NewReader(&file).Areas()
		for _, area := range areas {
			if area.Data.Size() > file.Data.Size() {
				t.Errorf("%s has %d bytes", area.Name, area.Data.Size())
			}
		}
	})
}
