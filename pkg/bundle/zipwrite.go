package bundle

import (
	"archive/zip"
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/input"
)

func (z *zipLayout) rewrite(w io.Writer, replaced map[*Entry]Content) error {
	// All new parts take the place of the first old one.
	owners := map[*zip.File]*Entry{}
	for e := range replaced {
		for _, p := range z.parts[e] {
			owners[p.File] = e
		}
	}
	out := zip.NewWriter(w)
	for _, f := range z.reader.File {
		var err error
		if e := owners[f]; e == nil {
			err = copyZipFile(out, f)
		} else if z.parts[e][0].File == f {
			err = z.writeParts(out, e, replaced[e])
		}
		if err != nil {
			return err
		}
	}
	if err := errors.Join(out.SetComment(z.reader.Comment), out.Close()); err != nil {
		return err
	}
	return z.copyTrailing(w)
}

// copyTrailing writes what follows the archive's end record, such as the footer of a signed .obb.
func (z *zipLayout) copyTrailing(w io.Writer) error {
	const endRecordSize, searched = 22, 65 << 10 // as far back as package zip looks
	start := max(0, z.content.Size()-searched)
	tail, err := cursor.ReadN(z.content, start, z.content.Size()-start)
	if err != nil {
		return err
	}
	at := bytes.LastIndex(tail[:len(tail)-endRecordSize+4], []byte("PK\x05\x06"))
	_, err = w.Write(tail[min(len(tail), at+endRecordSize+len(z.reader.Comment)):])
	return err
}

func copyZipFile(out *zip.Writer, f *zip.File) error {
	if strings.HasSuffix(f.Name, "/") && f.UncompressedSize64 == 0 {
		// Java deflates even folders, whose two bytes of data the writer refuses.
		folder := f.FileHeader
		_, err := out.CreateHeader(&folder)
		return err
	}
	return out.Copy(f)
}

// writeParts writes new content for e, split again if it was split.
func (z *zipLayout) writeParts(out *zip.Writer, e *Entry, content Content) error {
	const unityPartSize = 1 << 20
	old := z.parts[e]
	if old[0].Name == e.name {
		return writeZipFile(out, old[0], e.name, content)
	}
	size := max(old[0].Size(), 1)
	if len(old) == 1 {
		size = max(size, unityPartSize)
	}
	for i := 0; i == 0 || int64(i)*size < content.Size(); i++ {
		part := span{int64(i) * size, min(size, content.Size()-int64(i)*size)}.of(content)
		if err := writeZipFile(out, old[min(i, len(old)-1)], input.PartName(e.name, i), part); err != nil {
			return err
		}
	}
	return nil
}

func writeZipFile(out *zip.Writer, like *zipPart, name string, content Content) error {
	if same, _ := equal(like, content); same && like.Name == name {
		return out.Copy(like.File)
	}
	if like.Method == zip.Store {
		return storeZipFile(out, like.FileHeader, name, content)
	}
	w, err := out.CreateHeader(&zip.FileHeader{
		Name: name, Comment: like.Comment, Method: like.Method, Modified: like.Modified,
		CreatorVersion: like.CreatorVersion, ExternalAttrs: like.ExternalAttrs,
	})
	if err != nil {
		return err
	}
	return copyContent(w, content)
}

// storeZipFile puts the sizes ahead of the data. Uncompressed data has no end mark,
// so a reader that streams the archive could not find sizes that follow it.
func storeZipFile(out *zip.Writer, header zip.FileHeader, name string, content Content) error {
	sum := crc32.NewIEEE()
	if err := copyContent(sum, content); err != nil {
		return err
	}
	header.Name, header.Extra, header.CRC32 = name, nil, sum.Sum32()
	header.Flags &^= zipSizesFollow
	header.CompressedSize64, header.UncompressedSize64 = uint64(content.Size()), uint64(content.Size())
	w, err := out.CreateRaw(&header)
	if err != nil {
		return err
	}
	return copyContent(w, content)
}
