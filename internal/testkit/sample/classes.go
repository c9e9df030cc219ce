package sample

import "github.com/assetlens/assetlens/pkg/typetree"

// These follow the engine's classes, with only the fields that are fun to read.

type vector3 struct {
	_ struct{} `asset:"Vector3f"`
	X float32  `asset:"x"`
	Y float32  `asset:"y"`
	Z float32  `asset:"z"`
}

type colour struct {
	_ struct{} `asset:"ColorRGBA"`
	R float32  `asset:"r"`
	G float32  `asset:"g"`
	B float32  `asset:"b"`
	A float32  `asset:"a"`
}

type gameObject struct {
	_          struct{}        `asset:"GameObject"`
	Components []componentPair `asset:"m_Component"`
	Name       string          `asset:"m_Name"`
	Active     bool            `asset:"m_IsActive"`
}

type componentPair struct {
	_         struct{}           `asset:"ComponentPair"`
	Component typetree.PPtr[any] `asset:"component"`
}

type transform struct {
	_          struct{}                   `asset:"Transform"`
	GameObject typetree.PPtr[gameObject]  `asset:"m_GameObject"`
	Position   vector3                    `asset:"m_LocalPosition"`
	Children   []typetree.PPtr[transform] `asset:"m_Children"`
	Father     typetree.PPtr[transform]   `asset:"m_Father"`
}

type monoScript struct {
	_         struct{} `asset:"MonoScript"`
	Name      string   `asset:"m_Name"`
	Class     string   `asset:"m_ClassName"`
	Namespace string   `asset:"m_Namespace"`
	Assembly  string   `asset:"m_AssemblyName"`
}

type beacon struct {
	_          struct{}                  `asset:"MonoBehaviour"`
	GameObject typetree.PPtr[gameObject] `asset:"m_GameObject"`
	Enabled    uint8                     `asset:"m_Enabled,align"`
	Script     typetree.PPtr[monoScript] `asset:"m_Script"`
	Name       string                    `asset:"m_Name"`
	Beam       colour                    `asset:"beam"`
	Range      float32                   `asset:"rangeInMiles"`
	Flashes    []float32                 `asset:"flashSeconds"`
	Ships      []ship                    `asset:"shipsInSight"`
	Paint      typetree.PPtr[texture]    `asset:"paint"`
	Logbook    typetree.PPtr[textAsset]  `asset:"logbook"`
}

type ship struct {
	_        struct{} `asset:"Ship"`
	Name     string   `asset:"name"`
	Position vector3  `asset:"position"`
}

type texture struct {
	_      struct{}      `asset:"Texture2D"`
	Name   string        `asset:"m_Name"`
	Width  int32         `asset:"m_Width"`
	Height int32         `asset:"m_Height"`
	Format int32         `asset:"m_TextureFormat"`
	Pixels []byte        `asset:"image data"`
	Stream streamingInfo `asset:"m_StreamData"`
}

type streamingInfo struct {
	_      struct{} `asset:"StreamingInfo"`
	Offset uint64   `asset:"offset"`
	Size   uint32   `asset:"size"`
	Path   string   `asset:"path"`
}

type textAsset struct {
	_    struct{} `asset:"TextAsset"`
	Name string   `asset:"m_Name"`
	Text string   `asset:"m_Script"`
}

type assetBundle struct {
	_         struct{}                           `asset:"AssetBundle"`
	Name      string                             `asset:"m_Name"`
	Container []typetree.Pair[string, assetInfo] `asset:"m_Container"`
}

type assetInfo struct {
	_     struct{}           `asset:"AssetInfo"`
	Asset typetree.PPtr[any] `asset:"asset"`
}
