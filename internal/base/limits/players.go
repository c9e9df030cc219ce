package limits

const (
	// ClassDatabaseSize bounds a TPK file, stored and expanded. Real ones stay
	// under 2 MiB.
	ClassDatabaseSize = 64 << 20

	// LayoutNodes bounds a type tree that is built from a class database or
	// from code. Both share parts, so a small file could describe a huge tree.
	// The largest engine class has about 6,000 nodes.
	LayoutNodes = 1 << 18

	// SearchedLayoutNodes bounds a script's tree in which fields are taken out
	// in turn to find an older hash.
	SearchedLayoutNodes = 1 << 13

	// LayoutName bounds the name of a type or field in such a tree.
	LayoutName = 1024

	// SignatureParts bounds the types named in one .NET type signature.
	SignatureParts = 256

	// ClassNesting bounds chains of .NET base classes, of enclosing classes and
	// of type forwarders.
	ClassNesting = 64
)
