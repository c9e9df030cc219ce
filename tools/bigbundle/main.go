// Bigbundle writes a large bundle of generated objects, to measure speed and memory with.
package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/files/spool"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const (
	revision       = "2022.3.10f1"
	textAssetClass = 49
	fileSize       = 256 << 20

	// distinctObjects hold several times what an LZMA dictionary remembers, so
	// that repeating them does not flatter the compression.
	distinctObjects = 128
)

func main() { app().Main() }

func app() cli.App {
	return cli.App{Name: "bigbundle", Default: cli.Command{
		Args:    "MEBIBYTES OUTPUT",
		Summary: "Write a bundle that decompresses to about the given size",
		Details: `It holds serialized files of up to 256 MiB, whose objects lie in random order:
the hardest case for a dump, which goes by ID. The output is the same each time.`,
		Examples: []string{"bigbundle 2048 big.bundle", "bigbundle 512 big.bundle --lzma  # takes minutes"},
		Setup: func(flags *pflag.FlagSet) cli.Run {
			lzma := flags.Bool("lzma", false, "compress with LZMA, not LZ4")
			return func(c *cli.Context) error {
				size, err := strconv.ParseUint(c.Args[0], 10, 20)
				if err != nil || size == 0 {
					return cli.Usagef("%q is not a number of mebibytes", c.Args[0])
				}
				options := bundle.WriteOptions{UnityRevision: revision}
				if *lzma {
					options.Compression = bundle.LZMA
				}
				return output.Write(c.Args[1], func(w io.Writer) error { return generate(w, int64(size)<<20, options) })
			}
		},
	}}
}

func generate(w io.Writer, size int64, options bundle.WriteOptions) error {
	rng := rand.New(rand.NewPCG(1, 2))
	class, objects, err := makeObjects(rng)
	if err != nil {
		return err
	}
	var files []bundle.File
	for ; size > 0; size -= fileSize {
		file, err := serialized.NewWriter(serialized.Header{UnityVersion: revision, TypeTrees: true})
		for left, i := min(size, fileSize), 0; left > 0 && err == nil; i++ {
			data := objects[i%len(objects)]
			left, err = left-int64(len(data)), file.Add(rng.Int64(), class, data)
		}
		if err != nil {
			return err
		}
		content := new(spool.Buffer)
		defer content.Release()
		if _, err := file.WriteTo(content); err != nil {
			return err
		}
		files = append(files, bundle.File{Name: fmt.Sprintf("CAB-big%d", len(files)), Content: content})
	}
	return bundle.Write(w, files, options)
}

// TextAsset is Unity's class of that name.
type TextAsset struct {
	Name   string `asset:"m_Name"`
	Script string `asset:"m_Script"`
}

// makeObjects returns text assets of 256 bytes to 512 KiB, which LZ4 shrinks to about a third.
func makeObjects(rng *rand.Rand) (*serialized.Type, [][]byte, error) {
	words := make([]string, 256)
	for i := range words {
		words[i] = strconv.FormatUint(rng.Uint64()>>rng.IntN(40), 36) + " "
	}
	var tree *typetree.Node
	objects := make([][]byte, distinctObjects)
	for i := range objects {
		var text []byte
		for size := 256 << rng.IntN(12); len(text) < size; {
			text = append(text, words[rng.IntN(len(words))]...)
		}
		var err error
		if tree, objects[i], err = (typetree.Encoder{}).Encode(&TextAsset{fmt.Sprint("text ", i), string(text)}); err != nil {
			return nil, nil, err
		}
	}
	return serialized.NewType(textAssetClass, tree), objects, nil
}
