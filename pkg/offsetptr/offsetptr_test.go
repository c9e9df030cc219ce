package offsetptr_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/pkg/blob"
	"github.com/assetlens/assetlens/pkg/offsetptr"
)

func view[View, Source any](source Source) *View {
	data, err := blob.Build[View](&source)
	if err != nil {
		panic(err)
	}
	v, err := blob.Load[View](data)
	if err != nil {
		panic(err)
	}
	return v
}

func TestSizes(t *testing.T) {
	for goType, want := range map[reflect.Type]uintptr{
		reflect.TypeFor[offsetptr.Ptr[int64]]():        4,
		reflect.TypeFor[offsetptr.Slice[int64]]():      8,
		reflect.TypeFor[offsetptr.String]():            8,
		reflect.TypeFor[offsetptr.Map[int64, int64]](): 16,
		reflect.TypeFor[offsetptr.StringMap[int64]]():  16,
	} {
		if goType.Size() != want || goType.Align() != 4 {
			t.Errorf("%s has size %d and alignment %d", goType, goType.Size(), goType.Align())
		}
	}
}

func TestZeroValuesAreEmpty(t *testing.T) {
	var v struct {
		p offsetptr.Ptr[int32]
		s offsetptr.Slice[int32]
		t offsetptr.String
		m offsetptr.Map[int32, int32]
		n offsetptr.StringMap[int32]
	}
	if !v.p.IsNil() || v.p.Get() != nil || len(v.s.Get()) != 0 || v.t.String() != "" || v.m.Get(0) != nil || v.n.Get("") != nil {
		t.Error("a zero value has contents")
	}
}

func TestAtChecksItsIndex(t *testing.T) {
	s := view[offsetptr.Slice[int32]]([]int32{1, 2})
	for _, i := range []int{-1, 2} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("At(%d) did not panic", i)
				}
			}()
			s.At(i)
		}()
	}
}

func TestAppendLeavesTheBlobAlone(t *testing.T) {
	if got := view[offsetptr.Slice[int32]]([]int32{1, 2}).Get(); cap(got) != 2 {
		t.Errorf("capacity %d", cap(got))
	}
}

func TestMapsAgreeWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	numbers, names := map[int16]int32{}, map[string]int32{}
	for range 300 {
		key := int16(random.IntN(1000) - 500)
		numbers[key], names[fmt.Sprint(key)] = random.Int32(), random.Int32()
	}
	byNumber, byName := view[offsetptr.Map[int16, int32]](numbers), view[offsetptr.StringMap[int32]](names)
	if byNumber.Len() != len(numbers) || byName.Len() != len(names) {
		t.Errorf("lengths %d and %d, want %d", byNumber.Len(), byName.Len(), len(numbers))
	}
	agree := func(got *int32, want int32, present bool) bool {
		return got == nil && !present || got != nil && *got == want
	}
	for key := int16(-510); key < 510; key++ {
		name := fmt.Sprint(key)
		if want, ok := numbers[key]; !agree(byNumber.Get(key), want, ok) || !agree(byName.Get(name), names[name], ok) {
			t.Errorf("key %d differs", key)
		}
	}
}

func TestReadsDoNotAllocate(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && strings.Contains(info.String(), "checkptr=2") {
		t.Skip("this level of checkptr moves whatever is cast to the heap")
	}
	m := view[offsetptr.StringMap[offsetptr.Slice[offsetptr.Ptr[offsetptr.String]]]](map[string][]string{"a": {"bc", "d"}})
	length := 0
	allocations := testing.AllocsPerRun(10, func() {
		length = m.Get("a").At(0).Get().Len()
		for key, texts := range m.All() {
			for _, text := range texts.All() {
				length += len(key) + len(text.Get().String())
			}
		}
	})
	if allocations != 0 || length != 7 {
		t.Errorf("%v allocations, length %d", allocations, length)
	}
}
