package unityver

import "testing"

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		" 2022.3.10f1\r\n":       "2022.3.10f1",
		"\ufeff“2022.3.10F2”":    "2022.3.10f2",
		"v2021.3":                "2021.3.0f1",
		"Unity 6.1":              "6000.1.0f1",
		"Unity 6.1 (6000.1.4f1)": "6000.1.4f1",
		"m_EditorVersionWithRevision: 2022.3.10f1 (ff3792e53c62)": "2022.3.10f1",
		"latest": "",
		"0.0.0":  "",
	} {
		if got := Find(text); got != Parse(want) {
			t.Errorf("Find(%q) = %s, want %s", text, got, want)
		}
	}
}
