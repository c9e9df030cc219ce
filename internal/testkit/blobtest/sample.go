// Package blobtest has a sample value that uses every kind of a blob, for tests.
// The frozen fixture is built from it, so it must not change.
package blobtest

import (
	"fmt"
	"math"
	"strings"

	"github.com/assetlens/assetlens/pkg/offsetptr"
)

// Machine is the root of the sample's source.
type Machine struct {
	Name    string
	Enabled bool
	Seed    int64
	Start   *State
	ByName  map[string]*State
	Costs   map[int]float64
	Bones   []Vector
	Flags   [3]bool
	Tree    Branch
}

// State is a node of a graph with cycles. Its first field can point at the state itself.
type State struct {
	Next  *State
	Name  string
	Curve []float32
}

// Vector is both a source and a view.
type Vector struct {
	_          struct{} `asset:",align=16"`
	X, Y, Z, W float32
}

// Branch holds itself through a slice.
type Branch struct {
	Weight   int16
	Children []Branch
}

// MachineView is the view of a [Machine]. Seed lies elsewhere on 32-bit machines.
type MachineView struct {
	Name    offsetptr.String
	Enabled bool
	Seed    int64
	Start   offsetptr.Ptr[StateView]
	ByName  offsetptr.StringMap[offsetptr.Ptr[StateView]]
	Costs   offsetptr.Map[int32, float64]
	Bones   offsetptr.Slice[Vector]
	Flags   [3]bool
	Tree    BranchView
}

// StateView is the view of a [State].
type StateView struct {
	Next  offsetptr.Ptr[StateView]
	Name  offsetptr.String
	Curve offsetptr.Slice[float32]
}

// BranchView is the view of a [Branch].
type BranchView struct {
	Weight   int16
	Children offsetptr.Slice[BranchView]
}

// NewMachine returns the sample.
func NewMachine() *Machine {
	idle := &State{Name: "idle", Curve: []float32{0, 0.5, 1}}
	walk := &State{Name: "walk", Curve: []float32{0, 0.5, 1}, Next: idle}
	dead := &State{Name: "dead"}
	idle.Next, dead.Next = walk, dead
	return &Machine{
		Name: "hero", Enabled: true, Seed: math.MinInt64 + 1, Start: idle,
		ByName: map[string]*State{"idle": idle, "walk": walk, "dead": dead, "none": nil},
		Costs:  map[int]float64{7: 0.25, -3: 1e100},
		Bones:  []Vector{{X: 1, Y: 2, Z: 3, W: 4}, {W: -1}},
		Flags:  [3]bool{true, false, true},
		Tree:   Branch{1, []Branch{{2, []Branch{{Weight: -3}}}, {2, []Branch{{Weight: -3}}}}},
	}
}

// Description is what [Describe] gives for the sample.
const Description = `hero true -9223372036854775807 [true false true]
start #1(idle [0 0.5 1] #2(walk [0 0.5 1] #1))
dead #3(dead [] #3)
idle #1
none nil
walk #2
-3 1e+100
7 0.25
1 2 3 4
0 0 0 -1
1[2[-3]2[-3]]`

// Describe reads all that can be reached from m, each shared part once.
func Describe(m *MachineView) string {
	d := describer{states: map[*StateView]int{}, branches: map[*BranchView]string{}}
	fmt.Fprintln(&d, &m.Name, m.Enabled, m.Seed, m.Flags)
	fmt.Fprintln(&d, "start", d.state(m.Start.Get()))
	for name, state := range m.ByName.All() {
		fmt.Fprintln(&d, name, d.state(state.Get()))
	}
	for key, cost := range m.Costs.All() {
		fmt.Fprintln(&d, key, *cost)
	}
	for _, bone := range m.Bones.Get() {
		fmt.Fprintln(&d, bone.X, bone.Y, bone.Z, bone.W)
	}
	return d.String() + d.branch(&m.Tree)
}

type describer struct {
	strings.Builder
	states   map[*StateView]int
	branches map[*BranchView]string
}

func (d *describer) state(s *StateView) string {
	if s == nil {
		return "nil"
	}
	if number := d.states[s]; number != 0 {
		return fmt.Sprint("#", number)
	}
	number := len(d.states) + 1
	d.states[s] = number
	return fmt.Sprintf("#%d(%s %v %s)", number, &s.Name, s.Curve.Get(), d.state(s.Next.Get()))
}

func (d *describer) branch(b *BranchView) string {
	if text, seen := d.branches[b]; seen {
		return text
	}
	d.branches[b] = "cycle"
	var children strings.Builder
	for _, child := range b.Children.All() {
		children.WriteString(d.branch(child))
	}
	d.branches[b] = fmt.Sprint(b.Weight)
	if children.Len() > 0 {
		d.branches[b] += fmt.Sprintf("[%.100s]", &children) // cut, since a shared tree can explode
	}
	return d.branches[b]
}
