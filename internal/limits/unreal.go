package limits

const (
	// UnrealSummary and UnrealTable bound the bytes of a package's summary and
	// of any one of its tables.
	UnrealSummary = 4 << 20
	UnrealTable   = 256 << 20

	// UnrealName bounds the bytes of a name. The engine stops at 1024 characters.
	UnrealName = 4096

	// UnrealBlock bounds one block of a compressed package, and UnrealRatio what
	// a stored byte of it may expand to. Deflate cannot exceed 1032.
	UnrealBlock = 16 << 20
	UnrealRatio = 1100

	// UnrealValues bounds the values decoded from one export. What lies past it stays as bytes.
	UnrealValues = 1 << 21

	// UnrealOuters bounds the chain of objects around an object, and of classes above a class.
	UnrealOuters = 64
)
