package check

import (
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unity/classid"
)

// record is one line of JSON. What does not apply to its kind is left out.
type record struct {
	Kind   string `json:"kind"`
	Class  int32  `json:"class,omitempty"`
	Type   string `json:"type,omitempty"`
	Script string `json:"script,omitempty"`
	*changeRecord
	*objectRecord
	*sizeRecord
	Severity string         `json:"severity"`
	Message  string         `json:"message"`
	Effect   string         `json:"effect,omitempty"`
	Remedy   string         `json:"remedy,omitempty"`
	Field    *string        `json:"field,omitempty"`
	Files    []string       `json:"files,omitempty"`
	Count    int            `json:"count,omitempty"`
	Objects  []objectRecord `json:"objects,omitempty"`
}

type changeRecord struct {
	Change string `json:"change"`
	Old    string `json:"old,omitempty"`
	New    string `json:"new,omitempty"`
}

type objectRecord struct {
	Input    string `json:"input"`
	File     string `json:"file"`
	ID       int64  `json:"id"`
	Owner    string `json:"gameObject"`
	Expected int64  `json:"expected"`
}

type sizeRecord struct {
	Read    *int64 `json:"read"` // null if the player would run off the end
	StopsAt string `json:"stopsAt,omitempty"`
}

// WriteJSON writes one record a line: one for each changed field, for each
// misread object, and for each problem that has neither.
func (r *Report) WriteJSON(w io.Writer, all bool) error {
	for _, p := range r.Shown(all) {
		for _, line := range p.records() {
			if err := textfmt.WriteRecord(w, line); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Problem) records() []record {
	base := record{Kind: p.Kind.String(), Class: p.Class, Severity: p.Severity.String(), Message: p.Cause}
	if p.Class != 0 {
		base.Type = classid.Name(p.Class)
	}
	if p.Script.Assembly != "" {
		base.Script = p.Script.String()
	}
	whole := base
	whole.Effect, whole.Remedy, whole.Files, whole.Count = p.Effect, p.Remedy, p.Files, p.Count
	var records, misread []record
	for _, c := range p.Changes {
		records = append(records, whole.withChange(p.Subject, c))
	}
	for _, v := range p.Objects {
		object := objectRecord{v.Input, v.File, v.ID, v.Owner, v.Expected}
		if v.Misread {
			misread = append(misread, base.withMisread(p.Subject, v, object))
		} else {
			whole.Objects = append(whole.Objects, object)
		}
	}
	if len(records)+len(misread) == 0 {
		return []record{whole}
	}
	return append(records, misread...)
}

func (r record) withChange(subject Subject, c Change) record {
	r.Severity, r.Message, r.Field = c.Severity.String(), subject.String()+": "+c.Message, &c.Path
	r.changeRecord = &changeRecord{Change: string(c.Change)}
	if c.Old != nil {
		r.Old = typeName(c.Old)
	}
	if c.New != nil {
		r.New = typeName(c.New)
	}
	return r
}

func (r record) withMisread(subject Subject, v Object, object objectRecord) record {
	r.Kind, r.objectRecord, r.sizeRecord = Size.String(), &object, &sizeRecord{StopsAt: v.StopsAt}
	r.Message = fmt.Sprintf("%s: the player reads past the end of the %d stored bytes", subject, v.Expected)
	if v.Read >= 0 {
		r.Read = &v.Read
		r.Message = fmt.Sprintf("%s: the player reads %d bytes, and %d are stored", subject, v.Read, v.Expected)
	}
	if v.Field != "" {
		r.Field = &v.Field
	}
	return r
}
