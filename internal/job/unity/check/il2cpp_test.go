package check_test

import (
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unity/check"
	"github.com/assetlens/assetlens/internal/testkit/il2cpptest"
	"github.com/assetlens/assetlens/internal/testkit/playertest"
)

func TestEachWebBuildOfAFolderHasItsOwnCode(t *testing.T) {
	playertest.WithoutUserSources(t)
	compile := func(assembly string) *il2cpptest.Code {
		return il2cpptest.Compile(31, il2cpptest.ClassesOf(playertest.Fixture(t, assembly), playertest.Fixture(t, "Game_Data/Managed/UnityEngine.CoreModule.dll")))
	}
	short, long := compile("Game_Data/Managed/Assembly-CSharp.dll"), compile("ScriptAssemblies/Assembly-CSharp.dll")
	for _, withBinary := range []bool{true, false} {
		files := map[string][]byte{
			"a.data": short.WebData(playertest.Windows().Player(playertest.Turret(false))), "a.wasm": short.Binary(il2cpptest.Wasm, 0),
			"b.data": long.WebData(playertest.Windows().Player(playertest.Turret(true))),
		}
		if withBinary {
			files["b.wasm"] = long.Binary(il2cpptest.Wasm, 0)
		}
		report, err := check.Run(t.Context(), check.Options{Content: playertest.Write(t, t.TempDir(), files)}, new(status.Log))
		if err != nil {
			t.Fatal(err)
		}
		for _, problem := range report.Problems {
			t.Errorf("with the second binary %v: %s", withBinary, problem.Cause)
		}
	}
}
