// Package clitest runs a command's test scripts, and compares golden files.
// "go test -update" rewrites the expected output of both.
//
//	func TestMain(m *testing.M) { clitest.Main(m, map[string]func(){"webextract": main}) }
//	func TestScripts(t *testing.T) { clitest.Run(t, testscript.Params{}) }
//
// Besides testscript's own commands, a script has $FIXTURES, the repository's
// fixtures folder, and:
//
//	exits CODE PROGRAM ARG...  run like exec, and demand that exit code
//	tree DIR                   print each file under DIR with its size, for "cmp stdout"
//	truncate FILE SIZE         cut a file short
//	poke FILE OFFSET HEX       overwrite bytes
package clitest

import (
	"bytes"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// noRaceSleep stops the race detector from sleeping for a second at every exit.
const noRaceSleep = "GORACE=atexit_sleep_ms=0"

var update = flag.Bool("update", false, "rewrite golden output")

// Updating reports whether the tests were asked to rewrite what they expect.
func Updating() bool { return *update }

// Main runs the tests, with each of programs available to scripts under its name.
func Main(m *testing.M, programs map[string]func()) { testscript.Main(m, programs) }

// Run runs the scripts in testdata/script. The params may add a Setup and Cmds.
func Run(t *testing.T, params testscript.Params) {
	t.Helper()
	if params.Dir == "" && params.Files == nil {
		params.Dir = filepath.Join("testdata", "script")
	}
	params.UpdateScripts, params.RequireUniqueNames = *update, true
	commands := scriptCommands()
	maps.Copy(commands, params.Cmds)
	params.Cmds = commands
	setup, fixtures := params.Setup, filepath.Join(Root(t), "fixtures")
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("FIXTURES", fixtures)
		env.Vars = append(env.Vars, noRaceSleep)
		if setup == nil {
			return nil
		}
		return setup(env)
	}
	testscript.Run(t, params)
}

// Root returns the repository's top folder.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "LICENSE")); err == nil {
			return dir
		}
	}
	t.Fatal("the test does not run inside the repository")
	return ""
}

// Golden fails the test unless the file at path holds got.
func Golden(t testing.TB, path string, got []byte) {
	t.Helper()
	if *update {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, got, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v (go test -update writes it)", err)
	}
	if bytes.Equal(got, want) {
		return
	}
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	start := bytes.LastIndexByte(got[:same], '\n') + 1
	t.Errorf("%s:%d differs (go test -update rewrites it)\n got: %.200q\nwant: %.200q",
		path, bytes.Count(got[:start], []byte("\n"))+1, got[start:], want[start:])
}
