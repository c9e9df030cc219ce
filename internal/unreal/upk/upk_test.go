package upk_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

func read(data []byte) (*upk.File, error) { return upk.Read(upk.Source{File: bytes.NewReader(data)}) }

func mustRead(t *testing.T, data []byte) *upk.File {
	t.Helper()
	f, err := read(data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func sample(t *testing.T, engine upktest.Engine) []byte {
	data, _ := upktest.Sample(t, "Lamps", engine).Bytes(t)
	return data
}

func readExports(f *upk.File) (err error) {
	for i := range f.Exports {
		_, failure := f.ExportData(i)
		err = errors.Join(err, failure)
	}
	return err
}

func TestEveryVersionReadsBack(t *testing.T) {
	var versions []wire.Version
	for n := int32(61); n <= 868; n++ {
		versions = append(versions, wire.Version{UE3: n, Licensee: n % 3})
	}
	for n := int32(342); n <= 522; n++ {
		versions = append(versions, wire.Version{Legacy: -3 - n%5, UE4: n})
	}
	for n := int32(1000); n <= 1018; n++ {
		versions = append(versions, wire.Version{Legacy: -8 - n/1016, UE4: 522, UE5: n})
	}
	for _, v := range versions {
		p := upktest.New("Lamps", upktest.Engine{Version: v})
		lamp := p.Export("Light", p.Export("Package", 0, "Harbour"), "Lamp_0")
		f := p.Read(t)
		if err := readExports(f); err != nil || f.Foreign || f.Number() != v.Number() || f.Reference(lamp) != "Light'Harbour.Lamp_0'" {
			t.Errorf("%+v: read %s of version %d: %v", v, f.Reference(lamp), f.Number(), err)
		}
	}
}

func TestInfersEveryRelease(t *testing.T) {
	for _, release := range wire.Releases() {
		engine := upktest.UE4Cooked
		engine.Release, engine.Version.Legacy = release, -6
		for _, since := range []wire.Release{414, 500, 506} {
			if release >= since {
				engine.Version.Legacy--
			}
		}
		p := upktest.New("Lamps", engine)
		p.Export("Light", 0, "Lamp")
		header, _ := p.Bytes(t)
		if f, err := read(header); err != nil {
			t.Errorf("%v: %v", release, err)
		} else if !slices.Contains(f.Fits, release) {
			t.Errorf("%v is inferred as %v", release, f.Fits)
		}
	}
}

// UE5.8 adds a name to cooked imports, under the version numbers of 5.7.
func TestCookedImportsOf58(t *testing.T) {
	for release, size := range map[wire.Release]int32{507: 32, 508: 40} {
		engine := upktest.Engine{Version: wire.Version{Legacy: -9, UE4: 522, UE5: 1018}, Release: release, Flags: wire.NoEditorData}
		f := mustRead(t, sample(t, engine))
		s := &f.Summary
		if got := (s.Exports.Offset - s.Imports.Offset) / s.Imports.Count; got != size || f.Reference(-4) != "Texture'/Game/Textures.Brass'" {
			t.Errorf("%v: imports of %d bytes, of which the fourth is %s", release, got, f.Reference(-4))
		}
	}
}

// UE3's object flags are one 64-bit number, so a console swaps their halves too.
func TestWideFlagsFollowTheByteOrder(t *testing.T) {
	const hasStackAndIsDefault, flagsAt = 0x02000000_00000200, 24
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		engine := upktest.UE3
		engine.BigEndian = order == binary.BigEndian
		data := sample(t, engine)
		order.PutUint64(data[mustRead(t, data).Summary.Exports.Offset+flagsAt:], hasStackAndIsDefault)
		if f := mustRead(t, data); !f.Exports[0].HasStack(&f.Version) || !f.Exports[0].IsDefaultObject(&f.Version) {
			t.Errorf("%v: got %+v", order, f.Exports[0])
		}
	}
}

func TestCompressionDoesNotShow(t *testing.T) {
	for _, codec := range []upktest.Codec{upktest.Zlib, upktest.LZO} {
		for _, bigEndian := range []bool{false, true} {
			engine := upktest.UE3
			engine.BigEndian = bigEndian
			plain := sample(t, engine)
			engine.Codec = codec
			forms := [][]byte{sample(t, engine)}
			if !bigEndian {
				forms = append(forms, codec.Whole(plain))
			}
			for _, stored := range forms {
				f := mustRead(t, stored)
				if got, err := f.Range(0, f.Data.Size()); err != nil || !bytes.Equal(got, plain) || f.Compression == "" {
					t.Errorf("codec %d, big-endian %t: expands to other bytes: %v", codec, bigEndian, err)
				}
			}
		}
	}
}

func TestDamagedBlockSparesTheTables(t *testing.T) {
	data := sample(t, upktest.UE3Zlib)
	data[len(data)-1] ^= 1 // the last block's checksum
	f := mustRead(t, data)
	if _, err := f.ExportData(len(f.Exports) - 1); err == nil || !strings.Contains(err.Error(), "zlib block") {
		t.Errorf("got %v", err)
	}
}

func TestEveryTruncationIsNoticed(t *testing.T) {
	for _, engine := range []upktest.Engine{upktest.UE1, upktest.UE3Console, upktest.UE4} {
		data := sample(t, engine)
		const closingMagic = 4
		for size := 0; size < len(data)-closingMagic; size += 7 {
			f, err := read(data[:size])
			if err == nil {
				err = readExports(f)
			}
			if err == nil {
				t.Errorf("%+v passes when cut to %d of %d bytes", engine.Version, size, len(data))
			}
		}
	}
}

func TestHugeCountsAreRefused(t *testing.T) {
	for _, countAt := range []int{12, 20, 28} { // names, exports, imports
		data := sample(t, upktest.UE1)
		binary.LittleEndian.PutUint32(data[countAt:], 1<<31-1)
		if _, err := read(data); err == nil || !strings.Contains(err.Error(), "table at offset") {
			t.Errorf("count at %d: got %v", countAt, err)
		}
	}
}

func TestLicenseeMayChangeTheEndOfTheSummary(t *testing.T) {
	for licensee, wantRead := range map[int32]bool{0: false, 27: true} {
		engine := upktest.UE2
		engine.Version.Licensee = licensee
		data := sample(t, engine)
		const generationsAt = 52
		binary.LittleEndian.PutUint32(data[generationsAt:], 1<<30)
		f, err := read(data)
		if (err == nil) != wantRead || err == nil && (!f.Foreign || f.Path(2) != "Harbour.Lamp_0") {
			t.Errorf("licensee %d: got %v", licensee, err)
		}
	}
}

func TestBadRowSpoilsNoOther(t *testing.T) {
	p := upktest.New("Lamps", upktest.UE4)
	p.Export("Light", 1, "OwnOuter")
	p.Export("Light", 99, "LostOuter")
	p.At(p.Export("Light", 0, "LostSuper")).Super = -99
	p.Export("Light", 0, "Sound")
	f := p.Read(t)
	for i := range f.Exports {
		if err := f.CheckExport(i); (err == nil) != (i == 3) {
			t.Errorf("%s: got %v", f.Exports[i].Name.Text, err)
		}
	}
}

func TestResolve(t *testing.T) {
	p := upktest.New("Walls", upktest.UE1)
	group := p.Export("Package", 0, "Stone")
	texture := p.Export("Texture", group, "Brick")
	p.Export("Palette", group, "Brick")
	f := p.Read(t)
	for reference, want := range map[string]wire.Index{"STONE": group, "texture'stone.brick'": texture, "Stone.Brick": 0, "Brick": 0} {
		if got, err := f.Resolve(reference); got != want || (err == nil) != (want != 0) {
			t.Errorf("%s: got %d, %v", reference, got, err)
		}
	}
}

func TestOpenFindsTheSidecar(t *testing.T) {
	header, exports := upktest.Sample(t, "Lamps", upktest.UE4Cooked).Bytes(t)
	files := fstest.MapFS{"A.UASSET": {Data: header}, "A.UEXP": {Data: exports}, "B.uasset": {Data: header}}
	for name, want := range map[string]error{"A.UASSET": nil, "B.uasset": upk.ErrNoExportData} {
		f, err := upk.Open(upk.Place{FS: files, Path: name}, 0)
		if err != nil {
			t.Fatal(err)
		}
		if err := readExports(f); !errors.Is(err, want) || f.Name != name[:1] {
			t.Errorf("%s: package %s: %v", name, f.Name, err)
		}
	}
}

func TestPathsOfLongNamesAreBounded(t *testing.T) {
	p := upktest.New("Deep", upktest.UE4)
	for outer := range wire.Index(40) {
		p.Export("Light", outer, strings.Repeat("n", 1000))
	}
	f := p.Read(t)
	if n := len(f.Path(40)); n > 2*limits.UnrealName || f.CheckExport(39) == nil {
		t.Errorf("a path of %d bytes gives %v", n, f.CheckExport(39))
	}
	if n := len(f.Path(4)); n != 4003 || f.CheckExport(3) != nil {
		t.Errorf("a path of %d bytes gives %v", n, f.CheckExport(3))
	}
}

func TestTableOfTooManyRowsIsRefused(t *testing.T) {
	const exportsAt, rows, emptyRow = 20, 1<<21 + 1, 12
	data := sample(t, upktest.UE1)
	binary.LittleEndian.PutUint32(data[exportsAt:], rows)
	binary.LittleEndian.PutUint32(data[exportsAt+4:], uint32(len(data)))
	if _, err := read(append(data, make([]byte, rows*emptyRow)...)); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("got %v", err)
	}
}
