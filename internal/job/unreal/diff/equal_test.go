package diff_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	fielddiff "github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unreal/diff"
	"github.com/assetlens/assetlens/internal/testkit/paktest"
	"github.com/assetlens/assetlens/internal/testkit/zentest"
)

func TestEqualHashesDoNotHideDamage(t *testing.T) {
	sound := zentest.Of(505, zentest.Lamp("/Game/Lamp", 1, ""))
	flip := func(data []byte) []byte { data[len(sound.Chunks[0].Data)-1]++; return data }
	cut := func(data []byte) []byte { return data[:len(sound.Chunks[0].Data)-1] }
	ballast := paktest.Pak{Version: 11, MountPoint: "/", Files: []paktest.File{
		{Name: "Movie.bk2", Data: make([]byte, limits.IoStoreVerifiedDiff), Method: "Zstd"},
	}}.Bytes()
	for name, c := range map[string]struct {
		damage              func([]byte) []byte
		large, verify, seen bool
	}{
		"small":           {damage: flip, seen: true},
		"large":           {damage: flip, large: true},
		"large, verified": {damage: flip, large: true, verify: true, seen: true},
		"large and cut":   {damage: cut, large: true, seen: true},
	} {
		beside := files{}
		if c.large {
			beside["Movies.pak"] = ballast // only on one side, so that it is not read
		}
		before, after := beside.write(t), t.TempDir()
		toc, partitions := sound.Bytes()
		for path, data := range map[string][]byte{
			filepath.Join(before, "A.utoc"): toc, filepath.Join(before, "A.ucas"): append([]byte{}, partitions[0]...),
			filepath.Join(after, "A.utoc"): toc, filepath.Join(after, "A.ucas"): c.damage(append([]byte{}, partitions[0]...)),
		} {
			if err := os.WriteFile(path, data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		var log status.Log
		err := diff.Run(t.Context(), io.Discard, before, after, diff.Options{Verify: c.verify}, fielddiff.Style{}, &log)
		noted := strings.Contains(strings.Join(log.Messages(), ""), "took 1 file as equal")
		if seen := err != nil || log.Err() != nil; seen != c.seen || noted == seen {
			t.Errorf("%s: %v, %v, %q", name, err, log.Err(), log.Messages())
		}
	}
}
