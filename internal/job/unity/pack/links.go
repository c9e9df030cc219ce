package pack

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// A target is what a field of an object leads to. One of its parts is set.
type target struct {
	pointer typetree.Pointer
	stream  streamRange
	rid     int64 // a managed reference, in the object's own registry
}

type streamRange struct {
	path         string
	offset, size int64
}

// A link is a target, and the place in a record that gives it.
type link struct {
	target
	at jsonedit.Value
}

// objectLinks are the links of one object that are not null.
type objectLinks struct {
	all      []link
	registry map[int64]bool // the rids that the object defines
}

func linksOf(value typetree.Value, data jsonedit.Value) objectLinks {
	l := objectLinks{registry: map[int64]bool{}}
	l.gather(value, data)
	return l
}

// gather goes down the value and its JSON together.
func (l *objectLinks) gather(value typetree.Value, at jsonedit.Value) {
	switch f := value.Layout(); {
	case f == nil:
	case f.Kind == typetree.Struct:
		l.gatherStruct(value, at)
	case f.Kind == typetree.Array && (f.Elem.Kind == typetree.Struct || f.Elem.Kind == typetree.Array):
		items, i := elementsOf(at), 0
		for element := range value.All() {
			item := at
			if i < len(items) {
				item = items[i]
			}
			l.gather(element, item)
			i++
		}
	}
}

func (l *objectLinks) gatherStruct(value typetree.Value, at jsonedit.Value) {
	if t, isLink := targetOf(value); isLink {
		if t != (target{}) {
			l.all = append(l.all, link{t, at})
		}
		return
	}
	if value.Layout().Role == typetree.ManagedEntry {
		rid, _ := value.Field("rid").Int() // version 1 has none
		l.registry[rid] = true
	}
	for child := range value.All() {
		if f := child.Layout(); f != nil && !f.Kind.IsScalar() {
			l.gather(child, at.Get(f.Name))
		}
	}
}

// targetOf returns the zero target for a null link.
func targetOf(value typetree.Value) (t target, isLink bool) {
	switch f := value.Layout(); {
	case f.Node.IsPointer():
		if p, _ := value.Pointer(); !p.IsNull() {
			t.pointer = p
		}
	case f.Type == "StreamingInfo":
		t.stream = streamOf(value, "path", "offset", "size")
	case f.Type == "StreamedResource":
		t.stream = streamOf(value, "m_Source", "m_Offset", "m_Size")
	case f.Role != typetree.ManagedEntry && len(f.Fields) == 1 && f.Fields[0].Name == "rid" &&
		(f.Type == "managedReference" || f.Type == "managedRefArrayItem"):
		rid, _ := value.Field("rid").Int()
		t.rid = max(rid, 0) // -1 and -2 are null
	default:
		return t, false
	}
	return t, true
}

func streamOf(value typetree.Value, pathField, offsetField, sizeField string) (s streamRange) {
	size, _ := value.Field(sizeField).Bits()
	if size == 0 {
		return s
	}
	offset, _ := value.Field(offsetField).Bits()
	path, _ := value.Field(pathField).Text()
	return streamRange{path, int64(offset), int64(size)}
}

// fileLink is a pointer or stream that an edit brought into a file.
type fileLink struct {
	link
	file *assets.File
	// hadStream says that the object streamed from the same path before the edit.
	hadStream bool
}

// noteLinks keeps the object's new pointers and streams for [editor.checkLinks], since a
// later record may add their external. Those that the base had are not the edit's fault.
func (e *editor) noteLinks(file *assets.File, before, after objectLinks) error {
	old, oldPaths := map[target]bool{}, map[string]bool{}
	for _, l := range before.all {
		old[l.target], oldPaths[l.stream.path] = l.rid == 0 || !before.registry[l.rid], true
	}
	for _, l := range after.all {
		switch {
		case old[l.target]:
		case l.rid == 0:
			e.links = append(e.links, fileLink{l, file, oldPaths[l.stream.path]})
		case !after.registry[l.rid]:
			return l.at.Errorf("the managed reference would lead nowhere: references.RefIds has no rid %d", l.rid)
		}
	}
	return nil
}

// checkLinks refuses edits that leave a pointer or a stream leading nowhere.
func (e *editor) checkLinks() error {
	for _, l := range e.links {
		check := e.checkStream
		if !l.pointer.IsNull() {
			check = e.checkPointer
		}
		if err := check(l); err != nil {
			return l.at.Errorf("%w", err)
		}
	}
	for _, change := range e.externals {
		if err := e.checkRedirected(change); err != nil {
			return change.at.Errorf("%w", err)
		}
	}
	return nil
}

func (e *editor) checkPointer(l fileLink) error {
	p, count := l.pointer, int32(len(l.file.Tables.Externals))
	change := e.changedExternal(l.file, p.FileID)
	if change == nil && (p.FileID < 0 || p.FileID > count) {
		return fmt.Errorf("the pointer would lead nowhere: m_FileID is %d, and the file has no such external", p.FileID)
	}
	var holder *assets.File
	var err error
	if change != nil {
		holder, err = l.file.Sibling(change.Path)
	} else {
		holder, err = l.file.External(p.FileID)
	}
	if err != nil {
		e.warnUnchecked(err, "a new pointer into it is")
		return nil
	}
	if holder.Object(p.PathID) != nil {
		return nil
	}
	err = fmt.Errorf("the pointer would lead nowhere: %s holds no object %d", holder, p.PathID)
	if l.at.Get("m_PathID").MayBeRounded() {
		return adviseQuoting(err)
	}
	return err
}

func adviseQuoting(err error) error {
	return status.Advise(err, "if jq or JavaScript rounded the number, dump with --quote-large-ints")
}

func (e *editor) checkStream(l fileLink) error {
	s := l.stream
	if s.path == "" {
		return fmt.Errorf("the stream would lead nowhere: it has %d bytes and no path", s.size)
	}
	_, err := l.file.Stream(s.path, s.offset, s.size).Open()
	_, missing := errors.AsType[*assets.DanglingError](err)
	switch {
	case err == nil:
	case !missing:
		return fmt.Errorf("the stream would lead nowhere: %w", cursor.Cause(err))
	case !l.hadStream:
		return fmt.Errorf("the stream would lead nowhere: %s is neither in the base nor beside it or the output", s.path)
	default:
		e.warnUnchecked(err, "a changed stream in it is")
	}
	return nil
}

// checkRedirected follows the pointers of the objects that were not edited through an external that was.
func (e *editor) checkRedirected(change *externalChange) error {
	file := change.file
	if int(change.fileID) > len(file.Tables.Externals) || file.Tables.Externals[change.fileID-1].Path == change.Path {
		return nil
	}
	holder, err := file.Sibling(change.Path)
	if err != nil {
		e.warnUnchecked(err, "the pointers into it are")
		return nil
	}
	for o := range file.Objects() {
		for _, l := range linksOf(cmp.Or(e.editedValues[o], o.Value()), jsonedit.Value{}).all {
			if l.pointer.FileID == change.fileID && holder.Object(l.pointer.PathID) == nil && !isDangling(file, l.pointer) {
				return fmt.Errorf("a pointer of %s would lead nowhere: %s holds no object %d", o, holder, l.pointer.PathID)
			}
		}
	}
	return nil
}

// isDangling reports whether the pointer is known to lead nowhere in the base too.
func isDangling(file *assets.File, p typetree.Pointer) bool {
	holder, err := file.External(p.FileID)
	return err == nil && holder.Object(p.PathID) == nil
}

// warnUnchecked says once that a file that links lead into is not at hand.
func (e *editor) warnUnchecked(why error, what string) {
	if text := why.Error(); !e.warned[text] {
		e.warned[text] = true
		e.reporter.Warnf("%s, so %s not checked", text, what)
	}
}
