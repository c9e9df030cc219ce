package limits

const (
	// IndexEqualDepth bounds how many pointers away two objects are compared, to tell whether they
	// are duplicates. Each step is a pass over the objects that are still alike.
	IndexEqualDepth = 256

	// ReportThumbnails is how many of the largest textures, and of the duplicated ones, get a thumbnail.
	ReportThumbnails = 60

	// ReportThumbnailBytes bounds what thumbnails add to a page.
	ReportThumbnailBytes = 1536 << 10
)
