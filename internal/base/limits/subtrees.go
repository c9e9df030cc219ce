package limits

// The trees of one format 26 file may expand, through their shared subtrees, to
// FreeTreeNodes and TreeNodesPerByte more for each byte of the file's metadata.
// Without sharing, a node takes 32 bytes.
const (
	FreeTreeNodes    = 1 << 21
	TreeNodesPerByte = 8
)
