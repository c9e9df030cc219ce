package pack

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// parse loads a part of the old header, and returns where it ends.
func (l *layout) parse(what string, offset int64, load func(*wire.Archive)) int64 {
	end, err := l.base.Parse(offset, 4096, limits.UnrealTable, load)
	if err != nil {
		l.fail(fmt.Errorf("its %s holds offsets and cannot be read: %w", what, err))
	}
	return end
}

func (l *layout) replace(at *table.Section, end int64, count int, data []byte) {
	at.Count = int32(count)
	l.splices = append(l.splices, splice{start: int64(at.Offset), end: end, data: data, offset: &at.Offset})
}

// spliceTables plans the parts of the header that change size.
func (l *layout) spliceTables() {
	f, s := l.base, &l.summary
	if l.result.Imports > 0 {
		l.replace(&s.Imports, f.Ends.Imports, len(l.imports), rowsOf(l, l.imports))
	}
	if paths := l.env.SoftPaths; len(paths) > int(s.SoftPaths.Count) {
		l.replace(&s.SoftPaths, l.decoder.SoftPathsEnd, len(paths), l.encode(func(a *wire.Archive) {
			prop.NewCoder(a, &l.env).SoftPathList(&paths, int32(len(paths)))
		}))
	}
	if f.Has(wire.Engine4) {
		l.spliceSoftPackages()
		l.splicePreloads()
		l.spliceRegistry()
	}
	names := l.nameTable()
	l.replace(&s.Names, f.Ends.Names, len(l.ctx.Names.Entries), names)
}

// spliceSoftPackages lists the packages of new soft paths, from which the cooker learns to cook them.
func (l *layout) spliceSoftPackages() {
	at := &l.summary.SoftPackages
	if !l.ctx.Editor() || !l.ctx.Has(wire.SoftPackages) || len(l.env.NewSoftPaths) == 0 {
		return
	}
	var rows []table.SoftPackage
	end := l.parse("soft package table", int64(at.Offset), func(a *wire.Archive) { table.Rows(a, &rows, at.Count) })
	listed := map[string]bool{}
	for _, row := range rows {
		listed[strings.ToLower(row.Text)] = true
	}
	for _, path := range l.env.NewSoftPaths {
		if l.ctx.Has(wire.SoftPackageNamesOnly) {
			path, _, _ = strings.Cut(path, ".")
		}
		if key := strings.ToLower(path); !listed[key] && strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "/Script/") {
			listed[key] = true
			rows = append(rows, table.SoftPackage{Name: wire.Name{Text: path}})
		}
	}
	if len(rows) == int(at.Count) {
		return
	}
	if at.Offset == 0 { // an empty table may have no place yet
		end = l.dependsEnd()
		at.Offset = int32(end)
	}
	l.replace(at, end, len(rows), rowsOf(l, rows))
}

func (l *layout) dependsEnd() int64 {
	return l.parse("depends table", int64(l.summary.DependsOffset), func(a *wire.Archive) {
		for i := 0; i < len(l.exports) && a.OK(); i++ {
			a.Take(4 * a.Count(0, 4))
		}
	})
}

// addPreloads writes the package again if reading it back has shown new references that must be listed.
func (e *editor) addPreloads() error {
	if !e.needsPreloads() {
		return nil
	}
	if err := e.write(); err != nil {
		return err
	}
	return e.verify()
}

// splicePreloads has each newly referenced object created before its user is
// loaded. A cooked game does not work that out for itself.
func (l *layout) splicePreloads() {
	const createBeforeSerialize = 1
	at := &l.summary.Preloads
	if !l.needsPreloads() {
		return
	}
	var old, rows []wire.Index
	end := l.parse("preload table", int64(at.Offset), func(a *wire.Archive) {
		wire.Elements(a, &old, a.Fit(at.Count, 4), (*wire.Archive).Index)
	})
	unclaimed := len(old) // exports that shared their runs would multiply the table
	for i := range l.exports {
		row := &l.exports[i]
		own, ok := preloadsOf(row, old)
		unclaimed -= len(own)
		if !ok || unclaimed < 0 {
			l.fail(errors.New("its preload table is damaged"))
			return
		}
		if b := l.bodies[i]; b != nil {
			needed := without(b.references, slices.Sorted(slices.Values(append(slices.Clip(own), wire.Index(i+1)))))
			own = slices.Insert(slices.Clone(own), int(row.Preloads[0]), needed...)
			row.Preloads[createBeforeSerialize] += int32(len(needed))
		}
		if len(own) > 0 {
			row.FirstPreload, rows = int32(len(rows)), append(rows, own...)
		}
	}
	l.replace(at, end, len(rows), l.encode(func(a *wire.Archive) { wire.Elements(a, &rows, len(rows), (*wire.Archive).Index) }))
}

func (e *editor) needsPreloads() bool {
	if at := e.base.Summary.Preloads; at.Count < 0 || at.Offset == 0 || e.ctx.Editor() {
		return false
	}
	for _, b := range e.bodies {
		if len(b.references) > 0 {
			return true
		}
	}
	return false
}

func preloadsOf(row *table.Export, all []wire.Index) (own []wire.Index, ok bool) {
	var count int64
	for _, n := range row.Preloads {
		if n < 0 {
			return nil, false
		}
		count += int64(n)
	}
	if count == 0 {
		return nil, true
	}
	if row.FirstPreload < 0 || count > int64(len(all))-int64(row.FirstPreload) {
		return nil, false
	}
	return all[row.FirstPreload:][:count], true
}

// dependenciesOffset returns where an editor package's registry data says which dependencies the game needs, or zero.
func (l *layout) dependenciesOffset() (offset int64) {
	s := &l.base.Summary
	if !l.ctx.Has(wire.RegistryDependencies) || !l.ctx.Editor() || s.RegistryOffset <= 0 {
		return 0
	}
	l.parse("asset registry data", int64(s.RegistryOffset), func(a *wire.Archive) {
		a.I64(&offset)
		if offset > int64(s.HeaderSize) || offset > 0 && offset < a.Offset() {
			a.Failf("offset %d is outside it", offset)
		}
	})
	return max(offset, 0)
}

// spliceRegistry marks new imports and soft packages as needed in game. The editor wants a bit for each.
func (l *layout) spliceRegistry() {
	old, now := &l.base.Summary, &l.summary
	start := l.dependenciesOffset()
	if start == 0 || now.Imports.Count == old.Imports.Count && now.SoftPackages.Count == old.SoftPackages.Count {
		return
	}
	var imports, soft bitArray
	both := func(a *wire.Archive) {
		imports.serialize(a)
		soft.serialize(a)
	}
	end := l.parse("asset registry data", start, both)
	if l.err != nil || imports.count != old.Imports.Count || soft.count != old.SoftPackages.Count {
		l.fail(errors.New("its asset registry data does not have a bit for each import and soft package"))
		return
	}
	imports.fill(now.Imports.Count)
	soft.fill(now.SoftPackages.Count)
	l.splices = append(l.splices, splice{start: start, end: end, data: l.encode(both)})
}

type bitArray struct {
	count int32
	words []uint32
}

func (b *bitArray) serialize(a *wire.Archive) {
	a.I32(&b.count)
	wire.Elements(a, &b.words, a.Fit(int32((uint32(b.count)+31)/32), 4), (*wire.Archive).U32)
}

// fill sets bits until there are n.
func (b *bitArray) fill(n int32) {
	for ; b.count >= 0 && b.count < n; b.count++ {
		if int(b.count/32) >= len(b.words) {
			b.words = append(b.words, 0)
		}
		b.words[b.count/32] |= 1 << (b.count % 32)
	}
}

// patchSections corrects the offsets in the parts of the header that keep their size.
func (l *layout) patchSections() {
	old, now := &l.base.Summary, &l.summary
	if offset := l.dependenciesOffset(); offset > 0 {
		l.patchNumber(int64(now.RegistryOffset), l.moved(offset), 8)
	}
	if old.ThumbnailsOffset > 0 && old.ThumbnailsOffset != now.ThumbnailsOffset {
		var rows []table.Thumbnail
		all := func(a *wire.Archive) { table.Rows(a, &rows, int32(a.Count(len(rows), 12))) }
		l.parse("thumbnail table", int64(old.ThumbnailsOffset), all)
		for i := range rows {
			rows[i].Offset = int32(l.moved(int64(rows[i].Offset)))
		}
		l.patch(int64(now.ThumbnailsOffset), l.encode(all))
	}
	if old.DataResourcesOffset > 0 {
		var resources table.DataResources
		l.parse("data resource table", int64(old.DataResourcesOffset), resources.Serialize)
		for i := range resources.Rows {
			l.moveResource(&resources.Rows[i], i)
		}
		l.patch(int64(now.DataResourcesOffset), l.encode(resources.Serialize))
	}
}

// moveResource follows the payload of the data resource with the given number.
func (l *layout) moveResource(r *table.DataResource, number int) {
	bulkShift := l.summary.BulkOffset - l.base.Summary.BulkOffset
	switch r.BulkFlags & (bulk.AtEndOfFile | bulk.InSeparateFile | bulk.NoOffsetFixUp) {
	case 0, bulk.NoOffsetFixUp:
		l.moveInlineResource(r, number)
	case bulk.AtEndOfFile | bulk.NoOffsetFixUp:
		r.Offset += bulkShift
	case bulk.AtEndOfFile | bulk.InSeparateFile:
		r.Offset -= bulkShift
		if r.BulkFlags&bulk.HasDuplicate != 0 {
			r.DuplicateOffset -= bulkShift
		}
	}
}

// moveInlineResource follows a payload inside an export, where the resource's
// number precedes it. That tells what this cooker counted the offset from.
func (l *layout) moveInlineResource(r *table.DataResource, number int) {
	if r.Offset < 0 || r.Outer <= 0 {
		return
	}
	was, now := &l.base.Exports[r.Outer-1], &l.exports[r.Outer-1]
	origins := [...][2]int64{{was.Offset, now.Offset}, {int64(l.base.Summary.HeaderSize), int64(l.summary.HeaderSize)}, {0, 0}}
	for _, origin := range origins {
		at := origin[0] + r.Offset
		if inside := at - was.Offset; inside >= 4 && inside <= was.Size && cursor.Uint(l.old[at-4:at], l.ctx.BigEndian) == uint64(number) {
			r.Offset = at + now.Offset + now.Size - was.Offset - was.Size - origin[1]
			return
		}
	}
	if r.StoredSize > 0 && (now.Offset != was.Offset || now.Size != was.Size) {
		l.fail(fmt.Errorf("the payload of data resource %d would have to move, and is not where the table says", number))
	}
}
