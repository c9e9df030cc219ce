// Package sample generates the lighthouse: the small scene that the manual and
// the tests use, in any format and byte order.
package sample

import (
	"bytes"
	"errors"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// The objects of the scene.
const (
	BundleID int64 = iota + 1
	TowerID
	TowerTransformID
	LampID
	LampTransformID
	BeaconID
	ScriptID
	StripesID
	GullID
	LogbookID
)

// The names of the scene's two files, and the engine that they claim.
const (
	FileName   = "CAB-lighthouse"
	StreamName = FileName + ".resS"
	Engine     = "2022.3.10f1"
)

// Header is that of the sample as it is committed: for Windows, with type trees.
func Header() serialized.Header {
	return serialized.Header{Format: 22, UnityVersion: Engine, Platform: 19, TypeTrees: true}
}

// Scene is the lighthouse on one of two nights, which make a small diff.
type Scene struct {
	Stormy bool
}

// Stripes returns the streamed pixels of the tower's paint: 4 by 8, in RGB24.
func (s Scene) Stripes() []byte {
	paint, white := []byte{200, 30, 30}, []byte{255, 255, 255}
	if s.Stormy {
		paint = []byte{20, 20, 20}
	}
	return bytes.Repeat(append(bytes.Repeat(paint, 8), bytes.Repeat(white, 8)...), 2)
}

func to[T any](id int64) typetree.PPtr[T] { return typetree.PPtr[T]{PathID: id} }

type object struct {
	id    int64
	class int32
	value any
}

func (s Scene) objects() []object {
	const transformClass, textureClass, textClass = 4, 28, 49
	const rgb24, alpha8 = 3, 1
	stream := streamingInfo{Size: uint32(len(s.Stripes())), Path: "archive:/" + FileName + "/" + StreamName}
	return []object{
		{BundleID, classid.AssetBundle, &assetBundle{Name: "lighthouse", Container: []typetree.Pair[string, assetInfo]{
			{Key: "assets/coast/lighthouse.prefab", Value: assetInfo{Asset: to[any](TowerID)}},
			{Key: "assets/coast/gull.png", Value: assetInfo{Asset: to[any](GullID)}},
		}}},
		{TowerID, classid.GameObject, &gameObject{Name: "Lighthouse", Active: true, Components: components(TowerTransformID)}},
		{TowerTransformID, transformClass, &transform{
			GameObject: to[gameObject](TowerID), Position: vector3{X: 120, Y: 4.5, Z: -36},
			Children: []typetree.PPtr[transform]{to[transform](LampTransformID)},
		}},
		{LampID, classid.GameObject, &gameObject{Name: "Lamp", Active: true, Components: components(LampTransformID, BeaconID)}},
		{LampTransformID, transformClass, &transform{
			GameObject: to[gameObject](LampID), Position: vector3{Y: 27}, Father: to[transform](TowerTransformID),
		}},
		{BeaconID, classid.MonoBehaviour, s.beacon()},
		{ScriptID, classid.MonoScript, &monoScript{Name: "Beacon", Class: "Beacon", Namespace: "Coast", Assembly: "Assembly-CSharp.dll"}},
		{StripesID, textureClass, &texture{Name: "Stripes", Width: 4, Height: 8, Format: rgb24, Stream: stream}},
		{GullID, textureClass, &texture{Name: "Gull", Width: 25, Height: 4, Format: alpha8, Pixels: gull()}},
		{LogbookID, textClass, &textAsset{Name: "Logbook", Text: s.logbook()}},
	}
}

func components(ids ...int64) (pairs []componentPair) {
	for _, id := range ids {
		pairs = append(pairs, componentPair{Component: to[any](id)})
	}
	return pairs
}

func (s Scene) beacon() *beacon {
	b := &beacon{
		GameObject: to[gameObject](LampID), Enabled: 1, Script: to[monoScript](ScriptID),
		Beam: colour{R: 1, G: 0.9, B: 0.6, A: 1}, Range: 18.5, Flashes: []float32{0.3, 0.3, 2.4},
		Ships: []ship{{Name: "Herring Queen", Position: vector3{X: 950, Z: 210}}},
		Paint: to[texture](StripesID), Logbook: to[textAsset](LogbookID),
	}
	if s.Stormy {
		b.Range = 6
		b.Ships = append([]ship{{Name: "Lifeboat", Position: vector3{X: 300, Z: 40}}}, b.Ships...)
	}
	return b
}

func (s Scene) logbook() string {
	text := "Dusk. Lamp lit, lens polished.\nMidnight. A gull has moved into the gallery."
	if s.Stormy {
		text += "\nTwo o'clock. Gale from the west. The gull stays."
	}
	return text
}

// gull is 25 pixels wide, so that it shows in the rows of a text dump.
func gull() []byte {
	pixels := []byte("" +
		"....####.........####...." +
		"..##....##.....##....##.." +
		".#........##.##........#." +
		"............#............")
	return bytes.Map(func(r rune) rune {
		if r == '#' {
			return 8
		}
		return 1
	}, pixels)
}

// Fill adds the scene's objects to a file.
func (s Scene) Fill(w *serialized.Writer) error {
	encoder := typetree.Encoder{BigEndian: w.Header().BigEndian}
	types := map[int32]*serialized.Type{}
	for _, o := range s.objects() {
		tree, data, err := encoder.Encode(o.value)
		if err != nil {
			return err
		}
		if types[o.class] == nil {
			types[o.class] = serialized.NewType(o.class, tree)
		}
		if o.class == classid.MonoBehaviour {
			types[o.class].ScriptIndex = w.AddScript(typetree.Pointer{PathID: ScriptID})
		}
		if err := w.Add(o.id, types[o.class], data); err != nil {
			return err
		}
	}
	return nil
}

// File returns the scene as a serialized file.
func (s Scene) File(header serialized.Header) ([]byte, error) {
	w, err := serialized.NewWriter(header)
	if err != nil {
		return nil, err
	}
	if err := s.Fill(w); err != nil {
		return nil, err
	}
	var file bytes.Buffer
	_, err = w.WriteTo(&file)
	return file.Bytes(), err
}

// Bundle returns the scene and its streamed pixels as a bundle.
func (s Scene) Bundle(compression bundle.Compression) ([]byte, error) {
	file, err := s.File(Header())
	var out bytes.Buffer
	err = errors.Join(err, bundle.Write(&out, []bundle.File{
		{Name: FileName, Content: bytes.NewReader(file)},
		{Name: StreamName, Content: bytes.NewReader(s.Stripes())},
	}, bundle.WriteOptions{Compression: compression, UnityRevision: Engine}))
	return out.Bytes(), err
}
