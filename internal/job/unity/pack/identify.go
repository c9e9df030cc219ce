package pack

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/suggest"
	"github.com/assetlens/assetlens/pkg/assets"
)

// file returns the file that a record is about.
func (e *editor) file(record jsonedit.Value) (*assets.File, error) {
	file, err := e.named(record.Get("file"))
	if err == nil && e.repeated[file.Name] {
		return nil, record.Errorf("the base holds several files called %q, and a record cannot say which it means", file.Name)
	}
	return file, err
}

func (e *editor) named(value jsonedit.Value) (*assets.File, error) {
	if e.only != nil && (!e.contained || !value.Exists()) {
		return e.only, e.checkOneName(value)
	}
	name, err := value.Text()
	if err != nil {
		return nil, err
	}
	if file := e.files[name]; file != nil {
		return file, nil
	}
	hint := suggest.Hint(name, slices.Sorted(maps.Keys(e.files)))
	return nil, errors.Join(value.Errorf("the base holds no file %q%s", name, hint), e.broken)
}

// checkOneName catches the dump of a whole folder being applied to one file. The
// name is not compared with the file's, which may have been renamed since.
func (e *editor) checkOneName(name jsonedit.Value) error {
	switch {
	case !name.Exists():
	case e.firstName == "":
		e.firstName = name.Literal()
	case !name.Is(e.firstName):
		return name.Errorf("an earlier record is for %q, and the base is a single file", e.firstName)
	}
	return nil
}

// object returns the object that a record is about, and allows no second record for it.
func (e *editor) object(record jsonedit.Value) (*assets.Object, error) {
	file, err := e.file(record)
	if err != nil {
		return nil, err
	}
	object, err := e.find(file, record)
	if err != nil {
		return nil, err
	}
	line := e.lineOf(object)
	if *line != 0 {
		return nil, record.Get("id").Errorf("object %d has a record on line %d already", object.ID, *line)
	}
	*line = uint32(record.Line())
	return object, nil
}

// lineOf returns where the line of an object's record is noted.
func (e *editor) lineOf(o *assets.Object) *uint32 {
	lines := e.lines[o.File]
	if lines == nil {
		lines = make([]uint32, len(o.File.Tables.Objects))
		e.lines[o.File] = lines
	}
	i, _ := o.File.Tables.Find(o.ID)
	return &lines[i]
}

func (e *editor) find(file *assets.File, record jsonedit.Value) (*assets.Object, error) {
	value := record.Get("id")
	id, err := value.Int(64)
	if value.MayBeRounded() && (file.Object(id) == nil || !record.HasExactInts()) {
		double, _ := value.Float(64)
		if candidates := e.roundingTo(file, double); len(candidates) > 0 {
			return e.choose(candidates, record)
		}
	}
	if err != nil {
		return nil, err
	}
	if object := file.Object(id); object != nil {
		return object, nil
	}
	return nil, value.Errorf("%s holds no object %d", file, id)
}

// roundingTo returns the objects whose IDs are the given double when rounded.
func (e *editor) roundingTo(file *assets.File, double float64) []*assets.Object {
	if e.byRoundedID[file] == nil {
		index := map[float64][]*assets.Object{}
		for o := range file.Objects() {
			index[float64(o.ID)] = append(index[float64(o.ID)], o)
		}
		e.byRoundedID[file] = index
	}
	return e.byRoundedID[file][double]
}

// choose picks among objects whose IDs round alike: the only one of the record's
// class, or else the next for which the record is no edit.
func (e *editor) choose(candidates []*assets.Object, record jsonedit.Value) (*assets.Object, error) {
	class, err := record.Get("class").Int(32)
	alike := slices.DeleteFunc(slices.Clone(candidates), func(o *assets.Object) bool { return err == nil && int64(o.Class) != class })
	if len(alike) == 0 {
		return candidates[0], nil // the check of its labels says what is wrong
	}
	if len(alike) == 1 {
		return alike[0], nil
	}
	for _, o := range alike {
		if *e.lineOf(o) == 0 && e.leavesUnchanged(record, o) {
			return o, nil
		}
	}
	id := record.Get("id")
	return nil, id.Errorf("%w", adviseQuoting(fmt.Errorf("%s may be a rounded %d or %d; write the one that is meant as a string",
		id, alike[0].ID, alike[1].ID)))
}

func (e *editor) leavesUnchanged(record jsonedit.Value, o *assets.Object) bool {
	change, err := e.changeOf(record, o)
	return change == nil && err == nil
}
