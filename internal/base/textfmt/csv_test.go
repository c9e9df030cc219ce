package textfmt

import (
	"slices"
	"strings"
	"testing"
)

func TestCSVKeepsFormulasAsText(t *testing.T) {
	for cell, want := range map[Cell]string{
		{Text: "=1+1"}: "'=1+1", {Text: "+1"}: "'+1", {Text: "-1"}: "'-1", {Text: "@A1"}: "'@A1", {Text: "＝1"}: "'＝1",
		{Text: " \n=1"}: "\"' \n=1\"", {Text: "\tx"}: "'\tx",
		{Text: "-1", IsNumber: true}: "-1", {Text: "a=b"}: "a=b", {Text: `a,"=1`}: `"a,""=1"`, {}: "",
	} {
		var file strings.Builder
		if err := WriteCSV(&file, slices.Values([][]Cell{{cell}})); err != nil || file.String() != "\uFEFF"+want+"\n" {
			t.Errorf("%q: got %q, %v", cell.Text, file.String(), err)
		}
	}
}
