package limits

const (
	// Catalog bounds an Addressables catalog, which is read whole. One of 100,000 addresses has about 25 MB.
	Catalog = 256 << 20

	// CatalogStringParts bounds the parts that a binary catalog joins into one string.
	CatalogStringParts = 1 << 10
)

// CatalogContent bounds the bytes of strings and lists that a catalog of the given size
// may stand for. Its records share both, so the size alone does not bound them.
func CatalogContent(size int) int64 { return min(1<<20+32*int64(size), 1<<30) }

// CatalogLinks bounds the pairs of an address and a bundle that it needs.
func CatalogLinks(size int) int64 { return 1<<20 + 64*int64(size) }
