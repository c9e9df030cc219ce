package enginetype

import "github.com/assetlens/assetlens/pkg/typetree"

// Script returns the tree of a script with the given fields of its own. Where
// no node describes the registry, it drops that field and flags the first.
func (e Engine) Script(fields ...*Node) *Node {
	if last := len(fields) - 1; last > 0 && fields[last].TypeFlags&typetree.IsManagedReferenceRegistry != 0 && e.has(leadingRegistry) {
		fields = fields[:last]
		fields[0].TypeFlags |= typetree.FollowsRegistry
	}
	return class("MonoBehaviour",
		when(e.Editor, e.editorHead()),
		e.Pointer("GameObject", "m_GameObject"), byteOf("m_Enabled"), align(),
		when(e.Editor, unsigned("m_EditorHideFlags")),
		e.Pointer("MonoScript", "m_Script"), String("m_Name"),
		when(e.Editor && e.has(editorClassIdentifier), String("m_EditorClassIdentifier")),
		group(fields...))
}

// editorHead returns the fields that start every object in the editor.
func (e Engine) editorHead() *Node {
	return group(
		unsigned("m_ObjectHideFlags"),
		e.Pointer("EditorExtension", either(e, correspondingSource, "m_PrefabParentObject", "m_CorrespondingSourceObject")),
		e.without(nestedPrefabs, e.Pointer("Prefab", "m_PrefabInternal")),
		e.with(nestedPrefabs, e.Pointer("PrefabInstance", "m_PrefabInstance"), e.Pointer("Prefab", "m_PrefabAsset")))
}

func (e Engine) monoScript() *Node {
	return versioned(either(e, monoScriptV7, either[int32](e, monoScriptV5, 4, 5), 7), namedClass("MonoScript",
		integer("m_ExecutionOrder"),
		either(e, unity5, unsigned, hash128)("m_PropertiesHash"),
		each(String, "m_ClassName,m_Namespace,m_AssemblyName"),
		e.without(monoScriptV5, boolean("m_IsEditorScript"))))
}

// HashTables returns how a player's MonoManager starts from 2020.2 on: with the
// layout hashes of its scripts and of its engine classes.
func HashTables() *Node {
	return class("MonoManager",
		mapOf("m_ScriptHashes", hash128(""), hash128("")),
		mapOf("m_RuntimeClassHashes", classType(""), hash128("")))
}

// classType returns a class ID.
func classType(name string) *Node { return Leaf("Type*", name, 4) }

// Reference returns a [SerializeReference] field or element. Version 1 of the
// registry numbers its entries, and later ones give them 64-bit IDs.
func Reference(typeName, name string, registryVersion int) *Node {
	id := integer("id")
	if registryVersion >= 2 {
		id = long("rid")
	}
	n := Struct(typeName, name, id)
	n.TypeFlags = typetree.IsManagedReference
	return n
}

// Registry returns the field that holds a script's managed references.
func (e Engine) Registry(version int) *Node {
	entry := Struct("ReferencedObject", "00000000",
		when(version >= 2, long("rid")),
		Struct("ReferencedManagedType", "type", each(String, "class,ns,asm")),
		Struct("ReferencedObjectData", "data"))
	if version >= 2 {
		entry = e.Vector("RefIds", entry)
	}
	n := Struct("ManagedReferencesRegistry", "references", integer("version"), entry)
	n.TypeFlags = typetree.IsManagedReferenceRegistry
	return n
}
