// Package inline calls each accessor that the compiler must inline.
package inline

import "github.com/assetlens/assetlens/pkg/offsetptr"

type View struct {
	Next  offsetptr.Ptr[View]
	Name  offsetptr.String
	Parts offsetptr.Slice[View]
}

func PtrGet(v *View) *View         { return v.Next.Get() }
func PtrIsNil(v *View) bool        { return v.Next.IsNil() }
func StringString(v *View) string  { return v.Name.String() }
func StringLen(v *View) int        { return v.Name.Len() }
func SliceGet(v *View) []View      { return v.Parts.Get() }
func SliceAt(v *View, i int) *View { return v.Parts.At(i) }
func SliceLen(v *View) int         { return v.Parts.Len() }

func SliceAll(v *View) (n int) {
	for _, part := range v.Parts.All() {
		n += part.Name.Len()
	}
	return n
}
