// Command statemachine runs a thousand guards on one constant state machine.
// The machine is a mapped blob that every goroutine shares; a guard's own state
// is a pointer and two counters.
//
//	go run ./examples/statemachine
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"sync"

	"github.com/assetlens/assetlens/pkg/blob"
	"github.com/assetlens/assetlens/pkg/offsetptr"
)

// A tool edits the machine as ordinary Go values.
type (
	machineSource struct {
		Start  *stateSource
		States []*stateSource
	}
	stateSource struct {
		Name  string
		Speed []int32 // by ticks spent in the state; the last one holds
		On    map[string]*stateSource
	}
)

// The game reads it through views with the same field names.
type (
	machine struct {
		Start  offsetptr.Ptr[state]
		States offsetptr.Slice[offsetptr.Ptr[state]]
	}
	state struct {
		Name  offsetptr.String
		Speed offsetptr.Slice[int32]
		On    offsetptr.StringMap[offsetptr.Ptr[state]]
	}
)

type guard struct {
	state    *state
	ticks    int
	distance int32
}

func (g *guard) tick(event string) {
	if next := g.state.On.Get(event); next != nil {
		g.state, g.ticks = next.Get(), 0
	}
	g.distance += *g.state.Speed.At(min(g.ticks, g.state.Speed.Len()-1))
	g.ticks++
}

func bake(path string) error {
	patrol := &stateSource{Name: "patrol", Speed: []int32{0, 1}}
	search := &stateSource{Name: "search", Speed: []int32{0, 1}}
	chase := &stateSource{Name: "chase", Speed: []int32{1, 2, 4}}
	patrol.On = map[string]*stateSource{"noise": search, "seen": chase}
	search.On = map[string]*stateSource{"quiet": patrol, "seen": chase}
	chase.On = map[string]*stateSource{"lost": search}

	var stats blob.Stats
	data, err := blob.Build[machine](&machineSource{patrol, []*stateSource{patrol, search, chase}}, blob.WithStats(&stats))
	if err != nil {
		return err
	}
	fmt.Printf("%d bytes of data, after sharing saved %d\n", stats.Reduced, stats.Saved())
	return os.WriteFile(path, data, 0o600)
}

func play(path string) error {
	file, err := blob.Open[machine](path)
	if err != nil {
		return err
	}
	defer file.Close()

	events := []string{"noise", "", "seen", "", "", "lost", "quiet", ""}
	guards := make([]guard, 1000)
	var running sync.WaitGroup
	for i := range guards {
		running.Go(func() {
			guards[i].state = file.Root().Start.Get()
			for now := range 100 {
				guards[i].tick(events[(i+now)%len(events)])
			}
		})
	}
	running.Wait()
	report(file.Root(), guards)
	return nil
}

func report(m *machine, guards []guard) {
	counts, distance := map[*state]int{}, int32(0)
	for _, g := range guards {
		counts[g.state]++
		distance += g.distance
	}
	for _, s := range m.States.All() {
		fmt.Printf("%s: %d guards\n", s.Get().Name.String(), counts[s.Get()])
	}
	fmt.Println("distance:", distance)
}

func run() error {
	folder, err := os.MkdirTemp("", "statemachine")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // only a temporary file is at stake
	path := filepath.Join(folder, "guard.blob")
	if err := bake(path); err != nil {
		return err
	}
	return play(path)
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
