package limits

const (
	// IoStoreTables bounds a .utoc file, which is read whole. One of a million chunks has about 100 MB.
	IoStoreTables = 1 << 30

	// IoStorePartitions bounds the .ucas files of one container.
	IoStorePartitions = 1 << 12

	// IoStoreVerifiedDiff bounds the contents of the containers whose equal chunks a diff reads unasked, to find damage.
	IoStoreVerifiedDiff = 128 << 20

	// ZenGuesses bounds the names that are hashed to identify the imports of one Zen package.
	ZenGuesses = 1 << 20

	// ZenHeaderCache bounds the stored bytes of the headers that are kept to resolve imports.
	ZenHeaderCache = 32 << 20
)
