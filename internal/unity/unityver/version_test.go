package unityver

import "testing"

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"2022.3.40f1":   "2022.3.40f1",
		"2022.3.40f1c1": "2022.3.40f1",
		"4.6.4f1\n1":    "4.6.4f1",
		"5.5.0xNavMesh": "5.5.0x0",
		"6000.5.0a5":    "6000.5.0a5",
		"2021.3":        "2021.3.0f1",
		"5.6.1p4":       "5.6.1p4",
	} {
		if got := Parse(text).String(); got != want {
			t.Errorf("Parse(%q) = %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{"", "0.0.0", "5.x.x", "2022", "latest", "99999.1.0", "-1.2"} {
		if got := Parse(text); got != 0 {
			t.Errorf("Parse(%q) = %s, want zero", text, got)
		}
	}
}

func TestOrder(t *testing.T) {
	versions := []string{"5.6.7f1", "2017.1.0a2", "2017.1.0b1", "2017.1.0f1", "2017.1.0p1", "2017.1.10f1", "6000.0.0f1"}
	for i := 1; i < len(versions); i++ {
		if Parse(versions[i-1]) >= Parse(versions[i]) {
			t.Errorf("%s is not before %s", versions[i-1], versions[i])
		}
	}
	if v := Parse("2022.1.0a1"); !v.Since(2022, 1) || v.Since(2022, 2) {
		t.Errorf("an alpha does not belong to its release")
	}
}

func TestRanges(t *testing.T) {
	const backported Ranges = "..5.5 2019.4.9..2020.1 2020.1.0a15"
	for version, want := range map[string]struct {
		in   bool
		next Version
	}{
		"5.4.6f3": {true, At(5, 5, 0)}, "5.5.0a1": {false, At(2019, 4, 9)}, "2019.4.9f1": {true, At(2020, 1, 0)},
		"2020.1.0a14": {false, Parse("2020.1.0a15")}, "2020.1.0a15": {true, 0}, "6000.0.1f1": {true, 0},
	} {
		if in, next := backported.Contains(Parse(version)); in != want.in || next != want.next {
			t.Errorf("%s: got %t and %s", version, in, next)
		}
	}
}
