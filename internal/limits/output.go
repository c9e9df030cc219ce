package limits

const (
	// PathDepth bounds the folders in the name of an extracted entry.
	PathDepth = 64

	// JSONDepth bounds the nesting of an edited record. One level of a type tree
	// can take more than one level of JSON.
	JSONDepth = 1024

	// JSONRecord and JSONValues bound the bytes and the values of an edited record.
	JSONRecord = 1 << 30
	JSONValues = 1 << 26
)
