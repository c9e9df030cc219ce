// Package blob stores constant data so that it is used where it lies, in a
// byte slice or a mapped file, with no decoding and no allocation.
//
// A blob is built from an ordinary Go value, the source, and read through a
// second type, the view. The view has the source's field names, with the types
// of package [github.com/assetlens/assetlens/pkg/offsetptr] in place of Go's references:
//
//	source        view
//	string        offsetptr.String
//	[]S           offsetptr.Slice[V]
//	*S or S       offsetptr.Ptr[V]
//	map[string]S  offsetptr.StringMap[V]
//	map[K]S       offsetptr.Map[K, V], for integer keys
//	[N]S          [N]V
//	an integer    any integer type of a fixed size that holds the value
//	bool, floats  the same
//
// Both are described as for the serializer, by exported fields and `asset`
// tags; a source may have a Transfer method instead. The tag option align=16
// on a view's field, or on a blank field for the whole struct, aligns vectors.
//
// Start with [Build], then [Load] for bytes or [Open] for a file. Both check
// the whole blob once, and reads have no checks after that. A view is
// read-only, safe for concurrent use, and must be reached through pointers,
// never copied.
package blob
