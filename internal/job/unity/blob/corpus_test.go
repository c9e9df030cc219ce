package blob_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/assetlens/assetlens/internal/job/unity/blob"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/pkg/assets"
)

type strictObserver struct{ *testing.T }

func (o strictObserver) Unreadable(err error)                  { o.Error(err) }
func (o strictObserver) Damaged(err error)                     { o.Error(err) }
func (o strictObserver) Undecoded(_ *assets.Object, why error) { o.Error(why) }
func (strictObserver) Wrote(int)                               {}

func TestRealParticleSystemsShrinkToAFifth(t *testing.T) {
	corpus := os.Getenv("ASSETLENS_CORPUS")
	if corpus == "" {
		t.Skip("ASSETLENS_CORPUS is not set")
	}
	build, err := assets.Open(filepath.Join(corpus, "unity", "evilpomelo", "effect.ab"))
	if err != nil {
		t.Fatal(err)
	}
	defer build.Close()
	options := blob.Options{Selection: dump.Selection{Types: []string{"ParticleSystem"}}, Reduce: true}
	result, err := blob.Convert(build.Files(), options, strictObserver{t})
	if err != nil {
		t.Fatal(err)
	}
	if total := result.Total(); total.Objects == 0 || total.Reduced > total.Plain/5 {
		t.Errorf("got %+v", total)
	}
}
