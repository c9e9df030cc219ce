// Package offsetptr has a pointer, a slice, a string and read-only maps that
// store the distance from their own address to their target. Data made of them
// holds no address, so it can be moved, written to a file or mapped, and used
// where it lands.
//
// They are the fields of a blob's view type. Package
// [github.com/assetlens/assetlens/pkg/blob] builds and validates such
// data; nothing here sets an offset or checks one. The zero value of each type
// is nil or empty.
//
// # Never copy one
//
// A copy keeps the distance but not the address, so it points at unrelated
// memory. The same goes for any struct that holds one: pass and keep pointers.
// go vet reports a copy by assignment, range, argument, result or literal. It
// does not see one made by dereferencing a call, as in *p.Get(), nor by copy,
// append, slices.Clone or a channel send; and go test does not run that check.
//
// # Never write through one
//
// Equal data is shared, and mapped data is read-only.
package offsetptr
