// Package copies makes each mistake that go vet must report.
package copies

import "github.com/assetlens/assetlens/pkg/offsetptr"

type View struct {
	Next   offsetptr.Ptr[View]
	Name   offsetptr.String
	Parts  offsetptr.Slice[View]
	ByID   offsetptr.Map[int32, int32]
	ByName offsetptr.StringMap[int32]
}

func Mistakes(v, other *View) {
	other.Next = v.Next     // refused
	other.Name = v.Name     // refused
	other.Parts = v.Parts   // refused
	other.ByID = v.ByID     // refused
	other.ByName = v.ByName // refused
	*other = *v             // refused

	for _, part := range v.Parts.Get() { // refused
		Keep(&part)
	}
	Keep(&View{Name: v.Name}) // refused
	Parameter(*v)             // refused

	for _, part := range v.Parts.All() {
		Keep(part)
	}
}

func Parameter(View) {} // refused

func Result(v *View) View {
	return *v // refused
}

func Keep(*View) {}
