package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

func readAll(r io.Reader) (records []Value, err error) {
	for record, err := range Records("a.json", r) {
		if err != nil {
			return records, err
		}
		records = append(records, record)
	}
	return records, nil
}

func parseOne(t *testing.T, text string) Value {
	t.Helper()
	records, err := readAll(strings.NewReader(text))
	if err != nil || len(records) != 1 {
		t.Fatalf("%s: %d records, %v", text, len(records), err)
	}
	return records[0]
}

// plain returns what encoding/json would, so that it can be the judge.
func plain(v Value) any {
	switch v.Kind() {
	case Object:
		members := map[string]any{}
		for key, value := range v.Members() {
			members[key] = plain(value)
		}
		return members
	case Array:
		elements := []any{}
		for _, element := range v.Elements() {
			elements = append(elements, plain(element))
		}
		return elements
	case Number:
		return json.Number(v.Literal())
	case Bool:
		return v.Literal() == "true"
	case String:
		return v.Literal()
	}
	return nil
}

func TestEveryWayToSaveReadsAlike(t *testing.T) {
	const first, second = `{"a":[1,-2.50e3,true,null],"b":"é\u00e9\ud83d\ude00😀\n\\"}`, `{"c":{}}`
	lines := first + "\n" + second + "\n"
	var pretty bytes.Buffer
	if err := json.Indent(&pretty, []byte("["+first+","+second+"]"), "", "\t"); err != nil {
		t.Fatal(err)
	}
	encoder, _ := zstd.NewWriter(nil)
	texts := map[string]string{
		"lines": lines, "one line": first + second, "list": pretty.String(),
		"CRLF": strings.ReplaceAll(lines, "\n", "\r\n"), "blank lines": "\n\n" + first + "\n \n" + second,
		"mark": byteOrderMark + lines, "two marks": byteOrderMark + first + "\n" + byteOrderMark + second,
		"zstd": string(encoder.EncodeAll([]byte(lines), nil)),
	}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, mark := range []unicode.BOMPolicy{unicode.IgnoreBOM, unicode.UseBOM} {
			texts[fmt.Sprint("UTF-16 ", order, mark)], _ = unicode.UTF16(order, mark).NewEncoder().String(lines)
		}
	}
	want := []any{
		map[string]any{"a": []any{json.Number("1"), json.Number("-2.50e3"), true, nil}, "b": "éé😀😀\n\\"},
		map[string]any{"c": map[string]any{}},
	}
	for name, text := range texts {
		records, err := readAll(iotest.OneByteReader(strings.NewReader(text)))
		if err != nil || len(records) != 2 || !reflect.DeepEqual([]any{plain(records[0]), plain(records[1])}, want) {
			t.Errorf("%s: got %v, %v", name, records, err)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for text, want := range map[string]string{
		"{\"a\":1,\n}":                      "line 1: remove the comma before }",
		"{\"a\":1\n\"b\":2}":                `line 2: want a comma, or the } that closes line 1, not "\"b\":2}"`,
		"{}\n{\"a\":[\n1":                   "line 3: the text ends early: want a comma, or the ] that closes line 2",
		"{'a':1}":                           `line 1: want a name in double quotes, not "'a':1}"`,
		`{"a" 1}`:                           `line 1: want a colon after the name, not "1}"`,
		`{"a":True}`:                        `line 1: want a value, not "True}"`,
		`{"a":01}`:                          `line 1: want a value, not "01}"`,
		`{"a":“x”}`:                         `line 1: want a value, not "\u201cx\u201d}"`,
		"{\n// why\n}":                      "line 2: JSON has no comments",
		"{\"a\":\"x\n}":                     "line 1: a string has no closing quote",
		"{\"a\":\"\t\"}":                    `line 1: a string holds the control code '\t', which must be escaped`,
		`{"a":"C:\Games"}`:                  `line 1: a string has an unknown escape; write a backslash as \\`,
		`{"a":"\ud83d"}`:                    `line 1: a string has half of a \u pair`,
		"{\"a\":\"caf\xe9\"}":               "line 1: a string is not UTF-8; save the file as UTF-8 or UTF-16",
		"ID: 1":                             `line 1: want a record, which starts with {, not "ID: 1"`,
		`{"a":` + strings.Repeat("[", 2000): "line 1: values are nested more than 1024 deep",
	} {
		_, err := readAll(strings.NewReader(text))
		if err == nil || err.Error() != "a.json: "+want {
			t.Errorf("%.40q:\n got %v\nwant a.json: %s", text, err, want)
		}
	}
}

func TestReadFailureIsNotTheEnd(t *testing.T) {
	records, err := readAll(io.MultiReader(strings.NewReader("{}\n{}\n"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	if len(records) != 2 || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("%d records, %v", len(records), err)
	}
}

func TestAccessors(t *testing.T) {
	int8s := func(v Value) (any, error) { return v.Int(8) }
	int64s := func(v Value) (any, error) { return v.Int(64) }
	uint64s := func(v Value) (any, error) { return v.Uint(64) }
	floats := func(v Value) (any, error) { return v.Float(32) }
	bools := func(v Value) (any, error) { return v.Bool() }
	texts := func(v Value) (any, error) { return v.Text() }
	binary := func(v Value) (any, error) { return v.Bytes() }
	for _, c := range []struct {
		get        func(Value) (any, error)
		text, want string
	}{
		{int8s, "-128", "-128"},
		{int8s, "128", "128 is out of range: want -128 to 127"},
		{int8s, `"1x"`, `want a whole number, not "1x"`},
		{int8s, "1.20e1", "12"},
		{int8s, "1200E-2", "12"},
		{int8s, "0.05e2", "5"},
		{int8s, "-0.0", "0"},
		{int8s, "1.0000000000000000000001", "want a whole number, not 1.0000000000000000000001"},
		{int8s, "1e99999999999", "1e99999999999 is out of range: want -128 to 127"},
		{int64s, "-9223372036854775807.0", "-9223372036854775807"},
		{uint64s, "18446744073709551615", "18446744073709551615"},
		{uint64s, "-1", "-1 is out of range: want 0 to 18446744073709551615"},
		{uint64s, "-0", "0"},
		{floats, "-0.0", "-0"},
		{floats, "0.1", fmt.Sprint(float64(float32(0.1)))},
		{floats, "3.4028235e38", fmt.Sprint(float64(math.MaxFloat32))},
		{floats, "1e39", "1e39 is out of range for a 32-bit float"},
		{floats, `"NaN"`, "NaN"},
		{floats, "-Infinity", "-Inf"},
		{floats, "[]", "want a number, not a list"},
		{bools, "1", "true"},
		{bools, `"true"`, `want true or false, not "true"`},
		{texts, `{"$base64":"/w=="}`, "\xff"},
		{texts, "null", "want a string, not null"},
		{binary, `"AQI"`, "[1 2]"},
		{binary, `"A?"`, "illegal base64 data at input byte 1"},
	} {
		got, err := c.get(parseOne(t, `{"x":`+c.text+"}").Get("x"))
		if err != nil {
			got = errors.Unwrap(err)
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, want %s", c.text, got, c.want)
		}
	}
}

func TestErrorsNameLineAndField(t *testing.T) {
	record := parseOne(t, "{\"data\": {\n\"list\": [[1], {\n\"m_Nane\": 1}],\n\"@note\": 0, \"list\": 2}}")
	data := record.Get("data")
	var last Value
	for _, element := range data.Get("list").Elements() {
		last = element
	}
	for want, err := range map[string]error{
		`line 3: data.list[1].m_Nane: no such field (did you mean "m_Name"?)`: last.Only("m_Name", "m_Size"),
		"line 4: data.list: the field is given twice":                         data.Only("list"),
		"line 1: data.a.b: missing; want a list":                              data.Get("a").Get("b").Expect(Array),
		"line 1: no such object":                                              record.Errorf("no such object"),
	} {
		if err == nil || err.Error() != "a.json: "+want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRecordsOutliveTheBuffer(t *testing.T) {
	var text bytes.Buffer
	const count = 3000
	for i := range count {
		fmt.Fprintf(&text, "{\"id\":%d,\"pad\":%q}\n", i, strings.Repeat("x", i%1000))
	}
	path := filepath.Join(t.TempDir(), "a.jsonl")
	if err := os.WriteFile(path, text.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	var records []Value
	for record, err := range File(path) {
		if err != nil {
			t.Fatal(err)
		}
		records = append(records, record)
	}
	for i := range count {
		if id, _ := records[i].Get("id").Int(32); id != int64(i) || records[i].Line() != i+1 {
			t.Fatalf("record %d has id %d, on line %d", i, id, records[i].Line())
		}
	}
}

func FuzzRecords(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-2.5e-3,true,null,{"b":"\u00e9\ud83d\ude00\"\/"}],"a":{"$base64":"/w=="}}`,
		"[{},\r\n{\"x\":NaN}]", "\xff\xfe{\x00}\x00", byteOrderMark + `{"a":1.50E+2}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		records, err := readAll(bytes.NewReader(text))
		slowly, slowErr := readAll(iotest.OneByteReader(bytes.NewReader(text)))
		if fmt.Sprint(err) != fmt.Sprint(slowErr) || !slices.EqualFunc(records, slowly, sameValue) {
			t.Fatalf("the size of reads matters: %v, or %v", err, slowErr)
		}
		for _, record := range records {
			visit(record)
		}
		var want map[string]any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if !json.Valid(text) || decoder.Decode(&want) != nil || want == nil {
			return
		}
		// encoding/json replaces what is not Unicode, and nests deeper.
		if err != nil && (errors.Is(err, errSurrogate) || strings.Contains(err.Error(), "UTF-8") || strings.Contains(err.Error(), "deep")) {
			return
		}
		if err != nil || !reflect.DeepEqual(plain(records[0]), any(want)) {
			t.Fatalf("got %v, %v; want %v", records, err, want)
		}
	})
}

func sameValue(a, b Value) bool { return reflect.DeepEqual(plain(a), plain(b)) }

// visit calls every accessor, none of which may panic.
func visit(v Value) {
	_, _ = v.Int(32)
	_, _ = v.Uint(64)
	_, _ = v.Float(32)
	_, _ = v.Text()
	_, _ = v.Bytes()
	for _, element := range v.Elements() {
		visit(element)
	}
	for _, value := range v.Members() {
		visit(value)
	}
}

func BenchmarkRecords(b *testing.B) {
	line := `{"kind":"object","id":-4850512016903265157,"name":"Crate","data":{"m_LocalPosition":{"x":0.0,"y":1.5,"z":-12.25},` +
		`"m_Children":[{"m_FileID":0,"m_PathID":77},{"m_FileID":0,"m_PathID":78}],"m_IsActive":true}}` + "\n"
	text := bytes.Repeat([]byte(line), 50_000)
	b.Run("jsonedit", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			for _, err := range Records("", bytes.NewReader(text)) {
				if err != nil {
					b.Fatal(err)
				}
			}
		}
	})
	b.Run("encoding-json", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			for decoder := json.NewDecoder(bytes.NewReader(text)); decoder.More(); {
				if err := decoder.Decode(new(any)); err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}
