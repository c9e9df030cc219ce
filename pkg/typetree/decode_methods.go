package typetree

import (
	"reflect"
	"slices"

	"github.com/assetlens/assetlens/internal/base/gotype"
)

func upgrades(stored *Field, t *gotype.Type) bool {
	return int(stored.Node.Version) < t.Version && has[upgrader](t.Go)
}

// onDemand binds a struct whose fields are known only while it is read: those
// that Transfer or Upgrade asks for, or the data of a managed reference.
func (b *binder) onDemand(stored *Field, at place) {
	b.clear(at)
	upgrade := upgrades(stored, at.of)
	b.call(at, func(r *reader, a address) {
		s := structReader{reader: r, stored: stored, fields: stored.Fields, of: at.of, at: a}
		s.read(upgrade)
	})
}

// structReader reads the fields of one stored struct in any order.
type structReader struct {
	*reader
	stored *Field
	fields []*Field
	starts []int64 // of the fields reached so far, then of the end
	of     *gotype.Type
	at     address

	// unconverted holds the fields that could not be converted. They are errors unless Upgrade reads them.
	unconverted map[int]*FormatError
}

func (s *structReader) read(upgrade bool) {
	s.starts = append(make([]int64, 0, len(s.fields)+2), s.offset())
	if s.stored.Role == ManagedEntry {
		if data := s.managedData(s.stored, s.starts[0]); data != nil {
			s.fields = append(slices.Clip(s.fields), data)
		}
	}
	if upgrade {
		s.unconverted = map[int]*FormatError{}
	}
	s.readCurrent()
	if upgrade {
		s.upgrade()
	}
	s.seek(len(s.fields))
}

func (s *structReader) readCurrent() {
	if s.of.Transfers {
		s.runMethod(s.at.pointer(s.of.Go).Interface().(gotype.Lister).Transfer, s.readField)
		return
	}
	for _, f := range s.of.Fields {
		if _, err := s.readField(f.Tag, s.at.add(f.Offset).value(f.Type.Go)); err != nil {
			s.refuse(s.starts[0], err)
			return
		}
	}
}

func (s *structReader) upgrade() {
	failed := s.unconverted
	s.unconverted = nil
	s.runMethod(s.at.pointer(s.of.Go).Interface().(upgrader).Upgrade, func(tag gotype.Tag, v reflect.Value) (bool, error) {
		delete(failed, findField(s.fields, tag))
		return s.readField(tag, v)
	})
	for i := 0; i < len(s.fields) && s.err == nil; i++ {
		s.err, s.refused = failed[i], failed[i] != nil
	}
}

func (s *structReader) runMethod(method func(*Transfer), visit gotype.Visitor) {
	if s.err == nil {
		s.refuse(s.starts[0], gotype.Run(method, gotype.Reading, int(s.stored.Node.Version), visit))
	}
}

func (s *structReader) readField(tag gotype.Tag, v reflect.Value) (found bool, err error) {
	i := findField(s.fields, tag)
	if i < 0 {
		return false, nil
	}
	p, err := s.program(s.fields[i], v.Type(), true)
	if err != nil {
		return false, err
	}
	s.seek(i)
	if s.err != nil {
		return false, s.err
	}
	if to := addressOf(v); to.inside(s.at, s.of.Go.Size()) {
		s.run(p.steps, to) // it has its defaults, which the struct's Reset may have changed
	} else {
		s.reader.read(p, to)
	}
	if s.err != nil {
		return false, s.failedAt(i)
	}
	if len(s.starts) == i+1 {
		s.starts = append(s.starts, s.offset())
	}
	return true, nil
}

func (s *structReader) failedAt(i int) error {
	s.within(s.fields[i].Name)
	if !s.refused || s.unconverted == nil {
		return s.err
	}
	s.unconverted[i], s.err, s.refused = s.err, nil, false
	return nil
}

// seek moves to the start of field i, or past the last field.
func (s *structReader) seek(i int) {
	for s.err == nil && len(s.starts) <= i {
		last := len(s.starts) - 1
		s.moveTo(s.starts[last])
		s.value(s.fields[last])
		s.starts = append(s.starts, s.offset())
	}
	if s.err == nil {
		s.moveTo(s.starts[i])
	}
}
