// Package jsonedit reads JSON records that people have edited, keeping what
// encoding/json drops: line numbers, the order and repeats of keys, and the exact
// text of numbers.
//
// It takes UTF-8 or UTF-16, with or without a byte-order mark, perhaps compressed
// with zstd. Records are objects, one after another in any layout, or in a list.
//
//	for record, err := range jsonedit.File(path) {
//		if err != nil {
//			return err
//		}
//		id, err := record.Get("id").Int(64) // a.jsonl: line 12: id: want a whole number, not "x"
//	}
package jsonedit

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"iter"
	"os"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// Error is a fault at a place in the text.
type Error struct {
	File string
	Line int
	Path string // such as data.m_Materials[2]; empty for syntax and whole records
	Err  error
}

func (e *Error) Error() string {
	if e.Path == "" {
		return fmt.Sprintf("%s: line %d: %v", e.File, e.Line, e.Err)
	}
	return fmt.Sprintf("%s: line %d: %s: %v", e.File, e.Line, e.Path, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// File yields the records of the file at path, or of standard input for "-".
func File(path string) iter.Seq2[Value, error] { return Reader{}.File(path) }

// Records yields the records of r, reading no further ahead than a megabyte or
// the length of one. They stay valid afterwards. An error ends the sequence.
func Records(name string, r io.Reader) iter.Seq2[Value, error] { return Reader{}.Records(name, r) }

// Reader reads records that may hold very long strings.
type Reader struct {
	// Long, if set, takes the strings that pass [limits.LoadedString]. It must outlive the records.
	Long Store
}

// File is the function [File].
func (o Reader) File(path string) iter.Seq2[Value, error] {
	if path == "-" {
		return o.Records("standard input", os.Stdin)
	}
	return func(yield func(Value, error) bool) {
		f, err := os.Open(path)
		if err != nil {
			yield(Value{}, err)
			return
		}
		defer f.Close()
		o.Records(path, f)(yield)
	}
}

// Records is the function [Records].
func (o Reader) Records(name string, r io.Reader) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		source := bufio.NewReader(r)
		if head, _ := source.Peek(4); string(head) == "\x28\xb5\x2f\xfd" {
			z, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(1))
			if err != nil {
				yield(Value{}, err)
				return
			}
			defer z.Close()
			source = bufio.NewReader(z)
		}
		p := parser{name: name, source: asUTF8(source), store: o.Long, line: 1}
		if p.records(func(v Value) bool { return yield(v, nil) }) && p.err != nil {
			yield(Value{}, p.err)
		}
	}
}

// asUTF8 also takes UTF-16 that has no byte-order mark, as the manual has always
// promised. JSON starts with an ASCII character, so one of its bytes is zero.
func asUTF8(r *bufio.Reader) io.Reader {
	head, _ := r.Peek(2)
	if zero := bytes.IndexByte(head, 0); zero >= 0 {
		order := [2]unicode.Endianness{unicode.BigEndian, unicode.LittleEndian}[zero]
		return unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Reader(r)
	}
	if len(head) > 0 && head[0] < utf8.RuneSelf {
		return r // no mark, and decoding would copy the text twice more
	}
	return textfmt.Decode(r)
}
