package limits

const (
	// MeshIndexUses is how often, on average, a mesh's submeshes may use each of its indices.
	MeshIndexUses = 8

	// MeshZeros is the most items of a compressed mesh's list that takes no bits at all.
	MeshZeros = 1 << 22
)
