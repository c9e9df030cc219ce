// Vorbisgen writes the table of Vorbis setup headers that FMOD's banks refer to by
// checksum. It needs a C compiler and libvorbis 1.3.7 (Debian's libvorbis-dev):
//
//	go run ./tools/vorbisgen internal/media/audio/setups.zst
//
// The table is one zstd frame. For each header it holds the number of its modes in
// a byte, its size in two little-endian bytes, and then the header.
package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
)

//go:embed libvorbis/setup.c
var encoderSource string

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: vorbisgen OUTPUT")
	}
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(path string) error {
	folder, err := os.MkdirTemp("", "vorbisgen")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // It is only scratch.
	encoder := &encoder{program: filepath.Join(folder, "setup")}
	compile := exec.Command("cc", "-x", "c", "-", "-o", encoder.program, "-lvorbisenc", "-lvorbis")
	compile.Stdin, compile.Stderr = strings.NewReader(encoderSource), os.Stderr
	if err := compile.Run(); err != nil {
		return fmt.Errorf("compiling against libvorbis: %w", err)
	}
	headers := slices.Concat(encoder.headers(1), encoder.headers(2))
	if encoder.err != nil {
		return encoder.err
	}
	return writeTable(path, headers)
}

// encoder runs libvorbis, and keeps its first failure.
type encoder struct {
	program string
	err     error
}

// stock returns libvorbis's own header for FMOD's quality, from 1 to 100.
func (e *encoder) stock(channels, rate, quality int) setup {
	q := float64(quality)
	packet, err := exec.Command(e.program, fmt.Sprint(channels), fmt.Sprint(rate), fmt.Sprint((q-1+(q-100)/10)/99)).Output()
	if err != nil {
		e.err = cmp.Or(e.err, fmt.Errorf("libvorbis at %d Hz and quality %d: %w", rate, quality, err))
		return setup{}
	}
	return parseSetup(packet, channels)
}

// headers returns every header that FMOD can have used for this many channels.
// It forces blocks of 256 and 2048 samples. Where libvorbis would choose others,
// that pairs the residues of one stock header with the floors of another.
func (e *encoder) headers(channels int) (all []header) {
	stock := func(rate, quality int) setup { return e.stock(channels, rate, quality) }
	for _, rate := range []int{32000, 44100, 48000} {
		for quality := 10; quality <= 100; quality++ {
			all = append(all, stock(rate, quality).header())
		}
	}
	plain, low, higher := stock(44100, 10), stock(22050, 1), stock(22050, 15)
	if e.err != nil {
		return nil
	}
	mixed := plain
	mixed.residues = []part{low.residues[0], higher.residues[0]}
	for _, s := range []setup{
		stock(44100, 1).withFloors(plain.floors),
		stock(8000, 1).withFloors(plain.floors[:1]),
		stock(8000, 10).withFloors(plain.floors[:1]),
		higher.withFloors(stock(44100, 28).floors),
		stock(22050, 55).withFloors(stock(44100, 46).floors),
		mixed,
	} {
		all = s.appendEveryEnd(all, 0, channels)
	}
	return all
}

// writeTable sorts the headers so that like ones are neighbours, and compress well.
func writeTable(path string, headers []header) error {
	slices.SortFunc(headers, func(a, b header) int {
		return cmp.Or(len(a.packet)-len(b.packet), bytes.Compare(a.packet, b.packet))
	})
	headers = slices.CompactFunc(headers, func(a, b header) bool { return bytes.Equal(a.packet, b.packet) })
	var table []byte
	for _, h := range headers {
		table = append(binary.LittleEndian.AppendUint16(append(table, byte(h.modes)), uint16(len(h.packet))), h.packet...)
	}
	compressor, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	if err != nil {
		return err
	}
	frame := compressor.EncodeAll(table, nil)
	fmt.Printf("%d headers of %d bytes, in %d\n", len(headers), len(table), len(frame))
	return os.WriteFile(path, frame, 0o666)
}
