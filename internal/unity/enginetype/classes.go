package enginetype

import (
	"slices"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Class returns the tree of a class, or nil if it is not one of the few known
// here. Only the head of a MonoBehaviour is known for the editor.
func (e Engine) Class(id int32) *Node {
	switch {
	case id == classid.MonoBehaviour:
		return e.Script()
	case e.Editor:
		return nil
	case id == classid.GameObject:
		return e.gameObject()
	case id == classid.MonoScript:
		return e.monoScript()
	}
	return nil
}

// Script returns the tree of a script with the given fields of its own.
func (e Engine) Script(fields ...*Node) *Node {
	return Struct("MonoBehaviour", "Base", slices.Concat(
		when(e.Editor, e.editorHead()...),
		[]*Node{e.Pointer("GameObject", "m_GameObject"), Aligned(byteOf("m_Enabled"))},
		when(e.Editor, unsigned("m_EditorHideFlags")),
		[]*Node{e.Pointer("MonoScript", "m_Script"), String("m_Name")},
		when(e.Editor && e.Version.Since(4, 2), String("m_EditorClassIdentifier")),
		fields,
	)...)
}

// editorHead returns the fields that start every object in the editor.
func (e Engine) editorHead() []*Node {
	source := "m_PrefabParentObject"
	if e.Version.Since(2018, 2) {
		source = "m_CorrespondingSourceObject"
	}
	head := []*Node{unsigned("m_ObjectHideFlags"), e.Pointer("EditorExtension", source)}
	if !e.Version.Since(2018, 3) {
		return append(head, e.Pointer("Prefab", "m_PrefabInternal"))
	}
	return append(head, e.Pointer("PrefabInstance", "m_PrefabInstance"), e.Pointer("Prefab", "m_PrefabAsset"))
}

// step is a value that holds from a release on.
type step struct {
	major, minor uint16
	value        int32
}

// latest returns the value of the last step that the engine has reached.
func (e Engine) latest(first int32, steps ...step) int32 {
	for _, s := range steps {
		if e.Version.Since(s.major, s.minor) {
			first = s.value
		}
	}
	return first
}

func (e Engine) gameObject() *Node {
	component := Struct("pair", "", integer("first"), e.Pointer("Component", "second"))
	if e.Version.Since(5, 5) {
		component = Struct("ComponentPair", "", e.Pointer("Component", "component"))
	}
	return versioned(e.latest(4, step{5, 5, 5}, step{2018, 2, 6}), Struct("GameObject", "Base",
		e.Vector("m_Component", component), unsigned("m_Layer"), String("m_Name"),
		Leaf("UInt16", "m_Tag", 2), boolean("m_IsActive")))
}

func (e Engine) monoScript() *Node {
	hash := unsigned("m_PropertiesHash")
	if e.Version.Since(5, 0) {
		hash = hash128("m_PropertiesHash")
	}
	return versioned(e.latest(4, step{2018, 2, 5}, step{2022, 2, 7}), Struct("MonoScript", "Base", slices.Concat(
		[]*Node{String("m_Name"), integer("m_ExecutionOrder"), hash},
		each(String, "m_ClassName,m_Namespace,m_AssemblyName"),
		when(!e.Version.Since(2018, 2), boolean("m_IsEditorScript")),
	)...))
}

// HashTables returns how a player's MonoManager starts from 2020.2 on: with the
// layout hashes of its scripts and of its engine classes.
func HashTables() *Node {
	table := func(name string, key *Node) *Node {
		return List("map", name, Struct("pair", "", key, hash128("second")))
	}
	return Struct("MonoManager", "Base",
		table("m_ScriptHashes", hash128("first")), table("m_RuntimeClassHashes", Leaf("Type*", "first", 4)))
}

// Reference returns a [SerializeReference] field or element. Version 1 of the
// registry numbers its entries, and version 2 gives them 64-bit IDs.
func Reference(typeName, name string, registryVersion int) *Node {
	id := integer("id")
	if registryVersion >= 2 {
		id = Leaf("SInt64", "rid", 8)
	}
	n := Struct(typeName, name, id)
	n.TypeFlags = typetree.IsManagedReference
	return n
}

// Registry returns the field that holds a script's managed references.
func (e Engine) Registry(version int) *Node {
	entry := Struct("ReferencedObject", "00000000", append(
		when(version >= 2, Leaf("SInt64", "rid", 8)),
		Struct("ReferencedManagedType", "type", each(String, "class,ns,asm")...),
		Struct("ReferencedObjectData", "data"))...)
	if version >= 2 {
		entry = e.Vector("RefIds", entry)
	}
	n := Struct("ManagedReferencesRegistry", "references", integer("version"), entry)
	n.TypeFlags = typetree.IsManagedReferenceRegistry
	return n
}
