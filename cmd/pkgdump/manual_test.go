package main

import (
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func TestManual(t *testing.T) { clitest.Transcripts(t, "docs/unreal/pkgdump.md", "pkgdump") }

func TestExportManual(t *testing.T) { clitest.Transcripts(t, "docs/unreal/export.md", "pkgdump") }

func TestIoStoreManual(t *testing.T) { clitest.Transcripts(t, "docs/unreal/iostore.md", "pkgdump") }

func TestIndexManual(t *testing.T) { clitest.Transcripts(t, "docs/unreal/index.md", "pkgdump") }
