package locres

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"
)

// encode writes integers as 32 bits, strings counted, and other values as they are.
func encode(values ...any) (data []byte) {
	for _, v := range values {
		switch value := v.(type) {
		case int:
			v = int32(value)
		case string:
			v = encode(len(value)+1, []byte(value), byte(0))
		}
		data, _ = binary.Append(data, binary.LittleEndian, v)
	}
	return data
}

func withTexts(version byte, entries, texts []byte) []byte {
	return encode([]byte(Magic), version, int64(len(Magic)+9+len(entries)), entries, texts)
}

func samples() [][]byte {
	wide := encode(-2, uint16('Ω'), uint16(0))
	return [][]byte{
		encode(1, "Menu", 2, "Go", 7, wide, "Quit", 8, "Ende"),
		withTexts(1, encode(1, "Menu", 2, "Go", 7, 1, "Quit", 8, 0), encode(2, "Ende", wide)),
		withTexts(3, encode(2, 1, 0, "Menu", 2, 0, "Go", 7, 1, 0, "Quit", 8, 0), encode(2, "Ende", 1, wide, 1)),
	}
}

func TestParse(t *testing.T) {
	want := []Entry{{"Menu", "Go", "Ω", 7}, {"Menu", "Quit", "Ende", 8}}
	for i, data := range samples() {
		if got, err := Parse(data); err != nil || !slices.Equal(got, want) {
			t.Errorf("sample %d: got %v, %v", i, got, err)
		}
		for size := range data {
			if _, err := Parse(data[:size]); err == nil {
				t.Errorf("sample %d, cut to %d bytes, was accepted", i, size)
			}
		}
	}
	if _, err := Parse(withTexts(4, nil, nil)); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a newer version gave %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, data := range samples() {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if entries, _ := Parse(data); 12*len(entries) > len(data) {
			t.Errorf("%d entries from %d bytes", len(entries), len(data))
		}
	})
}
