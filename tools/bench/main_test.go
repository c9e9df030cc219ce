package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m, map[string]func(){"bench": main, "peer": peer}) }

func TestScripts(t *testing.T) { clitest.Run(t, testscript.Params{}) }

// peer logs its label, and fails unless its folder is there and has not been used.
func peer() {
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err == nil {
		fmt.Fprintln(log, os.Args[1])
		fmt.Println("result")
		err = os.Mkdir(filepath.Join(os.Args[2], "used"), 0o777)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "no fresh folder")
		os.Exit(3)
	}
}

func TestRatiosPairRounds(t *testing.T) {
	var got strings.Builder
	err := report(&got, []string{"ours", "peer"}, [][]sample{
		{{10, 8, 0}, {100, 8, 0}, {20, 8, 0}},
		{{30, 4, 0}, {500, 4, 0}, {200, 4, 0}},
	})
	want := `1: ours
2: peer

#  WALL MS  RATIO  MIDDLE HALF   CPU MS  RATIO  PEAK MB  RATIO
1     20.0   1.00  1.00 to 1.00     8.0   1.00      0.0      -
2    200.0   5.00  4.00 to 7.50     4.0   0.50      0.0      -
`
	if err != nil || got.String() != want {
		t.Errorf("got %v\n%s", err, &got)
	}
}
