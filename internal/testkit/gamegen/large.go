package gamegen

import "fmt"

// Scene describes one file of many small objects: a tree of GameObjects with three
// components each, numbered in order as in a player.
type Scene struct {
	Objects    int
	MovedEvery int   // if not zero, one GameObject in so many stands elsewhere
	Shift      int64 // objects inserted at the start, which shift every other ID
}

// File returns the scene as level0.
func (s Scene) File() *File {
	const perProp, childrenEach = 4, 8
	f := &File{Name: "level0"}
	props := s.Objects / perProp
	idOf := func(prop int) int64 { return int64(perProp*prop) + 1 + s.Shift }
	material, mesh := f.External("sharedassets0.assets", 2), f.External("sharedassets0.assets", 3)
	for id := range s.Shift {
		f.Add(id+1, RenderSettings{})
	}
	for i := range props {
		at := idOf(i)
		transform := Transform{GameObject: Local(at), Position: Vector3f{X: float32(i%1000) / 7, Z: float32(i/1000) / 7}}
		if s.MovedEvery > 0 && i%s.MovedEvery == 0 {
			transform.Position.Y = 1
		}
		if i > 0 {
			transform.Father = Local(idOf((i-1)/childrenEach) + 1)
		}
		for child := childrenEach*i + 1; child <= childrenEach*(i+1) && child < props; child++ {
			transform.Children = append(transform.Children, Local(idOf(child)+1))
		}
		f.Add(at, GameObject{[]Pointer{Local(at + 1), Local(at + 2), Local(at + 3)}, fmt.Sprint("prop ", i)})
		f.Add(at+1, transform)
		f.Add(at+2, MeshRenderer{Local(at), []Pointer{material}})
		f.Add(at+3, MeshFilter{Local(at), mesh})
	}
	return f
}

// HugeMesh returns a file called level0 of one mesh, whose vertices are one array of
// that many bytes. In the patched one, the byte in the middle differs.
func HugeMesh(size int, patched bool) *File {
	vertices := noise("terrain", size)
	if patched {
		vertices[size/2]++
	}
	f := &File{Name: "level0"}
	f.Add(1, Mesh{Name: "terrain", Vertices: VertexData{Count: uint32(size / 12), Data: vertices}})
	return f
}
