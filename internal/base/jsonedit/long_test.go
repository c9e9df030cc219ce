package jsonedit

import (
	"bytes"
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/limits"
)

type memoryStore struct{ bytes.Buffer }

func (s *memoryStore) Size() int64 { return int64(s.Len()) }

func (s *memoryStore) ReadAt(p []byte, at int64) (int, error) {
	return bytes.NewReader(s.Bytes()).ReadAt(p, at)
}

// readLong returns what a record's strings hold, or the errors that they give.
func readLong(reader Reader, text string) (results []string) {
	note := func(result string, err error) {
		if err != nil {
			result = err.Error()
		}
		results = append(results, result)
	}
	for record, err := range reader.Records("a.json", strings.NewReader(text)) {
		note("", err)
		for _, value := range record.Members() {
			note(value.Text())
			data, err := value.Bytes()
			note(string(data), err)
		}
	}
	return results
}

func TestLongStringsReadAsShortOnesDo(t *testing.T) {
	const size = 2 * limits.LoadedString
	data := make([]byte, size*3/4+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	encoded := base64.StdEncoding.EncodeToString(data)
	for name, long := range map[string]string{
		"base64":         encoded,
		"escaped base64": strings.ReplaceAll(encoded, "+", `\u002B`) + `\r\n`,
		"wrapped base64": strings.ReplaceAll(encoded, "+", `\n+`),
		"bad base64":     encoded[:size-100] + "=" + encoded[size-100:],
		"prose":          strings.Repeat(`é😀 ünïcödé ☃☃☃☃☃☃ and plain words \ud83d\ude00\\`, size/60),
		"not UTF-8":      "\xff" + encoded,
		"bad escape":     encoded + `\q`,
	} {
		text := `{"before":"YQ","long":"` + long + `","after":"Yg"}`
		var store memoryStore
		got, want := readLong(Reader{Long: &store}, text), readLong(Reader{}, text)
		if strings.Join(got, "|") != strings.Join(want, "|") {
			t.Errorf("%s: got %.80q, want %.80q", name, got, want)
		}
		if store.Len() == 0 && name != "not UTF-8" {
			t.Errorf("%s: the string stayed in memory", name)
		}
	}
}
