package archive_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/pkg/archive"
)

func TestEnumeratorsAndOtherExports(t *testing.T) {
	made := upktest.New("Kinds", upktest.Editor(427))
	made.Enum("EFuel", "Oil", "Gas", "EFuel_MAX")
	made.Function(0, "Odd", "ee")
	p, err := archive.Open(made.Write(t, t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	want := []archive.Enumerator{{Name: "EFuel::Oil"}, {Name: "EFuel::Gas", Value: 1}, {Name: "EFuel::EFuel_MAX", Value: 2}}
	if got, err := p.Export("EFuel").Enumerators(); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if node, err := p.Export("EFuel").Node(); node != nil || err != nil {
		t.Errorf("an enum as a node: %v, %v", node, err)
	}
	var format *archive.FormatError
	if f, err := p.Export("Odd").Function(); f != nil || !errors.As(err, &format) {
		t.Errorf("a token that is not known: %v, %v", f, err)
	}
}
