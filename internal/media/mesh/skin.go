package mesh

import (
	"fmt"
	"math"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// addSkin adds a node for each bone, in its bind pose. A mesh does not know how
// its bones hang together, so they are all children of one root.
func (d *document) addSkin(m *Mesh, all attributes) {
	weights := make([][4]float32, len(m.Weights))
	view := d.view(vertexTarget, func(w *cursor.Writer) {
		for i, joints := range m.Joints {
			joints, weights[i] = tidyInfluences(joints, m.Weights[i], len(m.BindPoses))
			for _, joint := range joints {
				w.U16(joint)
			}
		}
	})
	all["JOINTS_0"] = d.add(accessor{BufferView: &view, ComponentType: unsignedShort, Count: len(m.Joints), Type: "VEC4"})
	all["WEIGHTS_0"] = d.add(floatAccessor(d, vertexTarget, weights, same))

	var joints []int
	for i, pose := range m.BindPoses {
		joints = append(joints, len(d.Nodes))
		d.Nodes = append(d.Nodes, boneNode(fmt.Sprintf("Bone %d", i), finite(pose)))
	}
	d.Scenes[0].Nodes = append(d.Scenes[0].Nodes, len(d.Nodes))
	d.Nodes = append(d.Nodes, node{Name: "Skeleton", Children: joints})
	d.Skins, d.Nodes[0].Skin = []skin{{d.add(floatAccessor(d, 0, m.BindPoses, affine)), joints}}, new(0)
}

// tidyInfluences names each bone once, drops those that do not exist, and makes the weights add up to 1.
func tidyInfluences(joints [4]uint16, weights [4]float32, bones int) (kept [4]uint16, shares [4]float32) {
	n, total := 0, float32(0)
	for i, weight := range clamped(finite(weights)) {
		if weight == 0 || int(joints[i]) >= bones {
			continue
		}
		slot := slices.Index(kept[:n], joints[i])
		if slot < 0 {
			slot, kept[n] = n, joints[i]
			n++
		}
		shares[slot] += weight
		total += weight
	}
	if n == 0 {
		return kept, [4]float32{1}
	}
	for i := range shares {
		shares[i] /= total
	}
	return kept, shares
}

func affine(m [16]float32) [16]float32 {
	m[3], m[7], m[11], m[15] = 0, 0, 0, 1
	return m
}

// boneNode places a bone by the inverse of its bind pose. A node cannot hold a
// shear, so the pose is taken to be a rotation whose rows are then scaled.
func boneNode(name string, pose [16]float32) node {
	var rows [3][3]float32
	var scale, translation [3]float32
	for i := range rows {
		rows[i] = [3]float32{pose[i], pose[4+i], pose[8+i]}
		scale[i] = float32(1 / length(rows[i]))
		rows[i] = unit(rows[i])
	}
	if determinant(rows) < 0 {
		scale[0], rows[0] = -scale[0], [3]float32{-rows[0][0], -rows[0][1], -rows[0][2]}
	}
	for i, row := range rows {
		for axis := range translation {
			translation[axis] -= row[axis] * scale[i] * pose[12+i]
		}
	}
	scale, translation = finite(scale), finite(translation)
	return node{Name: name, Translation: translation[:], Rotation: quaternion(rows), Scale: scale[:]}
}

func determinant(m [3][3]float32) (sum float32) {
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		sum += m[0][i] * (m[1][j]*m[2][k] - m[1][k]*m[2][j])
	}
	return sum
}

// quaternion returns x, y, z and w of the rotation whose columns are c.
func quaternion(c [3][3]float32) []float32 {
	// Each candidate is the quaternion times four times one of its components.
	// The one with the largest such component is the most exact.
	x, y, z := c[1][2]-c[2][1], c[2][0]-c[0][2], c[0][1]-c[1][0]
	xy, xz, yz := c[0][1]+c[1][0], c[0][2]+c[2][0], c[1][2]+c[2][1]
	candidates := [4][]float32{
		{1 + c[0][0] - c[1][1] - c[2][2], xy, xz, x},
		{xy, 1 - c[0][0] + c[1][1] - c[2][2], yz, y},
		{xz, yz, 1 - c[0][0] - c[1][1] + c[2][2], z},
		{x, y, z, 1 + c[0][0] + c[1][1] + c[2][2]},
	}
	best := 3
	for i, candidate := range candidates {
		if candidate[i] > candidates[best][best] {
			best = i
		}
	}
	q := candidates[best]
	size := float32(math.Hypot(length([3]float32(q)), float64(q[3])))
	for i := range q {
		q[i] /= size
	}
	return q
}
