package flatbuffers

import (
	"fmt"
	"math/rand/v2"

	"github.com/assetlens/assetlens/pkg/offsetptr"
)

type machine struct{ States []state }

type state struct {
	Name   string
	ID     int32
	Speed  float32
	Curves []curve
}

type curve struct {
	Binding int32
	Keys    []key
}

type key struct{ Time, Value, In, Out float32 }

type machineView struct{ States offsetptr.Slice[stateView] }

type stateView struct {
	Name   offsetptr.String
	ID     int32
	Speed  float32
	Curves offsetptr.Slice[curveView]
}

type curveView struct {
	Binding int32
	Keys    offsetptr.Slice[key]
}

const curvesPerState = 8

// newMachine gives each curve 4 to 20 keys. Three curves in ten repeat an
// earlier one, in memory of their own.
func newMachine(states int) *machine {
	random := rand.New(rand.NewPCG(1, 2))
	m := &machine{States: make([]state, states)}
	for i := range m.States {
		curves := make([]curve, curvesPerState)
		for j := range curves {
			curves[j].Binding = int32(j)
			if i > 0 && random.IntN(10) < 3 {
				curves[j].Keys = append([]key(nil), m.States[random.IntN(i)].Curves[j].Keys...)
				continue
			}
			curves[j].Keys = make([]key, 4+random.IntN(17))
			for k := range curves[j].Keys {
				curves[j].Keys[k] = key{float32(k), random.Float32(), random.Float32(), random.Float32()}
			}
		}
		m.States[i] = state{fmt.Sprint("State ", i), int32(i), random.Float32(), curves}
	}
	return m
}

// pick chooses one key for a random read. Every curve has at least four.
type pick struct{ state, curve, key int }

func newPicks(states int) []pick {
	random := rand.New(rand.NewPCG(3, 4))
	picks := make([]pick, 10*states)
	for i := range picks {
		picks[i] = pick{random.IntN(states), random.IntN(curvesPerState), random.IntN(4)}
	}
	return picks
}

// total is what a traversal adds up, from every field.
type total struct {
	whole int
	real  float32
}

func (m *machine) traverse() total {
	var whole int
	var sum float32
	for i := range m.States {
		s := &m.States[i]
		whole += len(s.Name) + int(s.ID)
		sum += s.Speed
		for j := range s.Curves {
			c := &s.Curves[j]
			whole += int(c.Binding)
			for _, k := range c.Keys {
				sum += k.Time + k.Value + k.In + k.Out
			}
		}
	}
	return total{whole, sum}
}

func (m *machineView) traverse() total {
	var whole int
	var sum float32
	states := m.States.Get()
	for i := range states {
		s := &states[i]
		whole += len(s.Name.String()) + int(s.ID)
		sum += s.Speed
		curves := s.Curves.Get()
		for j := range curves {
			c := &curves[j]
			whole += int(c.Binding)
			for _, k := range c.Keys.Get() {
				sum += k.Time + k.Value + k.In + k.Out
			}
		}
	}
	return total{whole, sum}
}

// iterate is traverse with All. The compiler does not inline one such loop inside another.
func (m *machineView) iterate() total {
	var whole int
	var sum float32
	for _, s := range m.States.All() {
		whole += len(s.Name.String()) + int(s.ID)
		sum += s.Speed
		for _, c := range s.Curves.All() {
			whole += int(c.Binding)
			for _, k := range c.Keys.Get() {
				sum += k.Time + k.Value + k.In + k.Out
			}
		}
	}
	return total{whole, sum}
}

func (m *machine) sample(picks []pick) (sum float32) {
	for _, p := range picks {
		sum += m.States[p.state].Curves[p.curve].Keys[p.key].Value
	}
	return sum
}

func (m *machineView) sample(picks []pick) (sum float32) {
	for _, p := range picks {
		sum += m.States.At(p.state).Curves.At(p.curve).Keys.At(p.key).Value
	}
	return sum
}
