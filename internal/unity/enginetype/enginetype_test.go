package enginetype

import (
	"testing"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/unityver"
)

// The hashes are those that real players of these versions store.
func TestClassesHaveUnitysHashes(t *testing.T) {
	for _, c := range []struct {
		version string
		class   int32
		hash    string
	}{
		{"5.4.1f1", classid.MonoScript, "2da9c96f9efc8b31a480d5b8858755f3"},
		{"5.4.1f1", classid.GameObject, "40da10691c0dcc34b5660762da133b32"},
		{"2017.1.1f1", classid.MonoScript, "2da9c96f9efc8b31a480d5b8858755f3"},
		{"2017.1.1f1", classid.GameObject, "a372646834bcaf26eab1d21b29e39553"},
		{"2019.1.14f1", classid.MonoScript, "f46e8e30ecc293493f18ab27134210ee"},
		{"2019.1.14f1", classid.GameObject, "86e34eb8ee7642b089fb98c9d81dd9b0"},
		{"6000.4.0f1", classid.MonoScript, "1ef11aca485740f58970222ce928d7e9"},
		{"6000.4.0f1", classid.GameObject, "86e34eb8ee7642b089fb98c9d81dd9b0"},
	} {
		if got := (Engine{Version: unityver.Parse(c.version)}).Class(c.class).Hash().String(); got != c.hash {
			t.Errorf("%s in %s: got %s, want %s", classid.Name(c.class), c.version, got, c.hash)
		}
	}
}
