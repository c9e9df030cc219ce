package assets_test

import (
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/corpus"
	"github.com/assetlens/assetlens/internal/testkit/gamegen"
	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/assets"
)

func ExampleObject_Children() {
	build, err := assets.Open("../../fixtures/unity/lighthouse.bundle")
	if err != nil {
		log.Fatal(err)
	}
	defer build.Close()
	for object, err := range build.Objects() {
		if err != nil || object.Name() != "Lighthouse" {
			continue
		}
		for child, err := range object.Children() {
			if err != nil {
				log.Print(err)
				continue
			}
			for component, err := range child.Components() {
				if err != nil {
					log.Print(err)
					continue
				}
				fmt.Println(child.Name(), "has a", component.TypeName())
			}
		}
	}
	// Output:
	// Lamp has a Transform
	// Lamp has a MonoBehaviour
}

func openFirstFile(t *testing.T, path string, options ...assets.Option) *assets.File {
	t.Helper()
	build, err := assets.Open(path, options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = build.Close() })
	for file, err := range build.Files() {
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	t.Fatal("no file")
	return nil
}

func TestReferences(t *testing.T) {
	file := openFirstFile(t, "../../fixtures/unity/lighthouse.bundle")
	references, err := file.Object(4).References()
	if got := fmt.Sprint(references); err != nil || got != "[{{0 5} m_Component[0].component Object} {{0 6} m_Component[1].component Object}]" {
		t.Errorf("got %s, %v", got, err)
	}
	if got, err := file.Object(3).FollowValue(file.Object(3).Field("m_Children[0]")); got != file.Object(5) {
		t.Errorf("got %v, %v", got, err)
	}
	// A script without its code still has its first two.
	playertest.WithoutUserSources(t)
	folder := playertest.Write(t, t.TempDir(), playertest.Windows().Player(playertest.Turret(false)))
	references, err = openFirstFile(t, filepath.Join(folder, "level0")).Object(2).References()
	if len(references) != 2 || references[1].Field != "m_Script" || !errors.Is(err, assets.ErrNoTypeTree) {
		t.Errorf("got %v, %v", references, err)
	}
}

func TestHierarchyOfOtherObjects(t *testing.T) {
	texture := openFirstFile(t, "../../fixtures/unity/lighthouse.bundle").Object(8)
	owner, ownerErr := texture.GameObject()
	parent, parentErr := texture.Parent()
	if owner != nil || parent != nil || ownerErr != nil || parentErr != nil {
		t.Errorf("got %v, %v and %v, %v", owner, ownerErr, parent, parentErr)
	}
	for o, err := range texture.Children() {
		t.Errorf("got the child %v, %v", o, err)
	}
}

func TestPointerToTheWrongClassIsDamage(t *testing.T) {
	f, folder := &gamegen.File{Name: "level0"}, t.TempDir()
	f.Add(1, gamegen.GameObject{Components: []gamegen.Pointer{gamegen.Local(2)}})
	f.Add(2, gamegen.Transform{GameObject: gamegen.Local(1), Father: gamegen.Local(1)})
	if err := f.WriteLoose(folder); err != nil {
		t.Fatal(err)
	}
	_, err := openFirstFile(t, folder).Object(1).Parent()
	if format, ok := errors.AsType[*assets.FormatError](err); !ok || format.Path != "m_Father" {
		t.Errorf("got %v", err)
	}
}

func TestSearchBuild(t *testing.T) {
	user, shared, near, far := &gamegen.File{Name: "level0"}, &gamegen.File{Name: "shared.assets"}, t.TempDir(), t.TempDir()
	shared.Add(7, gamegen.Material{Name: "Brass"})
	user.Add(1, gamegen.RenderSettings{Skybox: user.External("shared.assets", 7)})
	if err := errors.Join(user.WriteLoose(near), shared.WriteLoose(far)); err != nil {
		t.Fatal(err)
	}
	other, err := assets.Open(far)
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	if sky, err := openFirstFile(t, near, assets.WithSearchBuild(other)).Object(1).Follow("m_SkyboxMaterial"); err != nil || sky.Name() != "Brass" {
		t.Errorf("got %v, %v", sky, err)
	}
}

// Each link is stored twice, and the two must agree: in every version, with a tree or without.
func TestHierarchyOfCorpus(t *testing.T) {
	playertest.WithoutUserSources(t)
	build, err := assets.Open(corpus.Path(t, "unity"))
	if err != nil {
		t.Fatal(err)
	}
	defer build.Close()
	var formats []int
	withoutTree := 0
	for o, err := range build.Objects() {
		if err == nil && o.Class == classid.GameObject {
			if withoutTree += checkLinks(t, o); !slices.Contains(formats, o.File.Format) {
				formats = append(formats, o.File.Format)
			}
		}
	}
	if slices.Min(formats) > 9 || slices.Max(formats) < 22 || withoutTree == 0 {
		t.Errorf("met the formats %v, and %d components without a tree", formats, withoutTree)
	}
}

func checkLinks(t *testing.T, o *assets.Object) (withoutTree int) {
	t.Helper()
	for component, err := range o.Components() {
		if err != nil {
			t.Fatalf("%s: %v", o, err)
		}
		if owner, err := component.GameObject(); owner != o {
			t.Fatalf("%s belongs to %v, not %s: %v", component, owner, o, err)
		}
		if _, err := component.Plan(); err != nil {
			withoutTree++
		}
	}
	for child, err := range o.Children() {
		if err != nil {
			t.Fatalf("%s: %v", o, err)
		}
		if parent, err := child.Parent(); parent != o {
			t.Fatalf("%s is below %v, not %s: %v", child, parent, o, err)
		}
	}
	return withoutTree
}
