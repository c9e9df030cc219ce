package assets

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unity/classid"
)

// editorPlatform is the BuildTarget of the editor's own files, whose objects
// have other fields ahead of their name.
const editorPlatform = -2

// leadingName reads the name of an object without a type tree, if its class
// starts with one. For a class newer than our list, the bytes must look like one.
func (o *Object) leadingName() string {
	named := classid.IsNamed(o.Class)
	if o.File.Platform == editorPlatform || !named && classid.IsKnown(o.Class) {
		return ""
	}
	data, err := o.Open()
	if err != nil {
		return ""
	}
	c := cursor.Load(data, o.Size, 0, min(o.Size, 4+limits.NameLength), "name")
	c.BigEndian = o.File.BigEndian
	name := string(c.Bytes(c.Count(1)))
	if !named && (!utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl)) {
		return ""
	}
	return name
}
