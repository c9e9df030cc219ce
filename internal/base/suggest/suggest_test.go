package suggest

import "testing"

func TestClosest(t *testing.T) {
	candidates := []string{"list", "diff", "x", "m_Name", "m_LocalPosition", "m_LocalRotation"}
	for typed, want := range map[string]string{
		"lsit": "list", "dif": "diff", "name": "m_Name", "M_NAME": "m_Name", "m_LocalPositon": "m_LocalPosition",
		"X": "x", "y": "", "level0": "", "list": "", "": "",
	} {
		if got, ok := Closest(typed, candidates); got != want || ok != (want != "") {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}
