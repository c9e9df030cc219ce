package limits

const (
	// UnrealSummary bounds the bytes of a package's summary.
	UnrealSummary = 4 << 20

	// UnrealTable bounds the bytes of any one table of a package.
	UnrealTable = 256 << 20

	// UnrealName bounds the bytes of a name. The engine stops at 1024 characters.
	UnrealName = 4096

	// UnrealBlock bounds one block of a compressed package.
	UnrealBlock = 16 << 20

	// UnrealRatio bounds what a stored byte of a block may expand to. Deflate cannot exceed 1032.
	UnrealRatio = 1100

	// UnrealValues bounds the values decoded from one export. What lies past it stays as bytes.
	UnrealValues = 1 << 21

	// UnrealSpareTags bounds the tags that are still listed once an export has no values left.
	UnrealSpareTags = 1 << 16

	// UnrealStaticArray bounds the length of a static array that a class declares.
	UnrealStaticArray = 1 << 16

	// UnrealNeighbours bounds the other packages that are opened for the classes of one.
	UnrealNeighbours = 1024

	// UnrealOuters bounds the chain of objects around an object, and of classes above a class.
	UnrealOuters = 64
)
