package glob

import "testing"

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"*blit*", "Hidden/BlitCopy", true},
		{"hidden/?lit", "Hidden/Blit", true},
		{"Crate", "Crate (1)", false},
		{"Tree[0]", "Tree[0]", true},
		{"Tree[0-3]", "Tree2", true},
		{"Tree[0-3]", "Tree4", false},
	} {
		p, err := Compile(c.pattern)
		if err != nil || p.Match(c.name) != c.want {
			t.Errorf("%q on %q: want %t (error %v)", c.pattern, c.name, c.want, err)
		}
	}
	if _, err := Compile("Tree["); err == nil {
		t.Error("an open bracket was accepted")
	}
}
