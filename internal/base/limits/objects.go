package limits

const (
	// LoadedObject is the largest object that diff and pack read into memory whole.
	// They read a larger one as they need it.
	LoadedObject = 16 << 20

	// LoadedString is about the longest string of an edited record that pack holds
	// in memory. A longer one waits in a temporary file.
	LoadedString = 4 << 20
)
