package limits

const (
	// UnrealSummary bounds the bytes of a package's summary.
	UnrealSummary = 4 << 20

	// UnrealTable bounds the bytes of any one table of a package.
	UnrealTable = 256 << 20

	// UnrealRows bounds the rows of any one table, which take far more memory than file.
	UnrealRows = 1 << 21

	// UnrealName bounds the bytes of a name, and of the path through an object's
	// outers. The engine stops at 1024 characters.
	UnrealName = 4096

	// UnrealBlock bounds one block of a compressed package.
	UnrealBlock = 16 << 20

	// UnrealRatio bounds what a stored byte of a block may expand to. Deflate cannot exceed 1032.
	UnrealRatio = 1100

	// UnrealPayload bounds a payload of bulk data that is read into memory whole.
	UnrealPayload = 1<<31 - 1

	// UnrealValues bounds the values decoded from one export. What lies past it stays as bytes.
	UnrealValues = 1 << 21

	// UnrealSpareTags bounds the tags that are still listed once an export has no values left.
	UnrealSpareTags = 1 << 16

	// UnrealRereads bounds how many times an export's bytes are read in vain, in
	// trying what its values may be. Tries nest, so they could multiply.
	UnrealRereads = 64

	// UnrealStaticArray bounds the length of a static array that a class declares.
	UnrealStaticArray = 1 << 16

	// UnrealNeighbours bounds the other packages that are opened for the classes of one.
	UnrealNeighbours = 1024

	// UnrealOuters bounds the chain of objects around an object, and of classes above a class.
	UnrealOuters = 64
)

// UnrealFreeValues returns how many values each export of a package may hold
// beyond what its size allows. Many tiny exports share one allowance.
func UnrealFreeValues(exports int) int {
	const shared, least = 1 << 22, 256
	return min(max(shared/max(exports, 1), least), FreeValues)
}
