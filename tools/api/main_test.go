package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/assetlens/assetlens/internal/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m, map[string]func(){"api": main}) }

func TestScripts(t *testing.T) {
	cache, err := run("go", "env", "GOCACHE")
	if err != nil {
		t.Fatal(err)
	}
	clitest.Run(t, testscript.Params{Setup: func(env *testscript.Env) error {
		env.Setenv("GOCACHE", cache[:len(cache)-1])
		return nil
	}})
}
