package blob_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unity/blob"
)

func TestRealParticleSystemsShrinkToAFifth(t *testing.T) {
	corpus := os.Getenv("ASSETLENS_CORPUS")
	if corpus == "" {
		t.Skip("ASSETLENS_CORPUS is not set")
	}
	options := blob.Options{Reduce: true}
	options.Types = []string{"ParticleSystem"}
	var log status.Log
	result, err := blob.Convert(t.Context(), filepath.Join(corpus, "unity", "evilpomelo", "effect.ab"), options, &log)
	if err != nil || !log.Clean() || result.LeftOut > 0 {
		t.Fatal(err, log.Err(), log.Messages())
	}
	if total := result.Total(); total.Objects == 0 || total.Reduced > total.Plain/5 {
		t.Errorf("got %+v", total)
	}
}
