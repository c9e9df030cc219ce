package gamegen

import (
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Object is the data of a class. Each has only those of Unity's fields that
// indexing and comparing care about.
type Object interface{ class() int32 }

// Pointer is a field that refers to an object of any class.
type Pointer = typetree.PPtr[any]

// Texture is the class that a material's pointers name.
type Texture struct{}

// GameObject is a node of a scene or prefab.
type GameObject struct {
	Components []Pointer `asset:"m_Component"`
	Name       string    `asset:"m_Name"`
}

// Vector3f is a position.
type Vector3f struct {
	X float32 `asset:"x"`
	Y float32 `asset:"y"`
	Z float32 `asset:"z"`
}

// Transform places a GameObject.
type Transform struct {
	GameObject Pointer   `asset:"m_GameObject"`
	Position   Vector3f  `asset:"m_LocalPosition"`
	Children   []Pointer `asset:"m_Children"`
	Father     Pointer   `asset:"m_Father"`
}

// MeshRenderer draws a mesh.
type MeshRenderer struct {
	GameObject Pointer   `asset:"m_GameObject"`
	Materials  []Pointer `asset:"m_Materials"`
}

// MeshFilter picks a mesh.
type MeshFilter struct {
	GameObject Pointer `asset:"m_GameObject"`
	Mesh       Pointer `asset:"m_Mesh"`
}

// Material is a shader with its inputs.
type Material struct {
	Name     string                                          `asset:"m_Name"`
	Shader   Pointer                                         `asset:"m_Shader"`
	Textures []typetree.Pair[string, typetree.PPtr[Texture]] `asset:"m_TexEnvs"`
	Floats   map[string]float32                              `asset:"m_Floats"`
}

// StreamingInfo locates a texture's pixels.
type StreamingInfo struct {
	Offset uint64 `asset:"offset"`
	Size   uint32 `asset:"size"`
	Path   string `asset:"path"`
}

// Texture2D is an image.
type Texture2D struct {
	Name     string        `asset:"m_Name"`
	Width    int32         `asset:"m_Width"`
	Height   int32         `asset:"m_Height"`
	Format   int32         `asset:"m_TextureFormat"`
	Mips     int32         `asset:"m_MipCount"`
	Readable bool          `asset:"m_IsReadable,align"`
	Stream   StreamingInfo `asset:"m_StreamData"`
}

// SubMesh is a range of a mesh's indices.
type SubMesh struct {
	Indices uint32 `asset:"indexCount"`
}

// ChannelInfo describes one attribute of a vertex.
type ChannelInfo struct {
	Stream    uint8 `asset:"stream,noalign"`
	Offset    uint8 `asset:"offset,noalign"`
	Format    uint8 `asset:"format,noalign"`
	Dimension uint8 `asset:"dimension,noalign"`
}

// VertexData holds a mesh's vertices.
type VertexData struct {
	Count    uint32        `asset:"m_VertexCount"`
	Channels []ChannelInfo `asset:"m_Channels"`
	Data     []byte        `asset:"m_DataSize"`
}

// Mesh is a shape.
type Mesh struct {
	Name        string     `asset:"m_Name"`
	SubMeshes   []SubMesh  `asset:"m_SubMeshes"`
	Compression uint8      `asset:"m_MeshCompression,align"`
	Vertices    VertexData `asset:"m_VertexData"`
}

// StreamedResource locates a sound's samples.
type StreamedResource struct {
	Source string `asset:"m_Source"`
	Offset uint64 `asset:"m_Offset"`
	Size   uint64 `asset:"m_Size"`
}

// AudioClip is a sound.
type AudioClip struct {
	Name      string           `asset:"m_Name"`
	LoadType  int32            `asset:"m_LoadType"`
	Channels  int32            `asset:"m_Channels"`
	Frequency int32            `asset:"m_Frequency"`
	Bits      int32            `asset:"m_BitsPerSample"`
	Resource  StreamedResource `asset:"m_Resource"`
	Format    int32            `asset:"m_CompressionFormat"`
}

// AnimationClip is a motion.
type AnimationClip struct {
	Name   string    `asset:"m_Name"`
	Legacy bool      `asset:"m_Legacy,align"`
	Curve  []float32 `asset:"m_Curve"`
	Events []string  `asset:"m_Events"`
}

// Variant is one compiled program of a shader.
type Variant struct {
	Blob     uint32   `asset:"m_BlobIndex"`
	Keywords []uint16 `asset:"m_KeywordIndices"`
}

// Program lists the variants of one stage.
type Program struct {
	Variants []Variant `asset:"m_SubPrograms"`
}

// Pass is one drawing of a subshader.
type Pass struct {
	Vertex Program `asset:"progVertex"`
}

// SubShader is a shader for one kind of hardware.
type SubShader struct {
	Passes []Pass `asset:"m_Passes"`
}

// SerializedShader is the parsed form of a shader.
type SerializedShader struct {
	SubShaders []SubShader `asset:"m_SubShaders"`
	Keywords   []string    `asset:"m_KeywordNames"`
	Name       string      `asset:"m_Name"`
}

// Shader is a set of GPU programs.
type Shader struct {
	Name    string           `asset:"m_Name"`
	Form    SerializedShader `asset:"m_ParsedForm"`
	Lengths [][]uint32       `asset:"decompressedLengths"`
	Blob    []byte           `asset:"compressedBlob"`
}

// MonoScript names a C# class.
type MonoScript struct {
	Name      string `asset:"m_Name"`
	Class     string `asset:"m_ClassName"`
	Namespace string `asset:"m_Namespace"`
	Assembly  string `asset:"m_AssemblyName"`
}

// MonoBehaviour is the data of the game's one script.
type MonoBehaviour struct {
	GameObject Pointer `asset:"m_GameObject"`
	Enabled    uint8   `asset:"m_Enabled,align"`
	Script     Pointer `asset:"m_Script"`
	Name       string  `asset:"m_Name"`
	Sound      Pointer `asset:"sound"`
	Idle       Pointer `asset:"idle"`
}

// RenderSettings makes a file a scene.
type RenderSettings struct {
	Skybox Pointer `asset:"m_SkyboxMaterial"`
}

// AssetInfo is what an asset path leads to.
type AssetInfo struct {
	Asset Pointer `asset:"asset"`
}

// AssetBundle is a bundle's table of contents.
type AssetBundle struct {
	Name      string               `asset:"m_Name"`
	Preload   []Pointer            `asset:"m_PreloadTable"`
	Container map[string]AssetInfo `asset:"m_Container"`
	Scenes    map[string]string    `asset:"m_SceneHashes"`
}

// ResourceManager lists a player's Resources folders.
type ResourceManager struct {
	Container map[string]Pointer `asset:"m_Container"`
}

// BuildSettings lists a player's scenes.
type BuildSettings struct {
	Scenes []string `asset:"scenes"`
}

func (GameObject) class() int32      { return classid.GameObject }
func (Transform) class() int32       { return classid.Transform }
func (Material) class() int32        { return 21 }
func (MeshRenderer) class() int32    { return 23 }
func (MeshFilter) class() int32      { return 33 }
func (Texture2D) class() int32       { return classid.Texture2D }
func (Mesh) class() int32            { return classid.Mesh }
func (AudioClip) class() int32       { return classid.AudioClip }
func (AnimationClip) class() int32   { return classid.AnimationClip }
func (Shader) class() int32          { return classid.Shader }
func (MonoScript) class() int32      { return classid.MonoScript }
func (MonoBehaviour) class() int32   { return classid.MonoBehaviour }
func (RenderSettings) class() int32  { return classid.RenderSettings }
func (AssetBundle) class() int32     { return classid.AssetBundle }
func (ResourceManager) class() int32 { return classid.ResourceManager }
func (BuildSettings) class() int32   { return classid.BuildSettings }
