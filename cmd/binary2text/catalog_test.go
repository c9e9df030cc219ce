package main

import (
	"archive/zip"
	"errors"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/assetlens/assetlens/internal/testkit/catalogtest"
	"github.com/assetlens/assetlens/internal/testkit/clitest"
)

func TestAddressablesManual(t *testing.T) {
	clitest.Transcripts(t, "docs/unity/addressables.md", "binary2text")
}

// The scripts start with the first release of the sample game in game/, its player
// as game.apk, and in plain/ a manifest of two bundles that they copy there.
func TestCatalogScripts(t *testing.T) {
	clitest.Run(t, testscript.Params{Dir: "testdata/catalog", Setup: func(env *testscript.Env) error {
		return errors.Join(
			catalogtest.WriteGame(env.WorkDir+"/game", false),
			catalogtest.WriteManifest(env.WorkDir+"/plain/plain", "menu", "ships/tug"),
			writeZip(env.WorkDir+"/game.apk", env.WorkDir+"/game"))
	}})
}

func writeZip(path, folder string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := zip.NewWriter(file)
	return errors.Join(w.AddFS(os.DirFS(folder)), w.Close(), file.Close())
}
