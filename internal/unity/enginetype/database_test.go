package enginetype_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/corpus"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/tpk"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func database(t *testing.T) *tpk.Database {
	t.Helper()
	data, err := os.ReadFile(corpus.Path(t, "tpk/uncompressed.tpk"))
	if err != nil {
		t.Fatal(err)
	}
	d, err := tpk.Read(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// Alphas and betas are compared too. There are no exceptions.
func TestClassesEqualTheDatabasesInEveryVersion(t *testing.T) {
	d, compared := database(t), 0
	for _, class := range enginetype.Classes() {
		for _, version := range d.Versions {
			revision, exists := d.At(class, version)
			if !version.Since(5, 0) || !exists {
				continue
			}
			want, err := d.Tree(revision, false)
			got := enginetype.Engine{Version: version}.Class(class)
			if err != nil || got == nil {
				t.Fatalf("%s in %s: described: %t; %v", classid.Name(class), version, got != nil, err)
			}
			if got.Hash() != want.Hash() {
				t.Errorf("%s in %s differs: %v", classid.Name(class), version, typetree.Compare(got, want))
				break
			}
			compared++
		}
	}
	t.Logf("%d trees compared", compared)
	if compared < 20000 {
		t.Errorf("only %d trees were compared", compared)
	}
}

func TestRevisionsHoldEveryLayoutOfTheDatabase(t *testing.T) {
	d := database(t)
	for _, class := range enginetype.Classes() {
		known := map[typetree.Hash]bool{}
		for tree := range enginetype.Revisions(class) {
			known[tree.Hash()] = true
		}
		for _, revision := range d.Revisions(class, 0) {
			if tree, _ := d.Tree(revision, false); revision.Since.Since(5, 0) && !known[tree.Hash()] {
				t.Errorf("%s of %s is missing", classid.Name(class), revision.Since)
			}
		}
	}
}

// The list leaves out the classes that only the editor has, whose IDs are 1000 or more.
func TestNamedClassesStartWithAName(t *testing.T) {
	d := database(t)
	for _, class := range d.Classes() {
		for _, revision := range d.Revisions(class, 0) {
			tree, _ := d.Tree(revision, false)
			if tree == nil {
				continue
			}
			starts := len(tree.Children) > 0 && tree.Children[0].Name == "m_Name"
			if listed := classid.IsNamed(class); listed && !starts || starts && !listed && class < 1000 && classid.IsKnown(class) {
				t.Errorf("%s in %s: listed %t, starts with a name %t", classid.Name(class), revision.Since, listed, starts)
			}
		}
	}
}
