// Package tpktest writes small class databases for tests.
package tpktest

import (
	"bytes"
	"encoding/binary"

	"github.com/andybalholm/brotli"
	"github.com/pierrec/lz4/v4"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/codec/lzma"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Class is a class and its layouts, oldest first.
type Class struct {
	ID        int32
	Revisions []Revision
}

// Revision is one layout. With neither tree, the class is gone.
type Revision struct {
	Since           string
	Editor, Release *typetree.Node
}

// File returns an uncompressed database of format 1.
func File(classes ...Class) []byte { return Wrap(1, 0, Content(1, classes...)) }

// Content returns what follows the header of a database of the given format.
func Content(format uint8, classes ...Class) []byte {
	var w cursor.Writer
	var p pools
	var newest unityver.Version
	w.Zeros(8)
	w.I32(1)
	w.Zeros(8)
	w.I32(int32(len(classes)))
	for _, class := range classes {
		w.I32(class.ID)
		w.I32(int32(len(class.Revisions)))
		for _, r := range class.Revisions {
			newest = max(newest, unityver.Parse(r.Since))
			p.revision(&w, r)
		}
	}
	w.PatchUint(12, uint64(newest), 8)
	w.I32(1) // the common strings of one version: one string
	w.Zeros(8)
	if format == 1 {
		w.Bytes([]byte{1, 1, 0, 0, 0, 0, 0})
	} else {
		w.Bytes([]byte{1, 0, 0, 0, 0, 0, 0, 0})
	}
	for _, pool := range []*pool{&p.nodes, &p.texts} {
		w.U32(uint32(len(pool.index)))
		w.Bytes(pool.data)
	}
	return w.Data
}

// Wrap compresses content and puts a header on it. The compressions are 0 for
// none, then LZ4, LZMA and Brotli.
func Wrap(format, compression uint8, content []byte) []byte {
	var packed bytes.Buffer
	// Writing to memory cannot fail.
	switch compression {
	case 0:
		packed.Write(content)
	case 1:
		block := make([]byte, lz4.CompressBlockBound(len(content)))
		n, _ := lz4.CompressBlock(content, block, nil)
		packed.Write(block[:n])
	case 2:
		_ = lzma.Compress(&packed, bytes.NewReader(content), int64(len(content)))
	case 3:
		w := brotli.NewWriter(&packed)
		_, _ = w.Write(content)
		_ = w.Close()
	}
	w := cursor.Writer{Data: append([]byte("TPK*"), format, compression)}
	w.Zeros(6)
	w.I32(int32(packed.Len()))
	w.I32(int32(len(content)))
	w.Bytes(packed.Bytes())
	return w.Data
}

// pool stores each record once.
type pool struct {
	index map[string]uint16
	data  []byte
}

func (p *pool) add(record []byte) uint16 {
	if p.index == nil {
		p.index = map[string]uint16{}
	}
	if _, ok := p.index[string(record)]; !ok {
		p.index[string(record)] = uint16(len(p.index))
		p.data = append(p.data, record...)
	}
	return p.index[string(record)]
}

type pools struct{ nodes, texts pool }

func (p *pools) revision(w *cursor.Writer, r Revision) {
	w.U64(uint64(unityver.Parse(r.Since)))
	if r.Editor == nil && r.Release == nil {
		w.U8(0)
		return
	}
	w.U8(1)
	w.Zeros(5)
	flags := w.Len() - 1
	for i, root := range []*typetree.Node{r.Editor, r.Release} {
		if root != nil {
			w.Data[flags] |= 0x40 << i
			w.U16(p.node(root))
		}
	}
}

func (p *pools) node(n *typetree.Node) uint16 {
	var w cursor.Writer
	for _, text := range []string{n.Type, n.Name} {
		w.U16(p.texts.add(append(binary.AppendUvarint(nil, uint64(len(text))), text...)))
	}
	w.I32(n.ByteSize)
	w.U16(uint16(n.Version))
	w.U8(uint8(n.TypeFlags))
	w.U32(uint32(n.MetaFlags))
	w.U16(uint16(len(n.Children)))
	for _, child := range n.Children {
		w.U16(p.node(child))
	}
	return p.nodes.add(w.Data)
}
