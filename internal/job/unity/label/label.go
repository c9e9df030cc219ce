// Package label says what an object is, in the same words for every job: its
// script, its GameObject and its streamed size. What cannot be read is left
// empty, since the job reports the damage when it reads the object itself.
package label

import (
	"cmp"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Script returns the class of a script's object, or the zero value.
func Script(o *assets.Object) typetree.ManagedType {
	if o.Class != classid.MonoBehaviour {
		return typetree.ManagedType{}
	}
	script, _ := o.Script()
	return script
}

// FullName returns a class as C# names it: Namespace.Class.
func FullName(script typetree.ManagedType) string {
	if script.Namespace == "" {
		return script.Class
	}
	return script.Namespace + "." + script.Class
}

// Qualified returns a class as JSON has it: Assembly:Namespace.Class. Unity 2 names no assembly.
func Qualified(script typetree.ManagedType) string {
	if script.Assembly == "" {
		return FullName(script)
	}
	return script.String()
}

// GameObject returns the name of the GameObject that a component is attached to.
func GameObject(o *assets.Object) string {
	if owner, _ := o.GameObject(); owner != nil && owner != o {
		return owner.Name()
	}
	return ""
}

// gameObjectIn is [GameObject], without reading the object again if data has its value.
func gameObjectIn(o *assets.Object, data typetree.Value) string {
	layout := data.Layout()
	if layout == nil {
		return GameObject(o)
	}
	if layout.Node.Child("m_GameObject") == nil {
		return ""
	}
	if owner, _ := o.FollowValue(data.Field("m_GameObject")); owner != nil && owner.Class == classid.GameObject {
		return owner.Name()
	}
	return ""
}

// Streamed returns the bytes that an object keeps in .resS and .resource files.
func Streamed(o *assets.Object) (size int64) {
	streams, _ := o.Streams()
	for _, stream := range streams {
		size += stream.Size
	}
	return size
}

// Short names an object, as in Texture2D "wood" #12. A component goes by its GameObject's name.
func Short(o *assets.Object) string {
	return textfmt.Label(o.TypeName(), cmp.Or(o.Name(), GameObject(o)), o.ID)
}

// Long is [Short] with the script, as in MonoBehaviour "Gate" #2, script Game.Turret.
func Long(o *assets.Object) string { return WithScript(o, Script(o)) }

// WithScript is [Long] for a caller that has found the script.
func WithScript(o *assets.Object, script typetree.ManagedType) string {
	if script.Class != "" {
		return Short(o) + ", script " + textfmt.Safe(FullName(script))
	}
	return Short(o)
}

// WriteJSON writes the keys that say which object a record is about.
func WriteJSON(e *textfmt.Encoder, o *assets.Object) {
	e.PlainKey("input").String(o.File.Input).PlainKey("file").String(o.File.Name)
	WriteJSONAfterFile(e, o, typetree.Value{})
}

// WriteJSONAfterFile is [WriteJSON] for a caller that has written input and file.
// data is the object's value if the caller has it, and otherwise zero.
func WriteJSONAfterFile(e *textfmt.Encoder, o *assets.Object, data typetree.Value) {
	e.PlainKey("id").Int(o.ID).PlainKey("class").Int(int64(o.Class))
	e.PlainKey("type").String(o.TypeName()).PlainKey("name").String(o.Name())
	if script := Script(o); script.Class != "" {
		e.PlainKey("script").String(Qualified(script))
	}
	if owner := gameObjectIn(o, data); owner != "" {
		e.PlainKey("gameObject").String(owner)
	}
}
