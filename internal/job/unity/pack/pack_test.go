package pack

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/status"
	tt "github.com/assetlens/assetlens/internal/testkit/treetest"
	"github.com/assetlens/assetlens/pkg/serialized"
)

func TestRootThatIsNoStruct(t *testing.T) {
	var file bytes.Buffer
	w, err := serialized.NewWriter(serialized.Header{TypeTrees: true, UnityVersion: "2022.3.10f1"})
	if err == nil {
		err = w.Add(1, serialized.NewType(1, tt.Node("int", "Base")), tt.Data(7))
	}
	if err == nil {
		_, err = w.WriteTo(&file)
	}
	base := filepath.Join(t.TempDir(), "level0")
	if err == nil {
		err = os.WriteFile(base, file.Bytes(), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	_, err = Apply(t.Context(), &out, base, jsonedit.Records("edits", strings.NewReader(`{"id":1,"data":8}`)), new(status.Log))
	if err != nil || !bytes.HasSuffix(out.Bytes(), tt.Data(8)) {
		t.Errorf("got % x, %v", out.Bytes(), err)
	}
}
