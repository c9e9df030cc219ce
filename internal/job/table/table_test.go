package table

import (
	"bufio"
	"io"
	"strconv"
	"strings"
	"testing"
)

func sampleTable(rows int) *Table {
	names := []string{"Crate", "", "  indented", "木箱", "a\x1b[31mb\n", "naïve", strings.Repeat("long name ", 30)}
	table := New(">ID", "NAME", "m_Type", ">SIZE")
	for i := range rows {
		table.Add(strconv.Itoa(i*37-40), names[i%len(names)], "Mesh", strconv.Itoa(i*i))
	}
	return table
}

func TestTable(t *testing.T) {
	table := sampleTable(5)
	table.Add("9")
	var got strings.Builder
	if err := table.Write(&got); err != nil {
		t.Fatal(err)
	}
	want := ` ID  NAME          m_Type  SIZE
-40  Crate         Mesh       0
 -3                Mesh       1
 34    indented    Mesh       4
 71  木箱          Mesh       9
108  a\x1b[31mb\n  Mesh      16
  9
`
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
}

func TestLongTablesLookLikeShortOnes(t *testing.T) {
	allEmpty := New("A", "", "B")
	allEmpty.Add("x", "", "y")
	for _, table := range []*Table{sampleTable(0), sampleTable(30), allEmpty} {
		var short, long strings.Builder
		rendered, padded := bufio.NewWriter(&short), bufio.NewWriter(&long)
		table.pad(padded)
		if table.render(rendered) != nil || rendered.Flush() != nil || padded.Flush() != nil {
			t.Fatal("cannot write")
		}
		if short.String() != long.String() {
			t.Errorf("tablewriter gives\n%s\nbut padding gives\n%s", &short, &long)
		}
	}
}

func BenchmarkTable(b *testing.B) {
	for _, rows := range []int{manyRows, manyRows + 1} {
		b.Run(strconv.Itoa(rows), func(b *testing.B) {
			table := sampleTable(rows)
			for b.Loop() {
				if err := table.Write(io.Discard); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
