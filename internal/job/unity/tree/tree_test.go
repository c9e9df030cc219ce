package tree

import (
	"fmt"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/testkit/gamegen"
)

// add adds GameObject n and its Transform, whose ID is -n. A father of 0 is none.
func add(f *gamegen.File, n, father int64, children ...int64) {
	transform := gamegen.Transform{GameObject: gamegen.Local(n), Father: gamegen.Local(-father)}
	for _, child := range children {
		transform.Children = append(transform.Children, gamegen.Local(-child))
	}
	f.Add(n, gamegen.GameObject{Name: fmt.Sprint("n", n), Components: []gamegen.Pointer{f.Add(-n, transform)}})
}

func drawn(t *testing.T, f *gamegen.File, o Options) (text string, problems error) {
	t.Helper()
	t.Chdir(t.TempDir())
	f.Name = "level0"
	if err := f.WriteLoose("."); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	var log status.Log
	if err := Run(t.Context(), &out, []string{f.Name}, o, &log); err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(strings.TrimPrefix(out.String(), "level0\n"), "  [Transform]", ""), log.Err()
}

func TestOrderSelectionAndDepth(t *testing.T) {
	f := new(gamegen.File)
	add(f, 1, 0, 3, 2)
	add(f, 2, 1)
	add(f, 3, 1, 4)
	add(f, 4, 3)
	add(f, 5, 0)
	var selected Options
	selected.IDs = []int64{-3}
	for want, o := range map[string]Options{
		"├── n1 #1\n│   ├── n3 #3\n│   │   └── n4 #4\n│   └── n2 #2\n└── n5 #5\n": {},
		"├── n1 #1  and 3 below\n└── n5 #5\n":                                     {Depth: 1},
		"└── n1 #1\n    └── n3 #3\n        └── n4 #4\n":                           selected,
	} {
		if got, err := drawn(t, f, o); got != want || err != nil {
			t.Errorf("got %v and\n%swant\n%s", err, got, want)
		}
	}
}

func TestDamageHidesNoGameObject(t *testing.T) {
	f := new(gamegen.File)
	add(f, 1, 2, 2) // a loop
	add(f, 2, 1, 1)
	add(f, 3, 0, 99) // a child that is not there
	add(f, 4, 3)     // a father that does not list it
	f.Add(5, gamegen.GameObject{Name: "n5\x1b", Components: []gamegen.Pointer{{}, f.Add(6, gamegen.MonoBehaviour{GameObject: gamegen.Local(5)})}})
	got, err := drawn(t, f, Options{})
	if want := "├── n3 #3\n├── n5\\x1b #5  [missing component, missing script]\n├── n1 #1\n│   └── n2 #2\n└── n4 #4\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	for _, want := range []string{"object -99", "GameObject 1: " + errListedTwice.Error(), "GameObject 4: " + errUnreached.Error()} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v lacks %q", err, want)
		}
	}
}

func TestDepthIsBounded(t *testing.T) {
	const length = limits.HierarchyDepth + 3
	f := new(gamegen.File)
	for n := int64(1); n < length; n++ {
		add(f, n, n-1, n+1)
	}
	add(f, length, length-1)
	got, err := drawn(t, f, Options{JSON: true})
	if strings.Count(got, "\n") != length || strings.Count(got, `"depth":0`) != 2 || !strings.Contains(fmt.Sprint(err), errTooDeep.Error()) {
		t.Errorf("got %d lines and %v", strings.Count(got, "\n"), err)
	}
}
