package archive_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/assetlens/assetlens/pkg/archive"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func at(group, name string) archive.Identity {
	return archive.Identity{Name: name, Outer: archive.NewGroup(group)}
}

func saved(t testing.TB, roots ...archive.Object) *fstest.MapFile {
	t.Helper()
	var data bytes.Buffer
	if err := archive.Save(&data, roots...); err != nil {
		t.Fatal(err)
	}
	return &fstest.MapFile{Data: data.Bytes()}
}

func loaderOver(t testing.TB, disk fstest.MapFS, prototypes ...archive.Object) *archive.Loader {
	t.Helper()
	l := archive.NewLoader()
	err := l.AddFS(disk, "")
	for _, p := range prototypes {
		err = errors.Join(err, l.Register(p))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := l.Close(); err != nil {
			t.Error(err)
		}
	})
	return l
}

func mustLoad[T archive.Object](t testing.TB, l *archive.Loader, path string) T {
	t.Helper()
	o, err := archive.Load[T](l, path)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

type (
	Vector struct{ X, Y, Z float32 }
	// Box has the name of a built-in struct, and other members.
	Box  struct{ Lid bool }
	Part struct {
		Label  string
		Offset Vector
		Bolts  [2]uint8
		Owner  *Machine
		Parts  []Part
	}
	Machine struct {
		archive.Identity
		On      bool
		Level   uint8
		Small   int16
		Count   int
		Hash    uint32
		Speed   float32
		Title   string
		State   archive.Name
		Slots   [3]int32
		Only    [1]string
		Where   Vector
		Crate   Box
		Frame   Part
		Bytes   []byte
		Weights []float32
		Prices  map[string]int32
		Next    *Machine
		Peers   []*Machine
		Any     archive.Ref
	}
	// Socket is of an imported class, so no package declares the type of its list.
	Socket struct {
		_ struct{} `asset:"Engine.Socket"`
		archive.Identity
		Pins  []int32
		Parts []Part

		plugged *Machine
		blob    []byte
	}
)

func (m *Machine) SetDefaults() {
	m.On, m.Count, m.Slots[1], m.Title, m.Weights = true, 1, 2, "a", []float32{1}
}

func (s *Socket) Serialize(a *archive.Archive) {
	a.Object(&s.plugged)
	a.LazyBytes(&s.blob)
}

// world makes random graphs. Small ranges make values often equal their defaults.
type world struct {
	*rand.Rand
	machines []*Machine
	all      []archive.Object
	packages map[string][]archive.Object
}

func some[T any](w *world, most int, one func() T) (list []T) {
	for range w.IntN(most + 1) {
		list = append(list, one())
	}
	return list
}

func pick[T any](w *world, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *world) text() string {
	return pick(w, "", "a", "größe", "地図 🗺", "two\r\nlines", strings.Repeat("long ", 70))
}

func (w *world) number() int32  { return pick(w, 0, 1, 2, math.MinInt32, w.Int32()) }
func (w *world) float() float32 { return pick(w, 0, 1, float32(math.Inf(-1)), w.Float32()) }
func (w *world) byte() byte     { return byte(w.number()) }

func (w *world) machine() *Machine { return pick(w, nil, pick(w, w.machines...)) }

func (w *world) part(depth int) Part {
	return Part{
		w.text(), Vector{w.float(), w.float(), w.float()}, [2]uint8{w.byte(), w.byte()}, w.machine(),
		some(w, depth, func() Part { return w.part(depth - 1) }),
	}
}

func (w *world) fill(m *Machine) {
	*m = Machine{
		Identity: m.Identity, On: pick(w, true, false), Level: w.byte(), Small: int16(w.number()), Count: int(w.number()),
		Hash: w.Uint32(), Speed: w.float(), Title: w.text(), State: pick[archive.Name](w, "", "Idle", "Run_2"),
		Slots: [3]int32{w.number(), w.number(), w.number()}, Only: [1]string{w.text()}, Where: Vector{Z: w.float()},
		Crate: Box{pick(w, true, false)}, Frame: w.part(2), Bytes: some(w, 300, w.byte), Weights: some(w, 2, w.float),
		Next: w.machine(), Peers: some(w, 3, w.machine), Any: archive.Ref{Object: pick(w, nil, pick(w, w.all...))},
	}
	if w.IntN(2) == 0 {
		m.Prices = map[string]int32{w.text(): w.number(), w.text(): w.number(), "z": 1}
	}
}

func newWorld(seed uint64) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 0)), packages: map[string][]archive.Object{}}
	var sockets []*Socket
	for i := range 2 + w.IntN(30) {
		pkg := fmt.Sprint("Pack", w.IntN(4))
		id := at(pkg+pick(w, "", ".A", ".A.B", ".B"), fmt.Sprint("Object", i))
		if inside := w.packages[pkg]; len(inside) > 0 && w.IntN(4) == 0 {
			id.Outer = pick(w, inside...)
		}
		if i > 0 && w.IntN(4) == 0 {
			sockets = append(sockets, &Socket{Identity: id})
			w.all = append(w.all, sockets[len(sockets)-1])
		} else {
			w.machines = append(w.machines, &Machine{Identity: id})
			w.all = append(w.all, w.machines[len(w.machines)-1])
		}
		w.packages[pkg] = append(w.packages[pkg], w.all[i])
	}
	for _, m := range w.machines {
		w.fill(m)
	}
	for _, s := range sockets {
		s.Pins, s.Parts = some(w, 4, w.number), some(w, 2, func() Part { return w.part(1) })
		s.plugged, s.blob = w.machine(), append(some(w, 100, w.byte), 0)
	}
	return w
}

func (w *world) save(t testing.TB) fstest.MapFS {
	disk := fstest.MapFS{}
	for name, objects := range w.packages {
		disk[name+".u"] = saved(t, objects...)
	}
	return disk
}

func TestRandomGraphsLoadBackEqual(t *testing.T) {
	for seed := range uint64(50) {
		w := newWorld(seed)
		disk := w.save(t)
		if !reflect.DeepEqual(disk, newWorld(seed).save(t)) {
			t.Fatalf("seed %d: the same graph gave other bytes", seed)
		}
		l := loaderOver(t, disk, &Machine{}, &Socket{})
		var loaded []archive.Object
		for _, want := range w.all {
			loaded = append(loaded, mustLoad[archive.Object](t, l, archive.IdentityOf(want).Path()))
		}
		if !reflect.DeepEqual(loaded, w.all) || l.Mismatches() != nil {
			t.Fatalf("seed %d: the graph changed; mismatches: %v", seed, l.Mismatches())
		}
		// DeepEqual cannot tell one object from two equal ones, so compare pointers.
		for _, o := range loaded {
			if m, ok := o.(*Machine); ok && m.Next != nil && m.Next != mustLoad[*Machine](t, l, m.Next.Path()) {
				t.Fatalf("seed %d: %s was loaded twice", seed, m.Next.Path())
			}
		}
	}
}

func TestOnlyWhatIsReachedAndDiffersIsSaved(t *testing.T) {
	far := &Sword{Identity: at("Other", "Far"), Upgrade: &Sword{Identity: at("Armory", "OnlyThroughOther")}}
	near := &Sword{Identity: at("Armory", "Near"), Damage: 10, Upgrade: far}
	l := loaderOver(t, fstest.MapFS{"Armory.u": saved(t, near)})
	if _, err := archive.Load[archive.Object](l, "Armory.OnlyThroughOther"); !errors.Is(err, archive.ErrNotFound) {
		t.Errorf("an object that only another package reaches: %v", err)
	}
	contents, err := mustLoad[*archive.Opaque](t, l, "Armory.Near").Export.Contents()
	if err != nil || contents.Properties.Len() != 1 || contents.Properties.Field("Upgrade").Kind() != archive.KindObject {
		t.Errorf("want only Upgrade, got %+v, %v", contents, err)
	}
}

func TestLongChain(t *testing.T) {
	const length = 3000
	var head *Sword
	for i := range length {
		head = &Sword{Identity: at("Chain", fmt.Sprint("Link", i)), Upgrade: head}
	}
	n := 0
	for s := mustLoad[*Sword](t, loaderOver(t, fstest.MapFS{"Chain.u": saved(t, head)}), head.Path()); s != nil; s = s.Upgrade {
		n++
	}
	if n != length {
		t.Errorf("%d links", n)
	}
}

func TestRenamedFileLoadsUnderItsNewName(t *testing.T) {
	a := &Sword{Identity: at("Old.Group", "A"), Upgrade: &Sword{Identity: at("Old", "Sword")}}
	l := loaderOver(t, fstest.MapFS{"New.int": {Data: []byte("[text]")}, "New.u": saved(t, a)})
	if got := archive.IdentityOf(mustLoad[archive.Object](t, l, "new.group.a")).Path(); got != "New.Group.A" {
		t.Errorf("loaded as %s", got)
	}
	// The class is an export of the same name.
	if got := mustLoad[*archive.Opaque](t, l, "New.Sword"); got.Class != "New.Sword" {
		t.Errorf("loaded an object of class %s", got.Class)
	}
}

func TestOldDataLoadsIntoAChangedType(t *testing.T) {
	type Part struct {
		New    int
		Offset struct{ Z, X float64 }
		Text   string `asset:",was=Label"`
	}
	type Engine struct {
		archive.Identity
		Added   string
		Tally   float64 `asset:",was=Count"`
		Speed   int
		Level   [2]int64
		Slots   int32
		Title   bool
		Hash    uint8
		Frame   Part
		Weights []float64
	}
	old := &Machine{Identity: at("P", "M"), Count: 7, Speed: 3, Level: 9, Title: "x", Hash: 300, Weights: []float32{0.5}}
	old.Slots = [3]int32{4, 2, 6}
	old.Frame.Label, old.Frame.Offset = "frame", Vector{1, 2, 3}
	l := loaderOver(t, fstest.MapFS{"P.u": saved(t, old)})
	if err := l.Register(&Engine{}, "Machine"); err != nil {
		t.Fatal(err)
	}
	want := &Engine{Identity: at("P", "M"), Tally: 7, Speed: 3, Level: [2]int64{9}, Slots: 4, Weights: []float64{0.5}}
	want.Frame.Text, want.Frame.Offset.X, want.Frame.Offset.Z = "frame", 1, 3
	if got := mustLoad[*Engine](t, l, "P.M"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	got := fmt.Sprint(l.Mismatches())
	for _, part := range []string{"P.u: M.Slots[2] at", "M.Title at", "text does not fit in bool", "the number 300 does not fit in uint8"} {
		if !strings.Contains(got, part) || len(l.Mismatches()) != 3 {
			t.Errorf("the mismatches lack %q: %s", part, got)
		}
	}
}

type Shape struct {
	archive.Identity
	round  bool
	radius float32
}

func (s *Shape) Transfer(t *typetree.Transfer) {
	t.Field("Round", &s.round)
	if s.round {
		t.Field("Radius", &s.radius)
	}
}

func TestTransferListsTheProperties(t *testing.T) {
	want := &Shape{at("P", "Ball"), true, 2}
	if got := mustLoad[*Shape](t, loaderOver(t, fstest.MapFS{"P.u": saved(t, want)}), "P.Ball"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestUnresolvedImportLeavesTheLoaderAsItWas(t *testing.T) {
	far := &Sword{Identity: at("Far", "B"), Damage: 3}
	l := loaderOver(t, fstest.MapFS{"Near.u": saved(t, &Sword{Identity: at("Near", "A"), Upgrade: far})})
	_, err := archive.Load[*Sword](l, "Near.A")
	if !errors.Is(err, archive.ErrNotFound) || !strings.Contains(err.Error(), "Near.u: importing Sword Far.B") {
		t.Errorf("got %v", err)
	}
	if err := l.AddFS(fstest.MapFS{"Far.u": saved(t, far)}, ""); err != nil {
		t.Fatal(err)
	}
	if got := mustLoad[*Sword](t, l, "Near.A"); got.Upgrade == nil || got.Upgrade.Damage != 3 {
		t.Errorf("the second try gave %+v", got)
	}
}

func TestNativeClassesNeedNoFile(t *testing.T) {
	m := &Machine{Identity: at("P", "M"), Any: archive.Ref{Object: archive.NewOpaque("Core.Class", "Engine.Light")}}
	if got := mustLoad[*Machine](t, loaderOver(t, fstest.MapFS{"P.u": saved(t, m)}), "P.M"); !reflect.DeepEqual(got.Any, m.Any) {
		t.Errorf("got %+v", got.Any.Object)
	}
}

type Holder[T any] struct {
	_ struct{} `asset:"Holder"`
	archive.Identity
	Held T
}

func holding[T any](value T) archive.Object { return &Holder[T]{Identity: at("P", "H"), Held: value} }

type Broken struct{ archive.Identity }

func (*Broken) Serialize(a *archive.Archive) { a.Fail(errors.New("out of glue")) }

func TestSaveRefuses(t *testing.T) {
	type Sabre struct{ Sword }
	type Pair struct {
		Base  *Sword
		Whole *Sabre
	}
	sabre := &Sabre{Sword{Identity: at("P", "S")}}
	circle := &Sword{Identity: archive.Identity{Name: "C"}}
	circle.Outer = circle
	endless := make([]Part, 1)
	endless[0].Parts = endless
	for cause, root := range map[string]archive.Object{
		"none may be nil":             (*Sword)(nil),
		"is in no package":            holding(&Sword{}),
		"go round in a circle":        circle,
		"give those as the roots":     archive.NewGroup("P"),
		"a name is empty":             &Sword{Identity: at("P", "")},
		"and no dot":                  &Sword{Identity: at("P", "a.b")},
		"has that name":               &Sword{Identity: at("P", "a"), Upgrade: &Sword{Identity: at("P", "A")}},
		"without a Go type":           holding(archive.NewOpaque("Engine.Texture", "P.T")),
		"needs its package":           holding(archive.NewOpaque("Texture", "Q.T")),
		"needs an archive.Ref":        holding(Pair{&sabre.Sword, sabre}),
		"does not point to an object": holding(new(int)),
		"held by pointer":             holding(Sword{}),
		"no lists of lists":           holding([][]int{}),
		"keys of a map":               holding(map[Vector]int{}),
		"no field that would be":      holding(struct{ hidden int }{}),
		"32 bits":                     holding(int64(1) << 40),
		"not UTF-8":                   holding("\xff"),
		"nest more than":              holding(endless),
		"P.H: ":                       holding(archive.Name(strings.Repeat("n", 64))),
		"P.B: out of glue":            &Broken{at("P", "B")},
	} {
		var out bytes.Buffer
		if err := archive.Save(&out, root); err == nil || !strings.Contains(err.Error(), cause) || out.Len() > 0 {
			t.Errorf("want %q, got %d bytes and %v", cause, out.Len(), err)
		}
	}
}

func FuzzLoad(f *testing.F) {
	m := &Machine{Identity: at("P.G", "M"), Prices: map[string]int32{"a": 1}, Frame: Part{Parts: make([]Part, 1)}}
	m.Next, m.Any.Object = m, &Socket{Identity: at("P", "S"), Pins: []int32{1}, Parts: make([]Part, 1), plugged: m}
	f.Add(saved(f, m).Data)
	f.Add(saved(f, &Machine{Identity: at("Q.G", "M"), Next: m}).Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		l := loaderOver(t, fstest.MapFS{"P.u": {Data: data}}, &Socket{})
		first, err := archive.Load[*Machine](l, "P.G.M")
		if again, errAgain := archive.Load[*Machine](l, "P.G.M"); again != first || (err == nil) != (errAgain == nil) {
			t.Errorf("loading gave %p, %v and then %p, %v", first, err, again, errAgain)
		}
	})
}

// BenchmarkGraph shows the cost of ten times the objects.
func BenchmarkGraph(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		var head *Sword
		for i := range n {
			head = &Sword{Identity: at("Chain", fmt.Sprint("Link", i)), Damage: i, Upgrade: head}
		}
		disk := fstest.MapFS{"Chain.u": saved(b, head)}
		b.Run(fmt.Sprint("save/", n), func(b *testing.B) {
			for b.Loop() {
				saved(b, head)
			}
		})
		b.Run(fmt.Sprint("load/", n), func(b *testing.B) {
			for b.Loop() {
				l := archive.NewLoader()
				if err := l.AddFS(disk, ""); err != nil {
					b.Fatal(err)
				}
				mustLoad[*Sword](b, l, head.Path())
			}
		})
	}
}
