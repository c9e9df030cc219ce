package serialized_test

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/format26"
	"github.com/assetlens/assetlens/internal/testkit/sample"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func scene(bigEndian bool) *serialized.File {
	return must(parse(must(sample.Scene{}.File(serialized.Header{Format: 22, BigEndian: bigEndian, TypeTrees: true}))))
}

func TestNewFormatsGiveTheSameTrees(t *testing.T) {
	for format := 24; format <= 26; format++ {
		for _, old := range []*serialized.File{scene(false), scene(true)} {
			f := must(parse(format26.Convert(old, format26.Options{Format: format})))
			for _, o := range old.Objects {
				got, err := object(f, o.ID).Type.Tree()
				if err != nil || !reflect.DeepEqual(got, must(o.Type.Tree())) || !bytes.Equal(bytesOf(f, o.ID), bytesOf(old, o.ID)) {
					t.Errorf("format %d, object %d differs: %v", format, o.ID, err)
				}
			}
			if _, err := f.Edit(); !errors.Is(err, serialized.ErrUnsupportedFormat) {
				t.Errorf("editing format %d: %v", format, err)
			}
		}
	}
}

func TestTreesAndSubtreesInAnArchive(t *testing.T) {
	old := scene(false)
	for name, extract := range map[string]func(bool) bool{
		"all":      func(bool) bool { return true },
		"trees":    func(subtree bool) bool { return !subtree },
		"subtrees": func(subtree bool) bool { return subtree },
	} {
		archive := map[string][]byte{}
		f := must(parse(format26.Convert(old, format26.Options{Format: 26, Archive: archive, Extract: extract})))
		for i, class := range f.Types {
			if tree, err := class.Tree(); tree != nil || err != nil {
				t.Errorf("%s: class %d has a tree without the archive: %v", name, class.Class, err)
			}
			got, err := class.TreeFrom(func(hash typetree.Hash) []byte { return archive[hash.String()] })
			if err != nil || !reflect.DeepEqual(got, must(old.Types[i].Tree())) {
				t.Errorf("%s: class %d differs: %v", name, class.Class, err)
			}
		}
	}
}

func TestNewerTreeVersionIsNotDamage(t *testing.T) {
	f := must(parse(format26.Convert(scene(false), format26.Options{Format: 26, TreeVersion: 33})))
	_, err := f.Types[0].Tree()
	if _, damage := errors.AsType[*serialized.FormatError](err); damage || !errors.Is(err, serialized.ErrUnsupportedFormat) || !strings.Contains(err.Error(), "version 33") {
		t.Errorf("got %v", err)
	}
}

func TestBadSubtreesAreRefused(t *testing.T) {
	archive := map[string][]byte{}
	data := format26.Convert(scene(false), format26.Options{Format: 26, Archive: archive, Extract: func(bool) bool { return true }})
	class := must(parse(data)).Types[0]
	whole := archive[class.TreeHash.String()]
	unlisted := bytes.Clone(whole)
	unlisted[len(whole)-1]++
	for want, entry := range map[string]func(typetree.Hash) []byte{
		"contains itself": func(typetree.Hash) []byte { return whole },
		"does not fit":    func(typetree.Hash) []byte { return whole[:len(whole)-1] },
		"does not list": func(hash typetree.Hash) []byte {
			if hash == class.TreeHash {
				return unlisted
			}
			return archive[hash.String()]
		},
	} {
		_, err := class.TreeFrom(entry)
		if _, located := errors.AsType[*serialized.FormatError](err); !located || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRegistryOfVersion3IsSteppedOver(t *testing.T) {
	for _, format := range []int{25, 26} {
		f := must(parse(format26.Keeper(format26.Options{Format: format})))
		value := must(typetree.Compile(must(f.Types[0].Tree()), f.ManagedTree)).Open(typetree.Source{Data: bytesOf(f, 1)})
		var keeper struct {
			Duty struct {
				ID int64 `asset:"rid"`
			} `asset:"duty"`
			Shifts int32 `asset:"shifts"`
		}
		if err := errors.Join(value.Walk(nil), value.Decode(&keeper)); err != nil || keeper.Duty.ID != 7001 || keeper.Shifts != 12 {
			t.Errorf("format %d: got %+v, %v", format, keeper, err)
		}
		if raw := must(value.Field("references.undecoded").Bytes()); string(raw) != "registry" || must(value.Field("references.version").Int()) != 3 {
			t.Errorf("format %d: the registry holds %q", format, raw)
		}
	}
}
