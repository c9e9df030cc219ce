package gamegen

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Game describes a build of bundles: one of shaders and scripts, one with a
// scene, and the rest with a prefab each. Names repeat from folder to folder,
// every third prefab has its own copy of one texture, and every eleventh points
// at a sound in a bundle that is missing. Equal Games give equal bytes.
type Game struct {
	Bundles int
	// Scale multiplies the sizes of textures, meshes and sounds. At 1, a
	// bundle holds about 20 KiB.
	Scale int
	// Patched gives the next build, in which one prefab in every hundred, from
	// the first on, has a larger texture and a glossier material.
	Patched bool
	// Stripped leaves out the type trees.
	Stripped bool
}

// Write writes the build into a folder.
func (g Game) Write(folder string) error {
	return parallel.Each(0, parallel.Count(g.Bundles), func(i int) error {
		var b *pack
		switch i {
		case 0:
			b = g.shared()
		case 1:
			b = g.scene()
		default:
			b = g.prefab(i - 2)
		}
		b.Add(1, b.contents)
		return WriteBundle(filepath.Join(folder, b.contents.Name+".bundle"), bundle.LZ4, b.File)
	})
}

// pack is a bundle being filled.
type pack struct {
	*File
	contents AssetBundle
	scale    int
}

func (g Game) newPack(name string) *pack {
	contents := AssetBundle{Name: name, Container: map[string]AssetInfo{}}
	return &pack{File: &File{Name: cabName(name), Stripped: g.Stripped}, contents: contents, scale: max(g.Scale, 1)}
}

func cabName(bundleName string) string {
	return fmt.Sprintf("CAB-%x", xxh3.HashString128(bundleName).Bytes())
}

// id is stable across bundles and builds, as Unity's are.
func id(asset string) int64 { return int64(xxh3.HashString(asset)) }

func (p *pack) add(asset string, o Object) Pointer {
	p.contents.Preload = append(p.contents.Preload, Local(id(asset)))
	return p.Add(id(asset), o)
}

func (p *pack) external(bundleName, asset string) Pointer {
	return p.External("archive:/"+cabName(bundleName)+"/"+cabName(bundleName), id(asset))
}

// noise returns bytes that compress about as well as textures do.
func noise(seed string, n int) []byte {
	r := rand.NewPCG(xxh3.HashString(seed), 0)
	data := make([]byte, n)
	for i := 0; i < n; i += 4 {
		data[i] = byte(r.Uint64())
	}
	return data
}

// amount returns a size between least and about ten times that, mostly small.
func (p *pack) amount(seed string, least int) int {
	return least * p.scale * 1000 / (100 + int(xxh3.HashString(seed)%900))
}

func (g Game) shared() *pack {
	p := g.newPack("shared")
	variants := []Variant{{0, nil}, {1, []uint16{0}}, {1, []uint16{0, 1}}}
	form := SerializedShader{[]SubShader{{[]Pass{{Program{variants}}}}}, []string{"FOG", "SHADOWS", "UNUSED"}, "Harbour/Lit"}
	size := 40_000 * p.scale
	shader := p.add("lit", Shader{Form: form, Lengths: [][]uint32{{uint32(3 * size)}}, Blob: noise("lit", size)})
	p.contents.Container["Assets/Shaders/Lit.shader"] = AssetInfo{shader}
	p.add("script", MonoScript{"Prop", "Prop", "Harbour", "Assembly-CSharp"})
	return p
}

func (g Game) scene() *pack {
	const path = "Assets/Scenes/Harbour.unity"
	p := g.newPack("harbour")
	p.contents.Container[path], p.contents.Scenes = AssetInfo{}, map[string]string{path: p.Name}
	p.Add(2, RenderSettings{})
	for i := range min(g.Bundles-2, 4) {
		bundleName, name := prefabName(i)
		at := int64(3 + 3*i)
		p.Add(at, GameObject{[]Pointer{Local(at + 1), Local(at + 2)}, name})
		p.Add(at+1, Transform{GameObject: Local(at), Position: Vector3f{X: float32(i)}})
		p.Add(at+2, MeshRenderer{Local(at), []Pointer{p.external(bundleName, bundleName+"/material")}})
	}
	return p
}

func prefabName(i int) (bundleName, name string) {
	things := strings.Fields("crate barrel rowboat lantern anchor gull pier crane buoy net cart mast winch ladder bell tavern")
	places := strings.Fields("docks market cliffs")
	name = things[i%len(things)]
	if round := i / len(things) / len(places); round > 0 {
		name += fmt.Sprint("_", round)
	}
	return places[i/len(things)%len(places)] + "/" + name, name
}

func (g Game) prefab(i int) *pack {
	key, name := prefabName(i)
	p := g.newPack(key)
	root, top := Local(id(key)), Local(id(key+"/transform"))
	script := MonoBehaviour{GameObject: root, Enabled: 1, Script: p.external("shared", "script")}
	if i%4 == 1 {
		script.Sound = p.sound(key, name)
	}
	if i%5 == 0 {
		script.Idle = p.add(key+"/idle", AnimationClip{Name: name + "_idle", Curve: make([]float32, p.amount(key+"/idle", 400))})
	}
	if i%11 == 10 {
		script.Sound = p.external("voices", "hello")
	}
	material, mesh := p.material(key, name, i%3 == 0, g.Patched && i%100 == 0), p.mesh(key, name)
	var parts []Pointer
	for n := range 3 {
		part := fmt.Sprint(key, "/part", n)
		owner := Local(id(part))
		parts = append(parts, p.add(part+"/transform", Transform{GameObject: owner, Position: Vector3f{Y: float32(n)}, Father: top}))
		renderer, filter := p.add(part+"/renderer", MeshRenderer{owner, []Pointer{material}}), p.add(part+"/filter", MeshFilter{owner, mesh})
		p.add(part, GameObject{[]Pointer{parts[n], renderer, filter}, fmt.Sprint("LOD", n)})
	}
	p.add(key+"/transform", Transform{GameObject: root, Children: parts})
	p.add(key, GameObject{[]Pointer{top, p.add(key+"/script", script)}, name})
	p.contents.Container["Assets/Props/"+key+".prefab"] = AssetInfo{root}
	return p
}

func (p *pack) material(key, name string, withCopy, patched bool) Pointer {
	size, gloss := p.amount(key+"/albedo", 3000), float32(0.25)
	if patched {
		size, gloss = 4*size, 0.5
	}
	m := Material{Name: name, Shader: p.external("shared", "lit"), Floats: map[string]float32{"_Glossiness": gloss}}
	use := func(slot, key, name string, size int) {
		const dxt5 = 12
		texture := p.add(key, Texture2D{Name: name, Width: 64, Height: int32(size / 64), Format: dxt5, Mips: 1, Stream: p.Stream(noise(key, size/64*64))})
		m.Textures = append(m.Textures, typetree.Pair[string, typetree.PPtr[Texture]]{Key: slot, Value: typetree.PPtr[Texture](texture)})
	}
	use("_MainTex", key+"/albedo", name+"_albedo", size)
	if withCopy {
		use("_DetailTex", "wood", "wood_grain", 4096*p.scale)
	}
	return p.add(key+"/material", m)
}

func (p *pack) mesh(key, name string) Pointer {
	const vertexSize = 12 + 8
	count := p.amount(key+"/mesh", 90)
	channels := make([]ChannelInfo, 14)
	channels[0], channels[1] = ChannelInfo{Dimension: 3}, ChannelInfo{Offset: 12, Format: 1, Dimension: 0x34}
	vertices := VertexData{uint32(count), channels, noise(key+"/mesh", count*vertexSize)}
	return p.add(key+"/mesh", Mesh{Name: name, SubMeshes: []SubMesh{{uint32(3 * count)}}, Vertices: vertices})
}

func (p *pack) sound(key, name string) Pointer {
	const vorbis = 1
	at := p.Stream(noise(key+"/sound", p.amount(key+"/sound", 4000)))
	resource := StreamedResource{at.Path, at.Offset, uint64(at.Size)}
	return p.add(key+"/sound", AudioClip{Name: name + "_creak", Channels: 2, Frequency: 44100, Bits: 16, Resource: resource, Format: vorbis})
}
