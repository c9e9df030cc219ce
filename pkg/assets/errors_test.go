package assets_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/internal/testkit/tpktest"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// go doc shows no fields for an alias, so its comment lists them.
func TestAliasedErrorsDocumentTheirFields(t *testing.T) {
	format := reflect.TypeFor[assets.FormatError]()
	for source, errorType := range map[string]reflect.Type{
		"build.go": format, "../bundle/bundle.go": format, "../serialized/format.go": format, "../typetree/value.go": format,
		"../typetree/gotypes.go": reflect.TypeFor[typetree.TypeError](),
	} {
		text, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		for field := range errorType.Fields() {
			if !regexp.MustCompile(`//\t` + field.Name + ` +` + field.Type.String()).Match(text) {
				t.Errorf("%s does not list the field %s", source, field.Name)
			}
		}
	}
}

func TestErrorsNameNoCommand(t *testing.T) {
	folder := playertest.Write(t, t.TempDir(), map[string][]byte{"a": tpktest.File()})
	for _, path := range []string{filepath.Join(folder, "a"), "../../fixtures/players/zoo/Zoo.dll"} {
		_, openErr := assets.Open(path)
		_, bundleErr := bundle.Open(path)
		if !errors.Is(openErr, assets.ErrNotUnity) || !errors.Is(bundleErr, bundle.ErrNotBundle) {
			t.Fatalf("%s: got %v and %v", path, openErr, bundleErr)
		}
		if text := openErr.Error() + bundleErr.Error(); regexp.MustCompile(`binary2text|webextract|pkgdump| --`).MatchString(text) {
			t.Error(text)
		}
	}
}

func TestIgnoreConfigured(t *testing.T) {
	playertest.WithoutUserSources(t)
	t.Setenv("ASSETLENS_TYPES", "../../fixtures/unity/lighthouse.bundle")
	for _, ignore := range []bool{false, true} {
		types, err := assets.TypeSources{IgnoreConfigured: ignore}.Load()
		if err != nil {
			t.Fatal(err)
		}
		build, err := assets.Open("../../fixtures/unity/formats/no-trees", assets.WithTypes(types))
		if err != nil {
			t.Fatal(err)
		}
		missing := false
		for o := range build.Objects() {
			missing = missing || errors.Is(o.Value().Err(), assets.ErrNoTypeTree)
		}
		if err := build.Close(); err != nil || missing != ignore {
			t.Errorf("ignoring: %t; trees are missing: %t; %v", ignore, missing, err)
		}
	}
}
