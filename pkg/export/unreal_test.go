package export_test

import (
	"errors"
	"slices"
	"testing"

	ut "github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/pkg/archive"
	"github.com/assetlens/assetlens/pkg/export"
)

func unrealAssets(t *testing.T, made *ut.Package) (found []export.Asset) {
	t.Helper()
	p, err := archive.Open(made.Write(t, t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	for _, a := range export.UnrealPackage(p) {
		found = append(found, a)
	}
	return found
}

func TestUnrealImageIsSmallerOnlyIfAllowed(t *testing.T) {
	p := ut.New("A", ut.UE4Cooked)
	p.Export("Light", 0, "Lamp")
	p.CookedTexture("Texture2D", "T", "PF_G8", 1, []ut.Mip{
		{Width: 2, Height: 2, Payload: ut.Payload{Data: make([]byte, 4), Flags: bulk.InSeparateFile}},
		{Width: 1, Height: 1, Payload: ut.Payload{Data: []byte{7}}},
	}, nil)
	a := unrealAssets(t, p)[0]
	if _, err := a.Image(); !errors.Is(err, export.ErrMissingData) {
		t.Errorf("got %v", err)
	}
	img, err := a.AllowSmaller().Image()
	if err != nil {
		t.Fatal(err)
	}
	if red, _, _, _ := img.At(0, 0).RGBA(); img.Bounds().Dx() != 1 || red != 0x0707 {
		t.Errorf("got %v", img)
	}
}

func TestUnrealSound(t *testing.T) {
	a := unrealAssets(t, ut.Sample(t, "A", ut.UE1))[0]
	if s, err := a.Sound(); err != nil || s.Extension != "ogg" || !slices.Equal(s.Data, []byte("OggS and no more")) {
		t.Errorf("got %v, %v", s, err)
	}
	if kind := export.Unreal(&archive.Export{}).Kind(); kind != export.KindNone {
		t.Errorf("an export of no package has the kind %d", kind)
	}
}
