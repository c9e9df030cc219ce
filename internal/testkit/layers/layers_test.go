// Package layers holds the rules on which package may import which, as
// go/build/deps_test.go does for Go itself. docs/architecture.md explains them.
package layers

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/assetlens/assetlens/"

// A group is folders of the module, or other modules, each with all that is below it.
type group []string

func (g group) holds(pkg string) bool {
	return slices.ContainsFunc(g, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
}

var (
	base       = group{"internal/base"}
	codec      = group{"internal/codec"}
	files      = group{"internal/files"}
	media      = group{"internal/media"}
	unity      = group{"internal/unity", "internal/blobfmt", "pkg/addressables", "pkg/assets", "pkg/blob", "pkg/bundle", "pkg/offsetptr", "pkg/serialized", "pkg/typetree"}
	unreal     = group{"internal/unreal", "pkg/archive", "pkg/iostore", "pkg/pak"}
	unityJobs  = group{"internal/job/unity"}
	unrealJobs = group{"internal/job/unreal"}
	jobs       = group{"internal/job"}
	facades    = group{"pkg/export", "pkg/inspect"}
	programs   = group{"cmd", "examples", "fixtures", "tools", "internal/testkit"}
	heavy      = group{"github.com/ncruces/go-sqlite3", "github.com/olekukonko/tablewriter", "github.com/spf13/pflag", "golang.org/x/term"}
)

// layers says what each group may import of ours, besides itself. A package
// belongs to the first group that holds it.
var layers = []struct {
	group
	below []group
}{
	{base, nil},
	{codec, []group{base}},
	{files, []group{base, codec}},
	{media, []group{base}},
	{unity, []group{base, codec, files, media}},
	{unreal, []group{base, codec, files, media}},
	{unityJobs, []group{base, codec, files, media, unity, jobs}},
	{unrealJobs, []group{base, codec, files, media, unreal, jobs}},
	{jobs, []group{base, codec, files, media}},
	{facades, []group{base, codec, files, media, unity, unreal, jobs, unityJobs, unrealJobs}},
	{group{"internal/cli"}, []group{base, files, jobs}},
}

func layerOf(pkg string) int {
	for i, layer := range layers {
		if layer.holds(pkg) {
			return i
		}
	}
	return -1
}

func mayImport(from, to string) bool {
	if strings.Contains(strings.Split(to, "/")[0], ".") || programs.holds(from) {
		return true
	}
	own, other := layerOf(from), layerOf(to)
	if own < 0 || other < 0 {
		return false
	}
	return own == other || slices.ContainsFunc(layers[own].below, func(g group) bool { return slices.Equal(g, layers[other].group) })
}

// graph has the imports of each of our packages, less the standard library and without the module's path.
type graph map[string][]string

func load(t *testing.T) graph {
	t.Helper()
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	g := graph{}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from := strings.TrimPrefix(paths[0], module)
		g[from] = nil
		// Listing the folder makes go test drop its cached result when a file there changes.
		if _, err := os.ReadDir(filepath.Join("../../..", from)); err != nil {
			t.Fatal(err)
		}
		for _, path := range paths[1:] {
			if strings.Contains(strings.Split(path, "/")[0], ".") {
				g[from] = append(g[from], strings.TrimPrefix(path, module))
			}
		}
	}
	return g
}

// routeTo returns a chain of imports from pkg into the group, or nil.
func (g graph) routeTo(target group, pkg string, seen map[string]bool) []string {
	if target.holds(pkg) {
		return []string{pkg}
	}
	if seen[pkg] {
		return nil
	}
	seen[pkg] = true
	for _, next := range g[pkg] {
		if route := g.routeTo(target, next, seen); route != nil {
			return append([]string{pkg}, route...)
		}
	}
	return nil
}

func (g graph) violations() (found []string) {
	for _, from := range slices.Sorted(maps.Keys(g)) {
		if layerOf(from) < 0 && !programs.holds(from) {
			found = append(found, from+" is in no layer")
		}
		for _, to := range g[from] {
			if !mayImport(from, to) {
				found = append(found, fmt.Sprintf("%s may not import %s", from, to))
			}
		}
		if route := g.routeTo(heavy, from, map[string]bool{}); route != nil && strings.HasPrefix(from, "pkg/") {
			found = append(found, "embedders would link "+strings.Join(route, " -> "))
		}
	}
	return found
}

func TestLayers(t *testing.T) {
	for _, violation := range load(t).violations() {
		t.Error(violation)
	}
}

func TestPlantedImportsAreFound(t *testing.T) {
	clean := load(t)
	for _, planted := range [][2]string{
		{"internal/base/cursor", "internal/files/input"},
		{"internal/media/audio", "internal/codec"},
		{"internal/unity/tpk", "internal/unreal/wire"},
		{"pkg/pak", "internal/job/tally"},
		{"internal/job/tally", "pkg/assets"},
		{"internal/job/unity/dump", "internal/cli"},
		{"internal/job/unreal/dump", "internal/job/unity/dump"},
		{"internal/files/input", "internal/testkit/corpus"},
		{"internal/base/textfmt", "golang.org/x/term"},
	} {
		g := maps.Clone(clean)
		g[planted[0]] = append(slices.Clone(g[planted[0]]), planted[1])
		if len(g.violations()) <= len(clean.violations()) {
			t.Errorf("%s could import %s", planted[0], planted[1])
		}
	}
}
