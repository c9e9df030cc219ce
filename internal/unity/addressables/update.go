package addressables

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// Rewrite is a file, and the bytes that it should have.
type Rewrite struct {
	File *File
	Data []byte
}

// Rewrites returns the files that must change for a catalog to fit bundles of a new measure.
func (b *Build) Rewrites(c *Found, measures map[*Bundle]Measure) ([]Rewrite, error) {
	if c.Format == Manifest {
		return b.rewriteTextManifests(c, measures)
	}
	updated, err := c.Update(measures)
	if err != nil {
		return nil, err
	}
	rewrites := []Rewrite{{c.File, updated}}
	// A player takes the server's catalog when that has another hash than its own. So
	// the server's hash must change, and the player's must not.
	if hash := b.byRel[path.Join(folderOf(c.File), strings.ToLower(stem(c.File.Rel))+".hash")]; hash != nil && !c.IsPlayers() {
		rewrites = append(rewrites, Rewrite{hash, []byte(digest(updated))})
	}
	return rewrites, nil
}

func (b *Build) rewriteTextManifests(c *Found, measures map[*Bundle]Measure) (rewrites []Rewrite, err error) {
	for _, listed := range c.Bundles {
		m, changed := measures[listed]
		text := b.textManifest(path.Join(c.home, listed.Location))
		if !changed || text == nil {
			continue
		}
		err := text.with(func(r io.ReaderAt, size int64) error {
			data, err := cursor.ReadN(r, 0, size)
			data = bytes.Replace(data, fmt.Append(nil, "CRC: ", listed.CRC), fmt.Append(nil, "CRC: ", m.CRC), 1)
			rewrites = append(rewrites, Rewrite{text, data})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return rewrites, nil
}

// Update returns the bytes of a JSON or binary catalog in which some bundles have a
// new measure. A CRC that was turned off stays off. A bundle that is cached gets a new
// hash, or players would go on using the copy that they have.
func (c *Found) Update(measures map[*Bundle]Measure) (updated []byte, err error) {
	changes := map[int64]Bundle{} // by the offset of the options
	for b, m := range measures {
		changed := *b
		changed.Size = m.Size
		if b.CRC != 0 {
			changed.CRC = m.CRC
		}
		if b.IsCached() {
			changed.Hash = digest(fmt.Appendln(nil, b.CacheName, m.CRC, m.Size))
		}
		changes[b.options] = changed
	}
	err = c.File.with(func(r io.ReaderAt, size int64) (err error) {
		if c.Bundled {
			updated, err = c.updateBundled(r, size, changes)
		} else {
			updated, err = c.updatePlain(r, size, changes)
		}
		return err
	})
	return updated, err
}

// digest returns 32 hex digits that change when data does, as a catalog's .hash
// file needs. Players only compare them with those that they saw last.
func digest(data []byte) string {
	sum := md5.Sum(data)
	return hex.EncodeToString(sum[:])
}

func (c *Found) updatePlain(r io.ReaderAt, size int64, changes map[int64]Bundle) ([]byte, error) {
	data, err := load(r, size, c.Format)
	if err != nil {
		return nil, err
	}
	if c.Format == Binary {
		return c.updateBinary(data, changes)
	}
	return updateJSON(data, changes)
}

func (c *Found) updateBinary(data []byte, changes map[int64]Bundle) ([]byte, error) {
	hashUsers := map[string]int{}
	for _, b := range c.Bundles {
		hashUsers[b.Hash]++
	}
	for _, options := range slices.Sorted(maps.Keys(changes)) {
		b, stored := changes[options], cursor.New(data, 0)
		stored.MoveTo(options)
		fields := stored.Bytes(optionsSize + 4)
		if b.Size > math.MaxUint32 {
			stored.Failf("a binary catalog has no room for the size of %s", b.Name)
		}
		if !stored.OK() {
			return nil, stored.Err()
		}
		binary.LittleEndian.PutUint32(fields[optionsCRC:], b.CRC)
		binary.LittleEndian.PutUint32(fields[optionsSize:], uint32(b.Size))
		if !b.IsCached() {
			continue
		}
		hash, _ := hex.DecodeString(b.Hash) // it is a digest
		stored.MoveTo(int64(binary.LittleEndian.Uint32(fields[optionsHash:])))
		if old := stored.Bytes(hashSize); hashUsers[hex.EncodeToString(old)] == 1 {
			copy(old, hash)
			continue
		}
		// Equal hashes are stored once, so this bundle's new one needs a place of its own.
		binary.LittleEndian.PutUint32(fields[optionsHash:], uint32(len(data)))
		data = append(data, hash...)
	}
	return data, nil
}

// updateJSON replaces two members, and leaves the rest of the text as it is.
func updateJSON(text []byte, changes map[int64]Bundle) ([]byte, error) {
	stored, err := decodeJSON(text)
	if err != nil {
		return nil, err
	}
	// From the end, so that each replacement moves only what has been dealt with.
	for _, options := range slices.Backward(slices.Sorted(maps.Keys(changes))) {
		c := cursor.New(stored.Extra, 0)
		c.MoveTo(options + 1)
		skipObjectType(c)
		start := int(c.Offset())
		old := c.Bytes(c.Count(1))
		if !c.OK() {
			return nil, inMember("m_ExtraDataString", c)
		}
		object := encodeOptions(fromUTF16(old), changes[options])
		stored.Extra = slices.Replace(stored.Extra, start, int(c.Offset()), object...)
		for at := 4 + entryExtraField; at+4 <= len(stored.Entries); at += entrySize {
			if offset := int32(binary.LittleEndian.Uint32(stored.Entries[at:])); int64(offset) > options {
				binary.LittleEndian.PutUint32(stored.Entries[at:], uint32(int(offset)+len(object)-4-len(old)))
			}
		}
	}
	text = setMember(text, "m_ExtraDataString", strconv.Quote(base64.StdEncoding.EncodeToString(stored.Extra)))
	return setMember(text, "m_EntryDataString", strconv.Quote(base64.StdEncoding.EncodeToString(stored.Entries))), nil
}

// encodeOptions returns the JSON of a bundle's options with b's values, in UTF-16 behind its length.
func encodeOptions(object string, b Bundle) []byte {
	hash, _ := json.Marshal(b.Hash) // a string cannot fail
	text := setMember([]byte(object), "m_Hash", string(hash))
	text = setMember(setMember(text, "m_Crc", fmt.Sprint(b.CRC)), "m_BundleSize", fmt.Sprint(b.Size))
	units := utf16.Encode(bytes.Runes(text))
	encoded, _ := binary.Append(binary.LittleEndian.AppendUint32(nil, uint32(2*len(units))), binary.LittleEndian, units) // nor can numbers
	return encoded
}

// setMember replaces the string or whole number of the first member of a name, if there is one.
func setMember(text []byte, name, value string) []byte {
	at := regexp.MustCompile(`"` + name + `"\s*:\s*("[^"]*"|-?\d+)`).FindSubmatchIndex(text)
	if at == nil {
		return text
	}
	return slices.Concat(text[:at[2]], []byte(value), text[at[3]:])
}

func (c *Found) updateBundled(r io.ReaderAt, size int64, changes map[int64]Bundle) ([]byte, error) {
	h, err := openHolder(r, size)
	if err != nil {
		return nil, err
	}
	defer h.container.Close()
	text, err := c.updatePlain(h.text, h.text.Size(), changes)
	if err != nil {
		return nil, err
	}
	object, err := h.withText(text)
	if err != nil {
		return nil, err
	}
	edited, err := h.file.Edit()
	if err != nil {
		return nil, err
	}
	var file, out bytes.Buffer
	if err := edited.Replace(h.object.ID, object); err != nil {
		return nil, err
	}
	_, err = edited.WriteTo(&file)
	err = cmp.Or(err, h.container.Rewrite(&out, map[string]bundle.Content{h.entry: bytes.NewReader(file.Bytes())}))
	return out.Bytes(), err
}

// withText returns the bytes of the TextAsset with another m_Script.
func (h *holder) withText(text []byte) ([]byte, error) {
	c := h.start(h.data.Size())
	_, start, length := h.text.Outer()
	w := cursor.Writer{BigEndian: c.BigEndian}
	w.Bytes(c.Bytes(int(start) - 4))
	w.U32(uint32(len(text)))
	w.Bytes(text)
	w.Align(4)
	c.Bytes(4 + int(length))
	c.Align(4)
	w.Bytes(c.Bytes(c.Len()))
	return w.Data, c.Err()
}
