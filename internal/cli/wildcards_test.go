package cli

import (
	"path"
	"testing"
)

func TestWindowsPatternIgnoresCaseAndBrackets(t *testing.T) {
	for _, c := range []struct {
		arg, name string
		want      bool
	}{
		{"Build [1]/*.bundle", "Build [1]/A.BUNDLE", true},
		{"é[x]?.AB", "É[X]1.ab", true},
		{"*/level*", "Data/Level0", true},
		{"*.bundle", "a.bundles", false},
	} {
		if got, err := path.Match(windowsPattern(c.arg), c.name); got != c.want || err != nil {
			t.Errorf("%q on %q: got %t, %v", c.arg, c.name, got, err)
		}
	}
}
