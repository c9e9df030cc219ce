package object_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/testkit/corpus"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// tally counts exports, and the bytes of their values.
type tally struct{ packages, exports, irregular, failed, values, raw, lost int }

func (n *tally) add(o *object.Object, size int64) {
	n.exports++
	n.values += int(size) - len(o.Prefix) - len(o.Identity) - len(o.Middle) - len(o.Tail)
	n.raw += o.RawBytes()
	if o.Irregular {
		n.irregular++
	}
	if o.Err != nil {
		n.failed, n.values, n.lost = n.failed+1, n.values+len(o.Tail), n.lost+len(o.Tail)
	}
}

// With -v it reports what is left undecoded.
func TestCorpusSavesBack(t *testing.T) {
	set := sources.Find([]string{corpus.Path(t, "unreal")}, sources.Hints{})
	defer set.Close()
	var n tally
	for _, p := range set.Packages {
		if p.Err != nil || p.Container() != "" {
			continue
		}
		f, err := p.Open(0)
		if err != nil {
			t.Fatal(err)
		}
		if f.Zen { // which is never saved
			_ = f.Close()
			continue
		}
		headerSavesBack(t, f)
		d := object.NewDecoder(f, nearestMappings(t, p.Path))
		for i := range f.Exports {
			o := savesBack(t, d, i)
			n.add(o, f.Exports[i].Size)
			if o.Err != nil || o.RawBytes() > 0 || o.Irregular {
				t.Logf("%s: %s: %d raw bytes, irregular %t, error %v", p.Rel, f.Path(wire.Index(i+1)), o.RawBytes(), o.Irregular, o.Err)
			}
		}
		n.packages++
		if err := f.Close(); err != nil {
			t.Error(err)
		}
	}
	share := 100 * float64(n.raw+n.lost) / float64(n.values)
	t.Logf("%+v: %.3f%% of the bytes of values are not decoded", n, share)
	if n.packages == 0 || share > 1 {
		t.Errorf("%.3f%% of the values in %d packages are not decoded", share, n.packages)
	}
}

// FuzzCorpus starts from small real packages, which hold far more kinds of value than the samples.
func FuzzCorpus(f *testing.F) {
	const small = 48 << 10
	set := sources.Find([]string{corpus.Path(f, "unreal")}, sources.Hints{})
	defer set.Close()
	for _, p := range set.Packages {
		file, err := os.ReadFile(p.Path)
		sidecar, _ := os.ReadFile(p.Sibling(".uexp").Path) // most have none
		if err == nil && p.Err == nil && len(file)+len(sidecar) <= small {
			f.Add(file, sidecar)
		}
	}
	fuzzPackages(f)
}

// nearestMappings reads the .usmap beside a package or one folder up, if there is one.
func nearestMappings(t *testing.T, path string) *usmap.Mappings {
	for _, folder := range []string{filepath.Dir(path), filepath.Dir(filepath.Dir(path))} {
		if found, _ := filepath.Glob(filepath.Join(folder, "*.usmap")); len(found) > 0 {
			mappings, err := sources.ReadMappings(found[0])
			if err != nil {
				t.Fatal(err)
			}
			return mappings
		}
	}
	return nil
}

func headerSavesBack(t *testing.T, f *upk.File) {
	s := f.PlainSummary()
	part := func(name string, from int32, to int64, save func(*wire.Archive)) {
		ctx := f.Context
		ctx.Names = ctx.Names.Clone()
		a := wire.Save(&ctx, int64(from))
		save(a)
		if want, err := f.Range(int64(from), to-int64(from)); err != nil || !a.OK() || !bytes.Equal(a.Data(), want) {
			t.Errorf("%s: the %s saves as other bytes: %v, %v", f.Place.Path, name, err, a.Err())
		}
	}
	summary := s.Serialize
	if f.Foreign {
		summary = s.SerializeStart
	}
	part("summary", 0, f.Ends.Summary, summary)
	part("name table", s.Names.Offset, f.Ends.Names, func(a *wire.Archive) { table.SaveRows(a, f.Names.Entries) })
	part("import table", s.Imports.Offset, f.Ends.Imports, func(a *wire.Archive) { table.SaveRows(a, f.Imports) })
	part("export table", s.Exports.Offset, f.Ends.Exports, func(a *wire.Archive) { table.SaveRows(a, f.Exports) })
}
