package limits

const (
	// HierarchyDepth bounds the levels of GameObjects that are drawn below one
	// root. Each line repeats the levels above it, so the output grows with the square.
	HierarchyDepth = 1000

	// MatchLength bounds a pattern, and a match in bytes that are searched a piece at a time.
	MatchLength = 4 << 10
)
