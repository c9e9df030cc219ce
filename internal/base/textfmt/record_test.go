package textfmt

import (
	"strings"
	"testing"
)

func TestRecordEscapesEveryControlCode(t *testing.T) {
	var got strings.Builder
	err := WriteRecord(&got, []string{"\x1b\x7f\u009b2J\n<é>"})
	if want := `["\u001b\u007f\u009b2J\n<é>"]` + "\n"; err != nil || got.String() != want {
		t.Errorf("got %q, %v", &got, err)
	}
}
