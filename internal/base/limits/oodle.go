package limits

const (
	// OodleArrays is the most bytes that the arrays of one 128 KiB chunk of an
	// Oodle stream may expand to, nested ones included.
	OodleArrays = 2 << 20

	// OodleDepth is how deep those arrays may nest. Real streams go three deep.
	OodleDepth = 8
)
