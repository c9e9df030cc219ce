package blob_test

import (
	"testing"

	"github.com/assetlens/assetlens/pkg/blob"
	"github.com/assetlens/assetlens/pkg/offsetptr"
	"github.com/assetlens/assetlens/pkg/typetree"
)

type digit struct{ digits []int32 }

func (d *digit) Transfer(t *typetree.Transfer) {
	digits := d.digits
	t.Field("Digits", &digits)
}

type digitView struct{ Digits offsetptr.Slice[int32] }

// reused holds the buffers that every [refiller] passes.
var reused = struct {
	number *int32
	list   []digit
	inner  *struct{ Number *int32 }
	byName map[int32]digit
}{new(int32), []digit{{[]int32{0}}}, &struct{ Number *int32 }{new(int32)}, map[int32]digit{}}

type refiller struct{ n int32 }

func (r *refiller) Transfer(t *typetree.Transfer) {
	*reused.number, reused.list[0].digits[0], *reused.inner.Number = r.n, r.n, r.n
	reused.byName[0] = digit{[]int32{r.n}}
	t.Field("Number", &reused.number)
	t.Field("List", &reused.list)
	t.Field("Inner", &reused.inner)
	t.Field("ByName", &reused.byName)
}

func TestTransferMayReuseItsBuffers(t *testing.T) {
	type view = offsetptr.Slice[struct {
		Number offsetptr.Ptr[int32]
		List   offsetptr.Slice[digitView]
		Inner  offsetptr.Ptr[struct{ Number offsetptr.Ptr[int32] }]
		ByName offsetptr.Map[int32, digitView]
	}]
	for _, options := range [][]blob.Option{nil, {blob.WithoutReduce()}} {
		v := load[view](t, build[view](t, &[]refiller{{1}, {2}, {3}}, options...))
		for i := range 3 {
			e, n := v.At(i), int32(i+1)
			got := [...]int32{*e.Number.Get(), *e.List.At(0).Digits.At(0), *e.Inner.Get().Number.Get(), *e.ByName.Get(0).Digits.At(0)}
			if got != [...]int32{n, n, n, n} {
				t.Errorf("element %d holds %v", i, got)
			}
		}
	}
}

// rung is a node of a ladder, which has 2^n paths. It writes to itself and to a common buffer.
type rung struct {
	left, right, top *rung
	visits           int32
}

func (r *rung) Transfer(t *typetree.Transfer) {
	r.visits++
	*reused.number++
	t.Field("Number", &reused.number)
	t.Field("Left", &r.left)
	t.Field("Right", &r.right)
	t.Field("Top", &r.top)
}

type rungView struct {
	Number           offsetptr.Ptr[int32]
	Left, Right, Top offsetptr.Ptr[rungView]
}

func TestTransferKeepsSharingAndCycles(t *testing.T) {
	top := new(rung)
	for r, i := top, 0; i < 60; r, i = r.left, i+1 {
		r.left = &rung{top: top}
		r.right = r.left
	}
	root := load[rungView](t, build[rungView](t, top, blob.WithoutReduce()))
	for r := root; r.Left.Get() != nil; r = r.Left.Get() {
		if next := r.Left.Get(); next != r.Right.Get() || next.Top.Get() != root || *next.Number.Get() <= *r.Number.Get() {
			t.Fatal("a rung was stored twice, or has another's number")
		}
	}
}

func TestMisspeltTransferFieldIsAnError(t *testing.T) {
	_, err := blob.Build[struct{ Digit offsetptr.Slice[int32] }](&digit{[]int32{1}})
	wantError(t, err, "field Digits: the view has no such field, and Transfer never lists the view's Digit")
	// A branch that no value takes, and a field that the view leaves out, are no mistake.
	build[struct{ Radius float32 }](t, &shape{points: []int32{1}})
}
