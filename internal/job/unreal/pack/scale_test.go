package pack

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/assetlens/assetlens/internal/testkit/upktest"
)

// manyEdits returns a package of n exports, and an edit that names each by its path, out of order,
// and gives it a number, a reference by path to a new import, and a new soft path.
func manyEdits(t testing.TB, n int) (subject, string) {
	p := upktest.New("Many", upktest.UE5)
	for i := range n {
		p.Export("Light", 0, fmt.Sprintf("Lamp%d", i), upktest.Int("Watts", 1))
	}
	s := subjectOf(t, p)
	var imports, exports []string
	for _, m := range s.Imports {
		imports = append(imports, fmt.Sprintf(`{"classPackage":%q,"className":%q,"outer":%d,"name":%q}`, m.ClassPackage.Text, m.ClassName.Text, m.Outer, m.Name.Text))
	}
	for i := range n {
		imports = append(imports, fmt.Sprintf(`{"classPackage":"/Script/CoreUObject","className":"Package","outer":0,"name":"/Game/P%d"}`, i))
		exports = append(exports, fmt.Sprintf(`{"path":"Lamp%d","properties":[{"name":"Watts","value":2},`+
			`{"name":"Skin","type":"ObjectProperty","value":"/Game/P%[1]d"},{"name":"Later","type":"SoftObjectProperty","value":"/Game/S%[1]d.S"}]}`, n-1-i))
	}
	return s, `{"imports":[` + strings.Join(imports, ",") + `],"exports":[` + strings.Join(exports, ",") + `]}`
}

// BenchmarkTenTimesTheEdits reports how much longer 15,000 edited exports take than 1,500.
// Each size counts by its fastest run, which other work on the machine disturbs least.
func BenchmarkTenTimesTheEdits(b *testing.B) {
	var subjects [2]subject
	var edits [2]string
	subjects[0], edits[0] = manyEdits(b, 1500)
	subjects[1], edits[1] = manyEdits(b, 15000)
	fastest := [2]time.Duration{time.Hour, time.Hour}
	for b.Loop() {
		for i, repeats := range [2]int{10, 1} {
			start := time.Now()
			for range repeats {
				subjects[i].edited(b, edits[i])
			}
			fastest[i] = min(fastest[i], time.Since(start)/time.Duration(repeats))
		}
	}
	b.ReportMetric(float64(fastest[1])/float64(fastest[0]), "times")
	b.ReportMetric(fastest[1].Seconds(), "s/15000")
}
