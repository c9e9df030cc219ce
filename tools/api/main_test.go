package main

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m, map[string]func(){"api": main}) }

func TestScripts(t *testing.T) {
	// With the same settings, the scripts find the standard library already compiled.
	names := []string{"GOCACHE", "GOFLAGS", "CGO_ENABLED", "GOARCH"}
	values, err := run("go", append([]string{"env"}, names...)...)
	if err != nil {
		t.Fatal(err)
	}
	clitest.Run(t, testscript.Params{Setup: func(env *testscript.Env) error {
		for i, value := range strings.Split(values, "\n")[:len(names)] {
			env.Setenv(names[i], value)
		}
		return nil
	}})
}
