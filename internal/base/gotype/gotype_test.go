package gotype

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

type named struct {
	Name string `asset:"m_Name"`
}

type light struct {
	_     struct{} `asset:"Spot,version=3,align=16"`
	On    bool
	named `asset:",align"`
	Range float32 `asset:"m_Range,was=radius,was=r"`
	Cache func()  `asset:"-"`
	Next  *light
}

func fieldNames(fields []Field) (names []string) {
	for _, f := range fields {
		names = append(names, f.Name)
	}
	return names
}

func TestTagsAndEmbedding(t *testing.T) {
	d, err := Of(reflect.TypeFor[light]())
	if err != nil {
		t.Fatal(err)
	}
	if d.Name != "Spot" || d.Version != 3 || d.Boundary != 16 || !d.Hidden {
		t.Errorf("got %+v", d)
	}
	if got := fieldNames(d.Fields); !slices.Equal(got, []string{"On", "m_Name", "m_Range", "Next"}) {
		t.Errorf("fields are %q", got)
	}
	embedded, _ := d.Go.FieldByName("named")
	if f := d.Field("m_Name"); !f.Align || f.Offset != embedded.Offset || !slices.Equal(f.Index, []int{2, 0}) {
		t.Errorf("m_Name is %+v", f)
	}
	if got := d.Field("m_Range").Former; !slices.Equal(got, []string{"radius", "r"}) {
		t.Errorf("former names are %q", got)
	}
	if d.Field("Next").Type.Elem != d {
		t.Error("the recursive field does not lead back to its struct")
	}
}

type shape struct {
	Round  bool
	radius float32
}

func (s *shape) Transfer(t *Transfer) {
	t.Field("round,align", &s.Round)
	if s.Round {
		t.Field("radius", &s.radius)
	}
}

func TestEachFollowsBranches(t *testing.T) {
	d, err := Of(reflect.TypeFor[shape]())
	if err != nil || !d.Transfers || !slices.Equal(fieldNames(d.Fields), []string{"round"}) {
		t.Fatalf("got %+v, %v", d, err)
	}
	got := map[string]any{}
	err = d.Each(reflect.ValueOf(shape{true, 2}), func(f *Field, v reflect.Value) error {
		got[f.Name] = v.Interface()
		return nil
	})
	if err != nil || !reflect.DeepEqual(got, map[string]any{"round": true, "radius": float32(2)}) {
		t.Errorf("got %v, %v", got, err)
	}
}

type (
	branch      struct{ Twigs []twig }
	twig        struct{ Owner map[string]branch }
	byValue     struct{ X int }
	notAPointer struct{ X int }
	inherits    struct {
		shape
		Colour int
	}
)

func (b byValue) Transfer(t *Transfer)      { t.Field("x", &b.X) }
func (n *notAPointer) Transfer(t *Transfer) { t.Field("x", n.X) }

func TestRefusalsNameTheField(t *testing.T) {
	for _, c := range []struct {
		value      any
		field, why string
	}{
		{struct{ A struct{ B []chan int } }{}, "A.B", "no stored form"},
		{struct{ A any }{}, "A", "no stored form"},
		{branch{}, "Twigs.Owner", "contains itself"},
		{light{}, "Next", "Go pointer"},
		{struct{ When time.Time }{}, "When", "no exported fields"},
		{struct{ A byValue }{}, "A", "pointer receiver"},
		{struct{ A notAPointer }{}, "A", "needs a pointer"},
		{inherits{}, "shape", "needs its own"},
		{struct {
			A int `asset:"a,aling"`
		}{}, "A", `"aling"`},
		{struct {
			A int `asset:"was=b"`
		}{}, "A", "follow a comma"},
		{struct {
			A int `asset:",align=12"`
		}{}, "A", "align=12"},
		{struct {
			A int
			B int `asset:",was=A"`
		}{}, "B", "also used by field A"},
		{struct {
			a int `asset:"a"`
		}{}, "a", "not exported"},
	} {
		d, err := Of(reflect.TypeOf(c.value))
		if err == nil {
			err = d.RequireInline()
		}
		var refusal *Error
		if !errors.As(err, &refusal) || refusal.Field != c.field || !strings.Contains(err.Error(), c.why) {
			t.Errorf("%T: got %v, want field %s and %q", c.value, err, c.field, c.why)
		}
	}
}
