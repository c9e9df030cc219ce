package cursor

import (
	"bytes"
	"errors"
	"io"
	"testing"
)

func TestWriterThenCursor(t *testing.T) {
	for _, bigEndian := range []bool{false, true} {
		w := Writer{BigEndian: bigEndian}
		w.U8(7)
		w.Align(4)
		w.U16(0x0102)
		w.I32(0)
		w.I64(-3)
		w.CString("gull")
		w.PatchUint(6, 0xfffffffe, 4)
		if first := w.Data[4]; (first == 1) != bigEndian {
			t.Errorf("big-endian %t: 0x0102 starts with %d", bigEndian, first)
		}
		c := New(w.Data, 0)
		c.BigEndian = bigEndian
		small := c.U8()
		c.Align(4)
		if small != 7 || c.U16() != 0x0102 || c.I32() != -2 || c.I64() != -3 || c.CString() != "gull" || c.Len() != 0 || !c.OK() {
			t.Errorf("big-endian %t: % x did not read back: %v", bigEndian, w.Data, c.Err())
		}
	}
}

func TestFirstFailureStays(t *testing.T) {
	c := New([]byte{1, 2, 3, 4, 5, 6}, 100)
	c.U32()
	if c.U32() != 0 || c.U8() != 0 {
		t.Error("a failed cursor gave a value")
	}
	c.Failf("later")
	if got, want := InFile("a.bundle", InFile("CAB", c.Err())).Error(), "a.bundle/CAB: at offset 104: need 4 bytes, 2 remain: unexpected EOF"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestClaimsAreChecked(t *testing.T) {
	for name, c := range map[string]*Cursor{
		"past the end": Load(bytes.NewReader(nil), 10, 8, 1<<40, "table"),
		"short reader": Load(bytes.NewReader(make([]byte, 4)), 10, 0, 10, "table"),
		"sub-cursor":   New(make([]byte, 4), 0).Sub(5),
	} {
		if !errors.Is(c.Err(), io.ErrUnexpectedEOF) {
			t.Errorf("%s: got %v", name, c.Err())
		}
	}
	for _, count := range [][]byte{{3, 0, 0, 0}, {0xff, 0xff, 0xff, 0xff}} {
		if c := New(append(count, make([]byte, 11)...), 0); c.Count(4) != 0 || c.OK() {
			t.Errorf("count % x was believed", count)
		}
	}
}

func TestReadNJoinsItsSteps(t *testing.T) {
	data := bytes.Repeat([]byte("0123456"), 1<<20)
	if got, err := ReadN(bytes.NewReader(data), 3, int64(len(data)-3)); err != nil || !bytes.Equal(got, data[3:]) {
		t.Errorf("got %d other bytes, %v", len(got), err)
	}
	if _, err := ReadN(bytes.NewReader(data), 4, int64(len(data)-3)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("reading past the end gave %v", err)
	}
}
