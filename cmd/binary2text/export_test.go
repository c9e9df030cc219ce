package main

import (
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func TestExportManual(t *testing.T) { clitest.Transcripts(t, "docs/export.md", "binary2text") }
