package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m, map[string]func(){"binary2text": main}) }

func TestReadme(t *testing.T) { clitest.Transcripts(t, "README.md", "binary2text") }

func TestCheckManual(t *testing.T) { clitest.Transcripts(t, "docs/unity/check.md", "binary2text") }

func TestScripts(t *testing.T) { clitest.Run(t, testscript.Params{}) }
