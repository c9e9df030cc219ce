package typesource

import (
	"errors"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/tpktest"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func builtIn(class int32, version string) *typetree.Node {
	return enginetype.Engine{Version: at(version)[0]}.Class(class)
}

func TestBuiltInClassIsFoundByHashAlone(t *testing.T) {
	inFolder(t, files{})
	raised := builtIn(classid.Texture2D, "6000.6")
	raised.Version++
	for stated, want := range map[string]*typetree.Node{
		"2022.3": builtIn(classid.Texture2D, "2022.3"),
		"2021.3": builtIn(classid.Texture2D, "2019.4.20"),
		"6000.6": raised,
	} {
		if found := load(t).ByHash(classid.Texture2D, want.Hash(), at(stated)); !found.Confirmed || found.Source != BuiltIn || found.Tree.Hash() != want.Hash() {
			t.Errorf("%s: found %+v", stated, found)
		}
	}
}

// A Mesh of 6000.6 has the size of the one before, and other fields.
func TestBuiltInGuessOutranksAnOutdatedDatabase(t *testing.T) {
	old := tpktest.Revision{Since: "6000.4", Release: builtIn(classid.Mesh, "6000.4")}
	inFolder(t, files{"db": tpktest.File(tpktest.Class{ID: classid.Mesh, Revisions: []tpktest.Revision{old}})})
	found, err := load(t, "db").Guess(classid.Mesh, typetree.Hash{1}, at("6000.6"), func(*typetree.Node) bool { return true })
	if err != nil || found.Confirmed || found.Tree.Child("m_PreBakeConvexCollisionMesh") == nil || !errors.Is(found.Lacking, ErrNotInDatabase) {
		t.Errorf("found %+v, %v", found, err)
	}
}
