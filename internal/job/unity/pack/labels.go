package pack

import (
	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/job/unity/label"
	"github.com/assetlens/assetlens/pkg/assets"
)

// relabelling is a record's script or gameObject that is not the base's. Those
// keys only describe, so some record must also edit what they are taken from.
type relabelling struct {
	at      jsonedit.Value
	object  *assets.Object
	pointer string // the field that leads to the object that the label names
}

// noteRelabelling reports whether it kept a part of the record.
func (e *editor) noteRelabelling(record jsonedit.Value, o *assets.Object) bool {
	before := len(e.relabellings)
	differs := func(value jsonedit.Value, was string) bool {
		return was != "" && !isLabel(value, was)
	}
	if value := record.Get("gameObject"); value.Exists() && differs(value, label.GameObject(o)) {
		e.relabellings = append(e.relabellings, relabelling{value, o, "m_GameObject"})
	}
	if value := record.Get("script"); value.Exists() {
		if script := label.Script(o); script.Class != "" && differs(value, label.Qualified(script)) {
			e.relabellings = append(e.relabellings, relabelling{value, o, "m_Script"})
		}
	}
	return len(e.relabellings) > before
}

// checkRelabellings refuses a changed label unless its pointer or that pointer's target changed too.
func (e *editor) checkRelabellings() error {
	for _, r := range e.relabellings {
		was, _ := r.object.Field(r.pointer).Pointer() // a pointer that cannot be read cannot be edited either
		if edited, ok := e.editedValues[r.object]; ok {
			if now, _ := edited.Field(r.pointer).Pointer(); now != was {
				continue
			}
		}
		target, _ := r.object.File.Resolve(was)
		if r.pointer == "m_GameObject" {
			target, _ = r.object.GameObject()
		}
		if _, edited := e.editedValues[target]; !edited {
			return r.at.Errorf("this is only a label, and the base has another: change data.%s or the object that it points at, or leave this key out", r.pointer)
		}
	}
	return nil
}
