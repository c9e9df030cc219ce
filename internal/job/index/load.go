package index

import (
	"fmt"
	"strings"

	"github.com/assetlens/assetlens/internal/base/profile"
)

// loader turns what was scanned into rows.
type loader struct {
	*DB
	nextObject int64
	classes    map[int32]bool
	classIDs   map[string]int32 // for an engine whose classes have only names

	file      int64
	externals map[int32]int64 // the rows of the current file's FileIDs
}

func newLoader(db *DB) *loader {
	l := &loader{
		DB: db, nextObject: db.number("SELECT max(id) FROM objects") + 1,
		classes: map[int32]bool{}, classIDs: map[string]int32{}, externals: map[int32]int64{},
	}
	for row := range db.rows("SELECT id, name FROM types") {
		l.classIDs[row.ColumnText(1)] = int32(row.ColumnInt64(0))
	}
	return l
}

func (l *loader) container(in Input, c *Container, stamp int64) {
	defer profile.Begin(profile.Write).End()
	id := l.exec("INSERT INTO containers VALUES (NULL, ?, ?, ?, ?)", in.Path, c.Kind, in.Size, stamp)
	for _, problem := range c.Problems {
		l.exec("INSERT INTO problems VALUES (?, ?)", id, problem.Error())
	}
	for _, f := range c.Files {
		l.file = l.exec("INSERT INTO serialized_files VALUES (NULL, ?1, iif(?2, ?1, NULL), ?3, ?4, ?5, ?6, ?7, ?8)",
			id, c.Kind == "bundle", f.Name, f.Format, f.EngineVersion, f.Platform, f.TypeTrees, f.IsScene)
		clear(l.externals)
		l.externals[0] = l.exec("INSERT INTO externals VALUES (NULL, ?1, 0, ?2, ?3, ?1, 0)", l.file, f.Name, f.Key)
		for i, e := range f.Externals {
			l.addExternal(int32(i+1), e.Path, e.Key)
		}
		for i := range f.Objects {
			l.object(l.nextObject+int64(i), &f.Objects[i])
		}
		l.details(l.nextObject, f.Roots)
		l.nextObject += int64(len(f.Objects))
	}
}

// valueHashes adds what schema 1 lacked to the rows of an unchanged container. They keep
// their IDs, which a user's tables may refer to.
func (l *loader) valueHashes(container int64, c *Container) {
	for _, f := range c.Files {
		for i := range f.Objects {
			if o := &f.Objects[i]; o.ValueHash != 0 {
				l.exec(`UPDATE objects SET value_hash = ? WHERE object_id = ? AND serialized_file IN
					(SELECT id FROM serialized_files WHERE container = ? AND name = ?)`, int64(o.ValueHash), o.ID, container, f.Name)
			}
		}
	}
}

func (l *loader) addExternal(fileID int32, path, key string) {
	l.externals[fileID] = l.exec("INSERT INTO externals VALUES (NULL, ?, ?, ?, ?, NULL, 0)", l.file, int64(fileID), path, key)
}

// external returns the row of a FileID. One that the file does not list gets a
// row that leads nowhere, so that its pointers show as dangling.
func (l *loader) external(fileID int32) int64 {
	if _, listed := l.externals[fileID]; !listed {
		l.addExternal(fileID, fmt.Sprintf("unlisted file %d", fileID), "")
	}
	return l.externals[fileID]
}

func (l *loader) object(id int64, o *Object) {
	if l.engine.Packages {
		name := validText(o.Type)
		if l.classIDs[name] == 0 {
			l.classIDs[name] = int32(len(l.classIDs) + 1)
		}
		o.Class = l.classIDs[name]
	}
	if !l.classes[o.Class] {
		l.classes[o.Class] = true
		l.exec("INSERT OR REPLACE INTO types VALUES (?, ?)", int64(o.Class), o.Type)
	}
	owner := Unknown
	if o.Owner >= 0 {
		owner = Number(l.nextObject + int64(o.Owner))
	}
	l.exec("INSERT INTO objects VALUES (?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?, nullif(?, 0))",
		id, o.ID, l.file, int64(o.Class), o.Name, owner, o.Size+o.Streamed, o.Streamed, int64(o.Hash), o.Decoded, int64(o.ValueHash))
	for _, r := range o.References {
		l.exec("INSERT INTO pointers VALUES (?, ?, ?, ?, ?)", id, l.external(r.FileID), r.PathID, r.Field, r.Type)
	}
	l.details(id, o.Details)
}

func (l *loader) details(id int64, details Details) {
	switch d := details.(type) {
	case Texture:
		l.exec("INSERT INTO textures VALUES (?, ?, ?, coalesce(nullif(?, ''), ?), ?, ?)", id, d.Width, d.Height, d.FormatName, d.Format, d.Mips, d.Readable)
	case Mesh:
		l.exec("INSERT INTO meshes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			id, d.SubMeshes, d.BlendShapes, d.Bones, d.Indices, d.Vertices, d.Compression, d.Readable, d.VertexSize, d.Channels)
	case Audio:
		l.exec("INSERT INTO audio_clips VALUES (?, ?, ?, ?, ?, ?)", id, d.Bits, d.Frequency, d.Channels, d.LoadType, d.Format)
	case Animation:
		l.exec("INSERT INTO animation_clips VALUES (?, ?, ?)", id, d.Legacy, d.Events)
	case Shader:
		l.exec("INSERT INTO shaders VALUES (?, ?, ?, ?, ?, nullif(?, ''))",
			id, d.DecompressedSize, d.SubShaders, d.SubPrograms, d.UniquePrograms, strings.Join(d.Keywords, ",\n"))
	case Script:
		l.exec("INSERT INTO monoscripts VALUES (?, ?, ?, ?)", id, d.Class, d.Namespace, d.Assembly)
	case Roots:
		for _, root := range d {
			l.root(id, root)
		}
	}
}

func (l *loader) root(owner int64, root Root) {
	external := l.external(root.Target.FileID)
	if root.Scene != (External{}) {
		external = l.exec("INSERT INTO externals VALUES (NULL, ?, NULL, ?, ?, NULL, 0)", l.file, root.Scene.Path, root.Scene.Key)
	}
	l.exec("INSERT INTO roots VALUES (?, ?, ?, ?, ?)", owner, root.Kind, root.Name, external, root.Target.PathID)
}

// resolveExternals points every external at its file. Any of them may have
// gained, lost or changed its target since the last run.
func (db *DB) resolveExternals(b Build) {
	var files []FileRow
	byRow := map[int64]FileRow{}
	for row := range db.rows("SELECT file.id, path, name FROM serialized_files AS file JOIN containers ON containers.id = container ORDER BY file.id") {
		file := FileRow{row.ColumnInt64(0), row.ColumnText(1), row.ColumnText(2)}
		files, byRow[file.Row] = append(files, file), file
	}
	find := b.Linker(files)
	// SQLite allows changing the current row of a query, in columns that it does not go by.
	for row := range db.rows("SELECT id, serialized_file, name, iif(unchecked, -1, target) FROM externals NOT INDEXED WHERE file_id IS NOT 0") {
		if target := find(row.ColumnText(2), byRow[row.ColumnInt64(1)]); target != row.ColumnInt64(3) {
			db.exec("UPDATE externals SET target = iif(?1 > 0, ?1, NULL), unchecked = ?1 < 0 WHERE id = ?2", target, row.ColumnInt64(0))
		}
	}
}
