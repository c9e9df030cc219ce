package bundle

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// fsFile is an entry under a name that [fs.ValidPath] accepts.
type fsFile struct {
	key   string
	entry *Entry
}

// A key has a NUL for each slash, so that a folder's files sort right behind its name.
const keySeparator = "\x00"

func fsKey(name string) string { return strings.ReplaceAll(name, "/", keySeparator) }

func (b *Bundle) sortFiles() []fsFile {
	separators := strings.NewReplacer(`\`, "/", keySeparator, "_")
	var files []fsFile
	for _, e := range b.entries {
		if name := path.Clean("/" + separators.Replace(strings.ToValidUTF8(e.name, "_")))[1:]; name != "" {
			files = append(files, fsFile{fsKey(name), e})
		}
	}
	slices.SortStableFunc(files, func(a, b fsFile) int { return strings.Compare(a.key, b.key) })
	kept := files[:0]
	for _, f := range files {
		if len(kept) == 0 || !strings.HasPrefix(f.key+keySeparator, kept[len(kept)-1].key+keySeparator) {
			kept = append(kept, f)
		}
	}
	return kept
}

// Open implements [fs.FS]. Names that are not valid paths are cleaned, and of
// two entries that then clash only one shows; [Bundle.Entries] has them all. A
// file is also an [io.ReaderAt] and an [io.Seeker], and its Sys is the [*Entry].
func (b *Bundle) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) || strings.Contains(name, keySeparator) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	files, key := b.sorted(), fsKey(name)
	if name == "." {
		return &openFolder{fileInfo{name: name}, children(files, "")}, nil
	}
	at, found := slices.BinarySearchFunc(files, key, func(f fsFile, key string) int { return strings.Compare(f.key, key) })
	if found {
		e := files[at].entry
		return &openFile{io.NewSectionReader(e, 0, e.Size()), fileInfo{path.Base(name), e}}, nil
	}
	if inside := children(files[at:], key+keySeparator); len(inside) > 0 {
		return &openFolder{fileInfo{name: path.Base(name)}, inside}, nil
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// children lists a folder, given the files from its first one on.
func children(files []fsFile, prefix string) (list []fs.DirEntry) {
	for _, f := range files {
		rest, inside := strings.CutPrefix(f.key, prefix)
		if !inside {
			break
		}
		name, _, isFolder := strings.Cut(rest, keySeparator)
		if !isFolder {
			list = append(list, fs.FileInfoToDirEntry(fileInfo{name, f.entry}))
		} else if len(list) == 0 || list[len(list)-1].Name() != name {
			list = append(list, fs.FileInfoToDirEntry(fileInfo{name: name}))
		}
	}
	return list
}

type fileInfo struct {
	name  string
	entry *Entry // nil for a folder
}

func (i fileInfo) Name() string       { return i.name }
func (i fileInfo) IsDir() bool        { return i.entry == nil }
func (i fileInfo) ModTime() time.Time { return time.Time{} }

func (i fileInfo) Sys() any {
	if i.IsDir() {
		return nil
	}
	return i.entry
}

func (i fileInfo) Size() int64 {
	if i.IsDir() {
		return 0
	}
	return i.entry.Size()
}

func (i fileInfo) Mode() fs.FileMode {
	if i.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

type openFile struct {
	*io.SectionReader
	info fileInfo
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *openFile) Close() error               { return nil }

type openFolder struct {
	info   fileInfo
	unread []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *openFolder) Close() error               { return nil }

func (f *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.info.name, Err: fs.ErrInvalid}
}

func (f *openFolder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.unread) {
		n = len(f.unread)
	}
	list := f.unread[:n:n]
	f.unread = f.unread[n:]
	return list, nil
}
