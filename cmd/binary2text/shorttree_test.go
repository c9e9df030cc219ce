package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/internal/testkit/tpktest"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// settingsFile has an object of a class for each run of bytes, and no tree.
func settingsFile(t *testing.T, class int32, tree *typetree.Node, objects ...string) []byte {
	w := must[*serialized.Writer](t)(serialized.NewWriter(playertest.Windows().Header))
	of := serialized.NewType(class, tree)
	for i, data := range objects {
		must[int](t)(0, w.Add(int64(i+1), of, []byte(data)))
	}
	var file bytes.Buffer
	must[int64](t)(w.WriteTo(&file))
	return file.Bytes()
}

func TestBorrowedTreeThatFallsShortIsNoDamage(t *testing.T) {
	playertest.WithoutUserSources(t)
	const playerSettings = 129
	tree := enginetype.Struct("PlayerSettings", "Base", enginetype.String("productName"))
	const named = "\x04\x00\x00\x00Game"
	t.Chdir(playertest.Write(t, t.TempDir(), build{
		"db.tpk":    tpktest.File(tpktest.Class{ID: playerSettings, Revisions: []tpktest.Revision{{Since: "2019.1", Release: tree}}}),
		"longer":    settingsFile(t, playerSettings, tree, named+"TAIL"),
		"damaged":   settingsFile(t, playerSettings, tree, named, named+"JUNK"),
		"edit.json": []byte(`{"id":1,"data":{"productName":"Sequel 2"}}`),
	}))
	for _, args := range [][]string{
		{"--stdout", "longer"}, {"check", "longer"}, {"index", "longer", "-o", "i.db"}, {"pack", "edit.json", "--base", "longer", "-o", "edited"},
	} {
		if said := complaint(append(args, "--types", "db.tpk")...); said != "" {
			t.Error(said)
		}
	}
	if edited := must[[]byte](t)(os.ReadFile("edited")); !bytes.Contains(edited, []byte("Sequel 2TAIL")) {
		t.Errorf("the edit did not keep the rest of the object: %q", edited)
	}
	if said := complaint("diff", "longer", "edited", "--types", "db.tpk"); !strings.Contains(said, `productName: "Game" -> "Sequel 2"`) {
		t.Errorf("the diff does not name the field: %s", said)
	}
	if complaint("check", "damaged", "--types", "db.tpk") == "" {
		t.Error("bytes after one object of two are not damage")
	}
}
