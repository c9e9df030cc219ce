// Package lzma reads and writes raw LZMA streams as Unity stores them: five
// bytes of properties, then range-coded data whose size is known from elsewhere.
//
// The decoder is written for speed, and decodes little more than is read. The
// encoder is github.com/ulikunitz/xz/lzma.
package lzma

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/assetlens/assetlens/internal/base/limits"
)

// PropertiesSize is the length of the properties that start a stream.
const PropertiesSize = 5

const (
	// symbolInput is more than the input that any one symbol consumes.
	symbolInput = 32

	minDictionary = 4 << 10
	minSlide      = 256 << 10
	firstWindow   = 4 << 20
	windowGrowth  = 32 // few steps leave little garbage beside a large dictionary
)

// ErrCorrupt is the cause of every failure that is not a short or failed read.
var ErrCorrupt = errors.New("corrupt stream")

// Reader decodes one stream.
type Reader struct {
	source   io.Reader
	inputEnd int   // of the valid bytes in coder.in
	inputErr error // why no more follow

	coder coder
	model *model
	err   error

	// The output is its own dictionary. window[read:end] has yet to be handed out.
	window     []byte
	read, end  int
	dictionary int
	left       int64 // to decode
}

// NewReader returns a reader of the size bytes that source decompresses to.
func NewReader(source io.Reader, size int64) (*Reader, error) {
	r := &Reader{source: source, left: size, coder: coder{in: new(inputBuffer), width: math.MaxUint32}}
	r.fillInput()
	const headerSize = PropertiesSize + 5
	if r.inputEnd < headerSize {
		return nil, r.inputErr
	}
	in := &r.coder.in.data
	shape := uint32(in[0])
	lc, lp, pb := shape%9, shape/9%5, shape/45
	// Like xz, refuse the larger literal models: they cost megabytes to set up.
	if lc+lp > 4 || pb > 4 || in[PropertiesSize] != 0 {
		return nil, fmt.Errorf("%w: bad properties", ErrCorrupt)
	}
	dictionary := min(max(int64(binary.LittleEndian.Uint32(in[1:])), minDictionary), size)
	if dictionary > limits.Block {
		return nil, fmt.Errorf("a dictionary of %d bytes is over the limit of %d", dictionary, limits.Block)
	}
	r.dictionary = int(dictionary)
	r.model = newModel(lc, lp, pb)
	r.model.dictionary = uint32(dictionary)
	r.coder.code, r.coder.in.at = uint64(binary.BigEndian.Uint32(in[PropertiesSize+1:])), headerSize
	return r, nil
}

// Read implements [io.Reader].
func (r *Reader) Read(p []byte) (int, error) {
	for r.read == r.end && r.err == nil && len(p) > 0 {
		r.err = r.decode(len(p))
	}
	n := copy(p, r.window[r.read:r.end])
	r.read += n
	if n == 0 {
		return 0, r.err
	}
	return n, nil
}

// decode adds about want bytes to the window, all of which has been read.
func (r *Reader) decode(want int) error {
	if r.left == 0 {
		return io.EOF
	}
	if r.end+overshoot >= len(r.window) {
		r.makeRoom()
	}
	if int(r.coder.in.at)+symbolInput >= r.inputEnd {
		r.fillInput()
	}
	// Near the end of the input, one symbol at a time keeps invented bytes out of the output.
	inputStop := max(r.inputEnd-symbolInput, int(r.coder.in.at)+1)
	stop := r.end + int(min(int64(want), int64(len(r.window)-overshoot-r.end), r.left))
	coder, end, ok := r.model.decode(r.coder, r.window, r.end, stop, uint16(inputStop))
	r.coder = coder
	if int(coder.in.at) > r.inputEnd {
		return r.inputErr
	}
	r.left -= int64(end - r.end)
	if r.left < 0 {
		return fmt.Errorf("%w: a match runs past the stated size", ErrCorrupt)
	}
	r.end = end
	if !ok {
		return fmt.Errorf("%w: a match refers to data that is not there", ErrCorrupt)
	}
	if r.left == 0 {
		return r.finish()
	}
	return nil
}

// finish checks that the range coder comes out even, with or without an end
// marker. The format has no checksum, and this catches almost any damage.
func (r *Reader) finish() error {
	if r.coder.code == 0 {
		return io.EOF
	}
	r.fillInput()
	var scratch [2 * overshoot]byte
	at := r.end % positions
	r.model.reps = [4]uint32{}
	coder, _, _ := r.model.decode(r.coder, scratch[:], at+positions, at+positions+1, math.MaxUint16)
	if r.model.reps[0] == math.MaxUint32 && coder.code == 0 && int(coder.in.at) <= r.inputEnd {
		return io.EOF
	}
	return fmt.Errorf("%w: it does not end at the stated size", ErrCorrupt)
}

// makeRoom grows the window as data really arrives, and then slides it.
func (r *Reader) makeRoom() {
	full := int(min(int64(r.dictionary+max(r.dictionary/8, minSlide)), int64(r.end)+r.left)) + overshoot
	if len(r.window) < full {
		grown := make([]byte, min(int64(full), max(windowGrowth*int64(len(r.window)), firstWindow)))
		copy(grown, r.window[:r.end])
		r.window = grown
		return
	}
	drop := (r.end - r.dictionary) &^ (positions - 1)
	r.end = copy(r.window, r.window[drop:r.end])
	r.read = r.end
}

// fillInput moves the unread input to the front and reads more behind it.
func (r *Reader) fillInput() {
	if r.inputErr != nil {
		return
	}
	in := r.coder.in.data[:len(r.coder.in.data)/2]
	kept := copy(in, in[r.coder.in.at:r.inputEnd])
	n, err := io.ReadAtLeast(r.source, in[kept:], 2*symbolInput)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	r.coder.in.at, r.inputEnd, r.inputErr = 0, kept+n, err
}
