package catalog

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/table"
	"github.com/assetlens/assetlens/internal/unity/addressables"
)

func writeText(w io.Writer, separator, path string, c *addressables.Catalog) error {
	if _, err := fmt.Fprintf(w, "%s%s\n%s\n", separator, textfmt.Safe(path), summary(c)); err != nil {
		return err
	}
	tables := []*table.Table{manifestTable(c)}
	if c.Format != addressables.Manifest {
		tables = []*table.Table{addressTable(c), labelTable(c), bundleTable(c)}
	}
	for _, t := range tables {
		if t.Len() == 0 {
			continue
		}
		fmt.Fprintln(w)
		if err := t.Write(w); err != nil {
			return err
		}
	}
	return nil
}

func summary(c *addressables.Catalog) string {
	bundles, kind := textfmt.Count(len(c.Bundles), "bundle"), "JSON catalog"
	switch c.Format {
	case addressables.Manifest:
		return "AssetBundleManifest: " + bundles
	case addressables.Binary:
		kind = fmt.Sprint("binary catalog, version ", c.Version)
	}
	if c.Bundled {
		kind += ", in a bundle"
	}
	return fmt.Sprintf("%s: %s, %s, %s", kind, textfmt.Count(len(c.Addresses), "asset"), bundles, textfmt.Size(addressables.TotalSize(c.Bundles)))
}

func addressTable(c *addressables.Catalog) *table.Table {
	rows := table.New("ADDRESS", "TYPE", "LABELS", ">LOADS", "BUNDLE")
	for _, a := range c.Addresses {
		size, bundle := "", "(in the player)"
		if len(a.Bundles) > 0 {
			size, bundle = textfmt.Size(addressables.TotalSize(a.Bundles)), a.Bundles[0].Name
		}
		if len(a.Bundles) > 1 {
			bundle += fmt.Sprintf(" and %d more", len(a.Bundles)-1)
		}
		rows.Add(a.Address, a.ShortType(), strings.Join(a.Labels(), ", "), size, bundle)
	}
	return rows
}

func labelTable(c *addressables.Catalog) *table.Table {
	rows := table.New("LABEL", ">ADDRESSES", ">BUNDLES", ">LOADS")
	for _, l := range c.Labels() {
		rows.Add(l.Name, strconv.Itoa(l.Addresses), strconv.Itoa(l.Bundles), textfmt.Size(l.Size))
	}
	return rows
}

func bundleTable(c *addressables.Catalog) *table.Table {
	rows := table.New(">SIZE", ">CRC", "FROM", "BUNDLE")
	for _, b := range c.Bundles {
		crc, from := "off", "remote"
		if b.CRC != 0 {
			crc = fmt.Sprint(b.CRC)
		}
		if b.IsLocal() {
			from = "local"
		}
		rows.Add(textfmt.Size(b.Size), crc, from, b.Name)
	}
	return rows
}

func manifestTable(c *addressables.Catalog) *table.Table {
	rows := table.New("BUNDLE", "HASH", "DEPENDS ON")
	for _, b := range c.Bundles {
		rows.Add(b.Name, b.Hash, strings.Join(addressables.Names(b.Dependencies), ", "))
	}
	return rows
}

// recordWriter writes the records of one catalog, and keeps the first failure.
type recordWriter struct {
	textfmt.Encoder
	w   io.Writer
	err error
}

func (e *recordWriter) end(ctx context.Context, input string) bool {
	e.Key("input").String(input)
	e.EndRecord()
	_, err := e.w.Write(e.Buf)
	e.Buf, e.err = e.Buf[:0], cmp.Or(e.err, err, ctx.Err())
	return e.err == nil
}

func writeJSON(ctx context.Context, w io.Writer, input string, c *addressables.Catalog) error {
	e := &recordWriter{w: w}
	e.Record("catalog").Key("format").String(string(c.Format))
	if c.Version != 0 {
		e.Key("version").Int(int64(c.Version))
	}
	e.Key("bundled").Bool(c.Bundled)
	e.end(ctx, input)
	for _, b := range c.Bundles {
		e.bundle(b, c.Format)
		e.end(ctx, input)
	}
	for _, a := range c.Addresses {
		e.address(a)
		if !e.end(ctx, input) {
			break
		}
	}
	for _, l := range c.Labels() {
		e.Record("label").Key("label").String(l.Name).Key("addresses").Int(int64(l.Addresses)).Key("bundles").Int(int64(l.Bundles)).Key("size").Int(l.Size)
		e.end(ctx, input)
	}
	return e.err
}

func (e *recordWriter) bundle(b *addressables.Bundle, format addressables.Format) {
	e.Record("bundle").Key("name").String(b.Name).Key("location").String(b.Location).Key("hash").String(b.Hash)
	if format == addressables.Manifest {
		e.Key("dependencies").Strings(addressables.Names(b.Dependencies))
		return
	}
	e.Key("crc").Int(int64(b.CRC)).Key("size").Int(b.Size).Key("cacheName").String(b.CacheName).Key("local").Bool(b.IsLocal())
}

func (e *recordWriter) address(a addressables.Address) {
	e.Record("address").Key("address").String(a.Address)
	e.Key("keys").Strings(a.Keys)
	if len(a.Numbers) > 0 {
		e.Key("integerKeys").Array()
		for _, n := range a.Numbers {
			e.Int(n)
		}
		e.EndArray()
	}
	e.Key("labels").Strings(a.Labels())
	e.Key("path").String(a.Path).Key("type").String(a.Type)
	e.Key("bundles").Strings(addressables.Names(a.Bundles))
}
