package typetree_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/assetlens/assetlens/pkg/typetree"
)

// reportRatio runs two functions in turns, and reports the median ratio of their times.
func reportRatio(b *testing.B, unit string, numerator, denominator func()) {
	var ratios []float64
	for b.Loop() {
		start := time.Now()
		numerator()
		middle := time.Now()
		denominator()
		ratios = append(ratios, float64(middle.Sub(start))/float64(max(time.Since(middle), 1)))
	}
	slices.Sort(ratios)
	b.ReportMetric(ratios[len(ratios)/2], unit)
	b.ReportMetric(0, "ns/op")
}

type point3 struct{ X, Y, Z float32 }

func BenchmarkDecodePlainArray(b *testing.B) {
	for _, size := range []int{64 << 10, 1 << 20, 16 << 20} {
		b.Run(fmt.Sprint(size>>10, "KiB"), func(b *testing.B) {
			plan, source := encodeForTest(b, hold(slices.Repeat([]point3{{1, 2, 3}}, size/12)), false)
			value, into, other := plan.Open(source), new(holding[[]point3]), make([]byte, len(source.Data)-4)
			reportRatio(b, "x-copy", func() {
				for range 8 {
					mustDecode(b, value, into)
				}
			}, func() {
				for range 8 {
					copy(other, source.Data[4:])
				}
			})
		})
	}
}

func mustDecode(b *testing.B, value typetree.Value, into any) {
	if err := value.Decode(into); err != nil {
		b.Fatal(err)
	}
}

type actorHead struct {
	ID       int32
	Layer    uint16
	Visible  bool
	Static   bool
	Position point3
	Rotation [4]float32
	Scale    point3
	Mass     float64
	Flags    uint32
}

// actor takes about 230 bytes.
type actor struct {
	Name string
	actorHead
	Tag     string
	Weights []float32
	Path    []point3
}

// newerActor is actor after every kind of change.
type newerActor struct {
	Title    string `asset:",was=Name"`
	Position point3
	Scale    point3
	Rotation [4]float32
	ID       int64
	Layer    uint32
	Visible  bool
	Health   float32
	Mass     float64
	Flags    uint32
	Path     []point3
	Weights  []float32
	Tag      string
}

func randomActors(seed uint64) []actor {
	r := rand.New(rand.NewPCG(seed, 1))
	actors := make([]actor, 2000)
	for i := range actors {
		actors[i] = actor{
			Name: fmt.Sprint("actor number ", r.Int32()), Tag: fmt.Sprint("tag", r.Int32()),
			actorHead: actorHead{ID: r.Int32(), Visible: r.IntN(2) == 0, Mass: r.Float64()},
			Weights:   slices.Repeat([]float32{r.Float32()}, 4+r.IntN(16)),
			Path:      slices.Repeat([]point3{{X: r.Float32()}}, 1+r.IntN(9)),
		}
	}
	return actors
}

// actorSets has two sets, so that a reused variable never holds the right strings already.
type actorSets struct {
	data   [2][]byte
	values [2]typetree.Value
}

func newActorSets(b *testing.B) (sets actorSets) {
	for i := range 2 {
		plan, source := encodeForTest(b, randomActors(uint64(i)), false)
		sets.data[i], sets.values[i] = source.Data, plan.Open(source)
	}
	return sets
}

func decodeSets[T any](b *testing.B, sets actorSets, reuse bool) func() {
	var into []T
	return func() {
		for _, value := range sets.values {
			if !reuse {
				into = nil
			}
			mustDecode(b, value, &into)
		}
	}
}

// binaryReader reads actors as well as encoding/binary can: the fixed fields
// in one call, and each array in another.
type binaryReader struct {
	*bytes.Reader
	b *testing.B
}

func (r binaryReader) read(into any) {
	if err := binary.Read(r.Reader, binary.LittleEndian, into); err != nil {
		r.b.Fatal(err)
	}
}

func resized[T any](r binaryReader, old []T) []T {
	var count int32
	r.read(&count)
	return slices.Grow(old[:0], int(count))[:count]
}

func (r binaryReader) text(scratch *[]byte) string {
	*scratch = resized(r, *scratch)
	count := len(*scratch)
	*scratch = append(*scratch, make([]byte, -count&3)...)
	if _, err := io.ReadFull(r.Reader, *scratch); err != nil {
		r.b.Fatal(err)
	}
	return string((*scratch)[:count])
}

func (r binaryReader) actors(into []actor) []actor {
	var scratch []byte
	into = resized(r, into)
	for i := range into {
		a := &into[i]
		a.Name = r.text(&scratch)
		r.read(&a.actorHead)
		a.Tag = r.text(&scratch)
		a.Weights = resized(r, a.Weights)
		r.read(a.Weights)
		a.Path = resized(r, a.Path)
		r.read(a.Path)
	}
	return into
}

func eachVariable(b *testing.B, run func(b *testing.B, sets actorSets, reuse bool)) {
	sets := newActorSets(b)
	b.Run("reused", func(b *testing.B) { run(b, sets, true) })
	b.Run("new", func(b *testing.B) { run(b, sets, false) })
}

func BenchmarkDecodeMixed(b *testing.B) {
	eachVariable(b, func(b *testing.B, sets actorSets, reuse bool) {
		var into []actor
		reportRatio(b, "x-faster-than-binary", func() {
			for _, data := range sets.data {
				if !reuse {
					into = nil
				}
				into = binaryReader{bytes.NewReader(data), b}.actors(into)
			}
		}, decodeSets[actor](b, sets, reuse))
		if !reflect.DeepEqual(into, randomActors(1)) {
			b.Error("encoding/binary read other values")
		}
	})
}

func BenchmarkDecodeSafely(b *testing.B) {
	eachVariable(b, func(b *testing.B, sets actorSets, reuse bool) {
		reportRatio(b, "x-fast-reader", decodeSets[newerActor](b, sets, reuse), decodeSets[actor](b, sets, reuse))
	})
}

// One small object a call shows the fixed cost of Decode.
func BenchmarkDecodeOneObject(b *testing.B) {
	first := randomActors(0)[0]
	plan, source := encodeForTest(b, first, false)
	value, into := plan.Open(source), new(actor)
	b.ReportAllocs()
	for b.Loop() {
		mustDecode(b, value, into)
	}
}

// Without strings and slices, encoding/binary reads all the structs in one call.
func BenchmarkDecodeMixedFixedSize(b *testing.B) {
	heads := slices.Repeat([]actorHead{randomActors(0)[0].actorHead}, 4000)
	plan, source := encodeForTest(b, heads, false)
	reportRatio(b, "x-faster-than-binary", func() {
		if _, err := binary.Decode(source.Data[4:], binary.LittleEndian, heads); err != nil {
			b.Fatal(err)
		}
	}, func() { mustDecode(b, plan.Open(source), &heads) })
}
