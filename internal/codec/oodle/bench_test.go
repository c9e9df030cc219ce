package oodle

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/assetlens/assetlens/internal/testkit/corpus"
	"github.com/assetlens/assetlens/internal/testkit/oodletest"
)

// besideZstd decodes a stream in turn with a zstd frame of the same plain data,
// and reports the best round of each.
func besideZstd(b *testing.B, stream []byte, size int) {
	dst := make([]byte, size, size+slack)
	if err := Decode(dst, stream); err != nil {
		b.Fatal(err)
	}
	writer, _ := zstd.NewWriter(nil, zstd.WithEncoderCRC(false))
	reader, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	frame := writer.EncodeAll(dst, nil)
	ours, theirs := time.Hour, time.Hour
	for b.Loop() {
		start := time.Now()
		_ = Decode(dst, stream)
		middle := time.Now()
		_, _ = reader.DecodeAll(frame, dst[:0])
		ours, theirs = min(ours, middle.Sub(start)), min(theirs, time.Since(middle))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(size)/1e6/ours.Seconds(), "MB/s")
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "x-zstd")
}

func BenchmarkGenerated(b *testing.B) {
	plain := sample(5, 8*blockSize)
	run := func(name string, o oodletest.Options) {
		b.Run(name, func(b *testing.B) { besideZstd(b, oodletest.Compress(plain, o), len(plain)) })
	}
	run("Kraken", oodletest.Options{Format: oodletest.Kraken, Mode: 1, Arrays: oodletest.Huffman})
	run("Mermaid", oodletest.Options{Format: oodletest.Mermaid, Mode: 1, Arrays: oodletest.Huffman})
	run("Selkie", oodletest.Options{Format: oodletest.Mermaid, Mode: 1})
	run("Leviathan", oodletest.Options{Format: oodletest.Leviathan, Mode: 3, Arrays: oodletest.TANS, CommandLists: true})
}

// BenchmarkCorpus reads streams that Oodle wrote, each behind its plain size in four or eight bytes.
func BenchmarkCorpus(b *testing.B) {
	paths, _ := filepath.Glob(filepath.Join(corpus.Path(b, "unreal/oodle"), "*"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil || filepath.Ext(path) == ".bin" {
			continue
		}
		stream := data[4:]
		if stream[0] == 0 {
			stream = data[8:]
		}
		b.Run(filepath.Base(path), func(b *testing.B) { besideZstd(b, stream, int(binary.LittleEndian.Uint32(data))) })
	}
}
