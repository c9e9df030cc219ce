package addressables

// Two kinds of catalog lie in a bundle: catalog.bundle has one as a TextAsset, and
// BuildPipeline writes an AssetBundleManifest. Both classes have had one layout
// since Unity 5.0, so they are read without a type tree, which may be stripped.

import (
	"encoding/hex"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/serialized"
)

const manifestClass = 290

// holder is the object of a bundle that is, or holds, a catalog.
type holder struct {
	container *bundle.Bundle
	entry     string
	file      *serialized.File
	object    *serialized.Object
	data      *io.SectionReader
	text      *io.SectionReader // the m_Script of a TextAsset, within data
}

// openHolder finds the catalog of a bundle. The caller closes the container.
func openHolder(r io.ReaderAt, size int64) (*holder, error) {
	if kind := filekind.Identify(r, size); kind != filekind.Bundle {
		return nil, notCatalog(kind)
	}
	container, err := bundle.NewBundle(r, size)
	if err != nil {
		return nil, err
	}
	// Such a bundle has one serialized file, and that comes first.
	h, err := &holder{container: container}, notCatalog(filekind.Bundle)
	if entries := container.Entries(); len(entries) > 0 && entries[0].Flags()&bundle.FlagSerialized != 0 || len(entries) == 1 {
		err = h.find(entries[0])
	}
	if err != nil {
		_ = container.Close() // the first failure is the one to report
		return nil, err
	}
	return h, nil
}

func (h *holder) find(entry *bundle.Entry) (err error) {
	h.entry = entry.Name()
	if h.file, err = serialized.NewFile(entry, entry.Size()); err != nil {
		return cursor.InFile(h.entry, err)
	}
	for i := range h.file.Objects {
		h.object = &h.file.Objects[i]
		if h.object.Class != manifestClass && h.object.Class != classid.TextAsset {
			continue
		}
		if h.data, err = h.file.Data(h.object); err != nil || h.object.Class == manifestClass {
			return cursor.InFile(h.entry, err)
		}
		if isCatalog, err := h.findText(); isCatalog || err != nil {
			return cursor.InFile(h.entry, err)
		}
	}
	return notCatalog(filekind.Bundle)
}

func (h *holder) findText() (isCatalog bool, err error) {
	c := h.start(limits.NameLength + 8)
	alignedString(c)
	length := int64(c.U32())
	if !c.OK() {
		return false, c.Err()
	}
	h.text = io.NewSectionReader(h.data, c.Offset(), length)
	format, err := formatOf(h.text, length)
	return format != "", err
}

// start returns a cursor over at most n bytes from the start of the object.
func (h *holder) start(n int64) *cursor.Cursor {
	c := cursor.Load(h.data, h.data.Size(), 0, min(h.data.Size(), n), "the object")
	c.BigEndian = h.file.BigEndian
	return c
}

func alignedString(c *cursor.Cursor) string {
	text := string(c.Bytes(c.Count(1)))
	c.Align(4)
	return text
}

func parseBundled(r io.ReaderAt, size int64) (c *Catalog, err error) {
	h, err := openHolder(r, size)
	if err != nil {
		return nil, err
	}
	defer h.container.Close()
	if h.object.Class == manifestClass {
		c, err = parseManifest(h.start(limits.Catalog))
	} else {
		c, err = Parse(h.text, h.text.Size())
	}
	if err != nil {
		return nil, cursor.InFile(h.entry+"/"+classid.Name(h.object.Class), err)
	}
	c.Bundled = true
	return c, nil
}

func parseManifest(c *cursor.Cursor) (*Catalog, error) {
	manifest, byIndex := &Catalog{Format: Manifest}, map[int32]*Bundle{}
	named := func() *Bundle {
		at, i := c.Offset(), c.I32()
		if byIndex[i] == nil {
			c.FailAt(at, "bundle %d has no name", i)
			return new(Bundle)
		}
		return byIndex[i]
	}
	alignedString(c)                            // m_Name
	for n := c.Count(8); n > 0 && c.OK(); n-- { // AssetBundleNames
		i, name := c.I32(), alignedString(c)
		byIndex[i] = &Bundle{Name: name, Location: name, CacheName: name, options: -1}
		manifest.Bundles = append(manifest.Bundles, byIndex[i])
	}
	c.Bytes(4 * c.Count(4))                                // AssetBundlesWithVariant
	for n := c.Count(8 + hashSize); n > 0 && c.OK(); n-- { // AssetBundleInfos
		b := named()
		b.Hash = hex.EncodeToString(c.Bytes(hashSize))
		for range c.Count(4) {
			b.Dependencies = append(b.Dependencies, named())
		}
	}
	return manifest, c.Err()
}
