package format26

import (
	"bytes"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Keeper returns a file with one script, whose first field follows a registry of
// version 3. The registry's bytes are made up, as their layout is not public.
func Keeper(o Options) []byte {
	engine := enginetype.Engine{Version: unityver.Parse("6000.7.0b2")}
	script := engine.Script(
		engine.Pointer("$Light", "lamp"), enginetype.Reference("managedReference", "duty", 3),
		enginetype.Leaf("int", "shifts", 4), engine.Registry(2))

	var data cursor.Writer
	data.Zeros(12) // m_GameObject
	data.U32(1)    // m_Enabled
	data.Zeros(12) // m_Script
	data.I32(6)
	data.Bytes([]byte("Keeper\x00\x00"))
	data.I32(3) // the registry's version, length and bytes
	data.I32(8)
	data.Bytes([]byte("registry"))
	data.I32(0) // lamp
	data.I64(1)
	data.I64(7001) // duty
	data.I32(12)   // shifts

	w := must(serialized.NewWriter(serialized.Header{Format: 23, Platform: 19, TypeTrees: true}))
	duty := serialized.NewType(classid.MonoBehaviour, enginetype.Struct("Watch", "Base", enginetype.Leaf("float", "hours", 4)))
	duty.Managed = typetree.ManagedType{Class: "Watch", Assembly: "Coast"}
	var out bytes.Buffer
	must(0, w.AddRefType(duty))
	must(0, w.Add(1, serialized.NewType(classid.MonoBehaviour, script), data.Data))
	must(w.WriteTo(&out))
	return Convert(must(serialized.NewFile(bytes.NewReader(out.Bytes()), int64(out.Len()))), o)
}
