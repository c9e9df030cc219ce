package gfxformat

import (
	"testing"

	"github.com/assetlens/assetlens/internal/unity/unityver"
)

func TestVertexNumbersByVersion(t *testing.T) {
	for version, want := range map[string][2]Vertex{
		"5.6.1f1": {PackedColor, UInt8}, "2018.4.0f1": {PackedColor, UNorm8}, "2019.1.0f1": {UNorm8, SNorm8}, "": {UNorm8, SNorm8},
	} {
		for i := range want {
			if got, known := VertexOf(int64(2+i), unityver.Parse(version)); !known || got != want[i] {
				t.Errorf("%s: format %d is %s, want %s", version, 2+i, got, want[i])
			}
		}
	}
	if _, known := VertexOf(12, 0); known {
		t.Error("format 12 is known")
	}
}

func TestTextureNames(t *testing.T) {
	for number, want := range map[Texture]string{12: "DXT5", 47: "ETC2_RGBA8", 74: "RGBA64", 38: "format 38", -1: "format -1"} {
		if got := number.String(); got != want {
			t.Errorf("format %d is %s, want %s", number, got, want)
		}
	}
}
