package index

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/job/unreal/outcome"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/content"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// assets describes what an open package holds.
type assets struct {
	*outcome.Package
	decoder func() *object.Decoder // made once, since that may try several releases
	media   *content.Package       // made for the first texture
}

func newAssets(p *outcome.Package, mappings *usmap.Mappings) *assets {
	return &assets{Package: p, decoder: sync.OnceValue(func() *object.Decoder { return object.NewDecoder(p.File, mappings) })}
}

func (a *assets) close() {
	if a.media != nil {
		_ = a.media.Close() // it was only read
	}
}

func (a *assets) texture(export int) (content.Texture, error) {
	if a.media == nil {
		a.media = content.New(a.decoder())
	}
	return a.media.Texture(export)
}

// mainExport returns the export, counted from zero, that a package of UE4 or later is there for, or -1.
func mainExport(f *upk.File) int {
	base := f.Name[strings.LastIndexByte(f.Name, '/')+1:]
	best, bestRank := -1, -1
	for i := range f.Exports {
		e, rank := &f.Exports[i], 0
		switch {
		case e.Outer == 0 && strings.EqualFold(e.Name.Text, base):
			return i
		case e.IsAsset:
			rank = 3
		case e.Outer <= 0 && e.Name.Text != "PackageMetaData" && !strings.HasPrefix(e.Name.Text, "Default__"):
			rank = 2
		}
		if rank > bestRank {
			best, bestRank = i, rank
		}
	}
	return best
}

// describe fills in the one object of a package of UE4 or later. Its Size is that of all its files.
func (a *assets) describe(o *index.Object) {
	payloads := bulk.NewReader(a.File)
	defer payloads.Close()
	areas, err := payloads.Areas()
	a.Damaged(err)
	for _, area := range areas {
		o.Streamed += area.Data.Size()
	}
	o.Streamed = min(o.Streamed, o.Size)
	o.Size -= o.Streamed
	main := mainExport(a.File)
	if main < 0 {
		o.Type = "Package"
		return
	}
	o.Type = a.ClassName(wire.Index(main + 1))
	if a.Exports[main].Outer < 0 {
		o.Name = cmp.Or(a.actorLabel(main), o.Name)
	}
	if !a.LacksExportData() && o.Type != redirectorClass {
		a.describeTexture(o, main, o.Streamed < o.Size)
		if o.Hash == 0 {
			o.Hash = a.hash(o, main, areas)
		}
	}
}

// hash returns what the copies of an asset share, or zero if it cannot all be read.
// One that was imported twice differs in its names and GUIDs, and has the same bulk data. That
// stands for textures, sounds and meshes, but not for a map, say, whose copy has other actors.
func (a *assets) hash(o *index.Object, main int, areas []bulk.Area) uint64 {
	h, kind, mostlyBulk := xxh3.New(), content.KindOf(a.File, main), o.Streamed >= o.Size
	var err error
	switch {
	case mostlyBulk && (kind == content.KindTexture || kind == content.KindSound):
		fmt.Fprintln(h, o.Details)
	case mostlyBulk && (o.Type == "StaticMesh" || o.Type == "SkeletalMesh"):
		a.hashImports(h)
	default:
		err = a.hashExports(h, main)
	}
	for _, area := range areas {
		_, failure := io.Copy(h, io.NewSectionReader(area.Data, 0, area.Data.Size()))
		a.Damaged(failure)
		err = cmp.Or(err, failure)
	}
	if err != nil {
		return 0
	}
	return h.Sum64()
}

func (a *assets) hashImports(h *xxh3.Hasher) {
	for i := range a.Imports {
		fmt.Fprintln(h, a.ObjectName(wire.Index(-i-1)), int(a.Imports[i].Outer))
	}
}

// actorLabel returns the name for people of an external actor, whose package's name is a GUID.
func (a *assets) actorLabel(export int) string {
	for _, field := range a.decoder().Decode(export).Properties.Fields {
		if field.Name.Text == "ActorLabel" || field.Name.Text == "FolderLabel" {
			return field.Value.Text
		}
	}
	return ""
}

// hashExports hashes the exports, with the tables that give their numbers a meaning. The asset's own name is left out.
func (a *assets) hashExports(h *xxh3.Hasher, main int) error {
	own := a.Exports[main].Name.Text
	for _, name := range a.Names.Entries {
		if name.Text != own && !strings.HasSuffix(name.Text, "/"+own) {
			_, _ = h.WriteString(name.Text) // a hash takes all
		}
		_, _ = h.WriteString("\n")
	}
	a.hashImports(h)
	// From UE5.1 an export has only the number of a soft path.
	for _, soft := range a.decoder().Env.SoftPaths {
		fmt.Fprintln(h, soft.Text)
	}
	for i := range a.Exports {
		if err := a.CheckExport(i); err != nil {
			return err // reported when the package was opened
		}
		data, err := a.ExportData(i)
		if err != nil {
			a.Damaged(err)
			return err
		}
		if i != main {
			fmt.Fprintln(h, a.ObjectName(wire.Index(i+1)))
		}
		fmt.Fprintln(h, int(a.Exports[i].Class), int(a.Exports[i].Outer), xxh3.Hash(data))
	}
	return nil
}

// describeTexture adds the details of a texture, and if asked a hash of its pixels. It leaves the
// judging of one that cannot be read to the command that exports it.
func (a *assets) describeTexture(o *index.Object, export int, hashPixels bool) {
	if content.KindOf(a.File, export) != content.KindTexture {
		return
	}
	t, err := a.texture(export)
	if err != nil {
		return
	}
	o.Details = index.Texture{
		Width: index.Number(t.Width), Height: index.Number(t.Height), FormatName: t.Format,
		Format: index.Unknown, Mips: index.Unknown, Readable: index.Unknown,
	}
	if !hashPixels {
		return
	}
	if picture, err := t.Picture(); err == nil && picture.Reduced == nil {
		o.Hash = xxh3.HashString(fmt.Sprint(t.Format, t.Width, t.Height, picture.Palette, xxh3.Hash(picture.Data)))
	}
}

// list adds the assets of a package from before UE4: the exports that lie in nothing but groups.
// Each counts what is inside it, and the package's own object has the rest.
func (a *assets) list(r *rows) {
	rest, places := a.Data.Size(), map[wire.Index]int{}
	for i := range a.Exports {
		top := a.topOf(wire.Index(i + 1))
		if top <= 0 || a.CheckExport(i) != nil {
			continue
		}
		if places[top] == 0 {
			places[top] = len(r.Objects)
			o := index.Object{ID: int64(top), Type: a.ClassName(top), Name: a.ObjectName(top), Decoded: true, Owner: -1}
			a.describeTexture(&o, int(top-1), true)
			r.Objects = append(r.Objects, o)
			r.Objects[0].References = append(r.Objects[0].References, index.Reference{Pointer: index.Pointer{PathID: o.ID}, Field: "holds", Type: o.Type})
		}
		r.Objects[places[top]].Size += a.Exports[i].Size
		rest -= a.Exports[i].Size
	}
	r.Objects[0].Type, r.Objects[0].Size = "Package", max(rest, 0)
}

// topOf returns the outermost object around an export that is not a group, or zero for a group.
func (a *assets) topOf(i wire.Index) (top wire.Index) {
	for n := 0; i > 0 && n < limits.UnrealOuters; n, i = n+1, a.Outer(i) {
		if a.ClassName(i) != "Package" {
			top = i
		}
	}
	return top
}

func (p *project) pictures(it *item) index.Pictures {
	pkg, err := outcome.Open(it.file, p.Hints)
	if err != nil {
		return index.Pictures{Read: func(string, int64) (texture.Surface, error) { return texture.Surface{}, err }, Close: func() {}}
	}
	a := newAssets(pkg, p.Mappings)
	return index.Pictures{
		Read: func(_ string, id int64) (texture.Surface, error) { return a.preview(id) },
		Close: func() {
			a.close()
			_ = pkg.Close() // it was only read
		},
	}
}

func (a *assets) preview(id int64) (texture.Surface, error) {
	export := int(id - 1)
	if id == 0 {
		export = mainExport(a.File)
		// The editor's own thumbnail spares decoding a source picture of full size.
		if thumbnails, _ := content.Thumbnails(a.File); len(thumbnails) == 1 {
			if surface, err := thumbnails[0].Surface(); err == nil {
				return surface, nil
			}
		}
	}
	if export < 0 || export >= len(a.Exports) {
		return texture.Surface{}, errors.New("the package has no such texture")
	}
	t, err := a.texture(export)
	if err != nil {
		return texture.Surface{}, err
	}
	const side = 128
	picture, err := t.Preview(side)
	return picture.Surface, err
}
