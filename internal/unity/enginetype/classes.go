package enginetype

import (
	"iter"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/unityver"
)

// The releases that the descriptions have been compared with. A later one is
// read with them too, as far as its stored hashes agree.
const (
	Oldest  = "5.0"
	Checked = "6000.5"
)

// description is a class, and the versions for which we know it.
type description struct {
	id       int32
	versions gate
	build    func(Engine) *Node
}

const always gate = "0.0"

func descriptions() []description {
	return []description{
		{classid.GameObject, always, Engine.gameObject},
		{classid.Transform, always, Engine.transform},
		{classid.Material, unity5, Engine.material},
		{classid.Texture2D, unity5, Engine.texture2D},
		{classid.MeshFilter, always, Engine.meshFilter},
		{classid.Mesh, unity5, Engine.mesh},
		{classid.TextAsset, always, Engine.textAsset},
		{classid.AudioClip, unity5, Engine.audioClip},
		{classid.Cubemap, unity5, Engine.cubemap},
		{classid.MonoScript, always, Engine.monoScript},
		{classid.Font, unity5, Engine.font},
		{classid.BuildSettings, unity5, Engine.buildSettings},
		{classid.AssetBundle, unity5, Engine.assetBundle},
		{classid.ResourceManager, always, Engine.resourceManager},
		{classid.PreloadData, always, Engine.preloadData},
		{classid.Sprite, unity5, Engine.sprite},
		{classid.RectTransform, always, Engine.rectTransform},
		{classid.VideoClip, videoClips, Engine.videoClip},
		{classid.SpriteAtlas, spriteAtlases, Engine.spriteAtlas},
	}
}

// Classes returns the IDs of the classes that are described in full.
func Classes() []int32 {
	var ids []int32
	for _, d := range descriptions() {
		ids = append(ids, d.id)
	}
	return ids
}

// Class returns the tree of a class, or nil if it is not described here. For
// the editor, only the head of a MonoBehaviour is.
func (e Engine) Class(id int32) *Node {
	if id == classid.MonoBehaviour {
		return e.Script()
	}
	for _, d := range descriptions() {
		if d.id == id && !e.Editor && e.has(d.versions) {
			return d.build(e)
		}
	}
	return nil
}

// Revisions yields every layout that a class has had in players, oldest first,
// and then those of the other editions. The same one may come twice.
func Revisions(id int32) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, edition := range []edition{global, china, tuanjie} {
			for version := unityver.At(1, 0, 0); version != 0; {
				var next unityver.Version
				tree := Engine{Version: version, edition: edition, nextChange: &next}.Class(id)
				if tree != nil && !yield(tree) {
					return
				}
				version = next
			}
		}
	}
}

func (e Engine) gameObject() *Node {
	component := either(e, componentPairs,
		pair("", integer(""), e.Pointer("Component", "")),
		Struct("ComponentPair", "", e.Pointer("Component", "component")))
	firstVersion := int32(4)
	if e.edition == tuanjie {
		firstVersion++
	}
	return e.revised(class("GameObject",
		e.Vector("m_Component", component),
		unsigned("m_Layer"), when(e.edition == tuanjie, boolean("m_HasEditorInfo"), align()),
		String("m_Name"), ushort("m_Tag"), boolean("m_IsActive"),
	), firstVersion, componentPairs, gameObjectV6)
}

func (e Engine) transform() *Node { return e.transformWith("Transform") }

func (e Engine) rectTransform() *Node {
	return e.transformWith("RectTransform", each(vector2, "m_AnchorMin,m_AnchorMax,m_AnchoredPosition,m_SizeDelta,m_Pivot"))
}

func (e Engine) transformWith(name string, fields ...*Node) *Node {
	return e.revised(class(name,
		e.Pointer("GameObject", "m_GameObject"),
		quaternion("m_LocalRotation"), each(vector3, "m_LocalPosition,m_LocalScale"), e.with(paddedScale, align()),
		e.pointers("Transform", "m_Children"), e.Pointer("Transform", "m_Father"),
		group(fields...),
	), 1, transformV2)
}

func (e Engine) meshFilter() *Node {
	return class("MeshFilter", e.Pointer("GameObject", "m_GameObject"), e.Pointer("Mesh", "m_Mesh"))
}
