package main

import (
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func TestExportManual(t *testing.T) { clitest.Transcripts(t, "docs/unity/export.md", "binary2text") }
