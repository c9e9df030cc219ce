// Package build makes a UE1 package from a JSON description and the source
// files that it names. docs/unreal/editing.md specifies the description.
package build

import (
	"cmp"
	"context"
	"io"
	"path/filepath"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/job/unreal/pack"
	"github.com/assetlens/assetlens/internal/unreal/assemble"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// format is the version of the description.
const format = 1

// Pack builds the description in the named file, and writes the package.
func Pack(ctx context.Context, name, outName string, r status.Reporter) error {
	if err := pack.RefuseOutput(outName, name, ""); err != nil {
		return err
	}
	description, err := pack.OnlyRecord(name)
	if err != nil {
		return err
	}
	b := newBuilder(filepath.Dir(name))
	data, err := b.build(description)
	if err = cmp.Or(err, ctx.Err(), output.RefuseInputs(outName, b.sources...)); err != nil {
		return err
	}
	err = output.Write(outName, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err == nil {
		objects := textfmt.Count(description.Get("exports").Len(), "object")
		r.Notef("%s: built from %s, %s", outName, objects, textfmt.Size(int64(len(data))))
	}
	return err
}

type builder struct {
	assemble.Tables
	folder  string
	sources []string             // the files that were read
	byPath  map[string][]*export // in lower case
	groups  map[string]wire.Index
}

// Package returns the package that a description gives. Source files are named from the folder.
func Package(description jsonedit.Value, folder string) ([]byte, error) {
	return newBuilder(folder).build(description)
}

func newBuilder(folder string) *builder {
	b := &builder{folder: folder, byPath: map[string][]*export{}, groups: map[string]wire.Index{}}
	b.Env.FindObject = b.resolve
	return b
}

func (b *builder) build(description jsonedit.Value) ([]byte, error) {
	if err := b.readHeader(description); err != nil {
		return nil, err
	}
	exports, err := b.readExports(description.Get("exports"))
	if err != nil {
		return nil, err
	}
	// Everything is placed first, so that a property may refer to what comes later.
	for _, step := range []func(*export) error{b.place, b.fill} {
		for _, e := range exports {
			if err := step(e); err != nil {
				return nil, err
			}
		}
	}
	data, _, err := b.Bytes()
	if err != nil {
		return nil, description.Errorf("%w", err)
	}
	return data, nil
}

func (b *builder) readHeader(description jsonedit.Value) (err error) {
	if description.Get("input").Exists() || description.Get("imports").Exists() || description.Get("names").Exists() {
		return description.Errorf("this is the dump of a package, which leaves out its native data; name that package with --base")
	}
	if err := description.Only("format", "flags", "guid", "structs", "exports"); err != nil {
		return err
	}
	if v := description.Get("format"); v.Exists() {
		if n, err := v.Int(32); err != nil || n != format {
			return v.Errorf("want %d, the only format that this version of pkgdump knows, not %s", format, v)
		}
	}
	flags, err := optional(description.Get("flags"), assemble.AllowDownload)
	if err != nil {
		return err
	}
	b.Flags = wire.PackageFlags(flags)
	if b.GUID, err = readGUID(description.Get("guid")); err != nil {
		return err
	}
	b.Env.Schema, err = readStructs(description.Get("structs"))
	return err
}

func optional(v jsonedit.Value, otherwise uint32) (uint32, error) {
	if !v.Exists() {
		return otherwise, nil
	}
	n, err := v.Uint(32)
	return uint32(n), err
}

func readGUID(v jsonedit.Value) (wire.GUID, error) {
	guid, ok := wire.ParseGUID(v.Literal())
	if v.Exists() && !ok {
		return guid, v.Errorf("want a GUID of 32 hexadecimal digits, not %s", v)
	}
	return guid, nil
}
