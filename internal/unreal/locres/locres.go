// Package locres reads the translations of a .locres file. It follows FTextLocalizationResource.
package locres

import (
	"bytes"

	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Magic starts every version but the first.
const Magic = "\x0E\x14\x74\x75\x67\x4A\x03\xFC\x4A\x15\x90\x9D\xC3\x37\x7F\x1B"

// The versions, from ELocResVersion.
const (
	sharedTexts = 1 + iota // each text is stored once, in a list at the end
	hashedKeys
	newest // hashes differently
)

// Entry is one translation.
type Entry struct {
	Namespace, Key, Text string
	SourceHash           uint32 // of the text that it was translated from
}

type reader struct {
	*wire.Archive
	version uint8
	texts   []string
}

// Parse returns the entries in their stored order.
func Parse(data []byte) ([]Entry, error) {
	context := &wire.Context{}
	context.Legacy = wire.LegacyNoAllocations // strings and counts are those of UE4
	r := reader{Archive: wire.Load(context, data, 0)}
	if bytes.HasPrefix(data, []byte(Magic)) {
		r.Take(len(Magic))
		r.U8(&r.version)
	}
	if r.version > newest {
		return nil, mediaerr.Unsupportedf("version %d of the .locres format", r.version)
	}
	if r.version >= sharedTexts {
		r.loadTexts(len(data))
	}
	r.skipSinceHashes() // the number of entries
	var entries []Entry
	for namespaces := r.Count(0, 8); namespaces > 0 && r.OK(); namespaces-- {
		namespace := r.key()
		for keys := r.Count(0, 12); keys > 0 && r.OK(); keys-- {
			e := Entry{Namespace: namespace, Key: r.key()}
			r.U32(&e.SourceHash)
			e.Text = r.text()
			entries = append(entries, e)
		}
	}
	if r.version < sharedTexts && r.Len() > 0 { // with no magic, nothing else tells it from another kind of file
		r.Failf("%d bytes follow the translations", r.Len())
	}
	return entries, r.Err()
}

func (r *reader) loadTexts(size int) {
	var offset int64
	r.I64(&offset)
	if offset == -1 || !r.OK() {
		return
	}
	if offset < r.Offset() || offset > int64(size) {
		r.Failf("the texts cannot be at offset %d of a file of %d bytes", offset, size)
		return
	}
	back := r.Mark()
	r.Take(int(offset - r.Offset()))
	wire.Slice(r.Archive, &r.texts, 4, func(_ *wire.Archive, text *string) {
		*text = r.string()
		r.skipSinceHashes() // the number of uses
	})
	if r.OK() {
		r.Rewind(back)
	}
}

func (r *reader) skipSinceHashes() {
	if r.version >= hashedKeys {
		r.Take(4)
	}
}

func (r *reader) string() string {
	var s wire.String
	r.String(&s)
	return s.Text
}

func (r *reader) key() string {
	r.skipSinceHashes()
	return r.string()
}

func (r *reader) text() string {
	if r.version < sharedTexts {
		return r.string()
	}
	var i uint32
	r.U32(&i)
	if int64(i) >= int64(len(r.texts)) {
		r.Failf("text %d is not in a list of %d", i, len(r.texts))
		return ""
	}
	return r.texts[i]
}
