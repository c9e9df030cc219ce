package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m, map[string]func(){"pkgdump": main}) }

func TestReadme(t *testing.T) { clitest.Transcripts(t, "README.md", "pkgdump") }

func TestScripts(t *testing.T) { clitest.Run(t, testscript.Params{}) }
