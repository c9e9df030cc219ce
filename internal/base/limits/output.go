package limits

const (
	// PathDepth bounds the folders in the name of an extracted entry.
	PathDepth = 64

	// JSONDepth bounds the nesting of an edited record. One level of a type tree
	// can take more than one level of JSON.
	JSONDepth = 1024

	// JSONRecord bounds the bytes of an edited record.
	JSONRecord = 1 << 30

	// JSONValues bounds the values of an edited record.
	JSONValues = 1 << 26
)
