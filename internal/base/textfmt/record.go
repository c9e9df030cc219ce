package textfmt

import (
	"bytes"
	"encoding/json"
	"io"
	"unicode"
)

// WriteRecord writes a value as one line of JSON. Like [AppendJSONString], and
// unlike package json alone, it escapes every control code.
func WriteRecord(w io.Writer, record any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(record); err != nil {
		return err
	}
	line, done := []byte(nil), 0
	text := encoded.String()
	for i, r := range text {
		if r != '\n' && unicode.IsControl(r) {
			line, done = appendJSONEscape(append(line, text[done:i]...), r), i+len(string(r))
		}
	}
	_, err := w.Write(append(line, text[done:]...))
	return err
}
