package addressables

// The JSON catalog is the package's ContentCatalogData as JsonUtility writes it. Four
// members are tables in base64, whose values follow SerializationUtilities.

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

type jsonCatalog struct {
	InternalIDs []string `json:"m_InternalIds"`
	Prefixes    []string `json:"m_InternalIdPrefixes"`
	PrimaryKeys []string `json:"m_Keys"` // up to package 1.16.7
	Types       []struct {
		Class string `json:"m_ClassName"`
	} `json:"m_resourceTypes"`

	Keys    []byte `json:"m_KeyDataString"`
	Buckets []byte `json:"m_BucketDataString"`
	Entries []byte `json:"m_EntryDataString"`
	Extra   []byte `json:"m_ExtraDataString"`
}

// The tags of values: SerializationUtilities.ObjectType.
const (
	tagASCII = iota
	tagUTF16
	tagUint16
	tagUint32
	tagInt32
	tagHash
	tagType
	tagObject
)

const (
	entrySize       = 28
	entryExtraField = 16 // the offset in an entry of its offset in the extra data
)

type jsonReader struct {
	builder
	jsonCatalog
	keys    []key
	buckets []dependencies // the locations of each key
	options map[int32]*Bundle
}

func decodeJSON(text []byte) (stored jsonCatalog, err error) {
	err = json.Unmarshal(text, &stored)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return stored, &cursor.Error{Offset: syntax.Offset, Err: err}
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return stored, &cursor.Error{Offset: mistyped.Offset, Path: mistyped.Field, Err: fmt.Errorf("did not expect a JSON %s", mistyped.Value)}
	}
	if err == nil && stored.Entries == nil {
		err = errors.New("has no m_EntryDataString")
	}
	return stored, err
}

func parseJSON(text []byte) (*Catalog, error) {
	stored, err := decodeJSON(text)
	if err != nil {
		return nil, err
	}
	r := &jsonReader{builder: newBuilder(text), jsonCatalog: stored, options: map[int32]*Bundle{}}
	entries := cursor.New(r.Entries, 0)
	if count := entries.I32(); count > 0 && entries.Len()%int(count) == 0 && entries.Len()/int(count) < entrySize && r.Types == nil {
		return nil, fmt.Errorf("a catalog from a preview of the package, before 1.1: %w", errors.ErrUnsupported)
	}
	entries.MoveTo(0)
	r.locations = make([]*location, entries.Count(entrySize))
	for i := range r.locations {
		r.locations[i] = new(location)
	}
	if err := inMember("m_EntryDataString", entries); err != nil {
		return nil, err
	}
	if err := r.readBuckets(); err != nil {
		return nil, err
	}
	for _, l := range r.locations {
		if err := r.readEntry(entries, l); err != nil {
			return nil, err
		}
	}
	for i, bucket := range r.buckets {
		// The key of a list of dependencies is a made-up number, by which no game loads.
		if bucket.isNeeded && r.keys[i].isNumber {
			continue
		}
		for _, l := range bucket.locations {
			r.addKey(l, r.keys[i])
		}
	}
	return r.finish(&Catalog{Format: JSON})
}

// inMember returns the failure of a cursor over the decoded bytes of a member.
func inMember(name string, c *cursor.Cursor) error {
	if failure, ok := errors.AsType[*cursor.Error](c.Err()); ok {
		failure.Path = name
		return failure
	}
	return nil
}

// index reads an index into a table of n items. If optional, it may be -1 for none.
// It returns -1 after a failure too.
func index(c *cursor.Cursor, n int, table string, optional bool) int {
	at, i := c.Offset(), int(c.I32())
	if i >= n || i < -1 || i == -1 && !optional {
		c.FailAt(at, "index %d is outside the %d %s", i, n, table)
	}
	if !c.OK() {
		return -1
	}
	return i
}

func (r *jsonReader) readBuckets() error {
	buckets, keys := cursor.New(r.Buckets, 0), cursor.New(r.Keys, 0)
	n := buckets.Count(8)
	r.buckets, r.keys = make([]dependencies, n), make([]key, n)
	for i := 0; i < n && buckets.OK() && keys.OK() && r.c.OK(); i++ {
		keys.MoveTo(int64(buckets.I32()))
		r.keys[i], _ = r.value(keys)
		r.buckets[i].locations = make([]*location, buckets.Count(4))
		for j := range r.buckets[i].locations {
			if entry := index(buckets, len(r.locations), "entries", false); entry >= 0 {
				r.buckets[i].locations[j] = r.locations[entry]
			}
		}
	}
	if !buckets.OK() {
		return inMember("m_BucketDataString", buckets)
	}
	if !keys.OK() {
		return inMember("m_KeyDataString", keys)
	}
	return r.c.Err()
}

// value reads a key, or else the JSON of an object.
func (r *jsonReader) value(c *cursor.Cursor) (k key, object string) {
	start := c.Offset()
	defer func() { r.spend(int(c.Offset() - start)) }()
	switch tag := c.U8(); tag {
	case tagASCII:
		return textKey(string(c.Bytes(c.Count(1)))), ""
	case tagUTF16:
		return textKey(fromUTF16(c.Bytes(c.Count(1)))), ""
	case tagUint16:
		return numberKey(int64(c.U16())), ""
	case tagUint32:
		return numberKey(int64(c.U32())), ""
	case tagInt32:
		return numberKey(int64(c.I32())), ""
	case tagHash, tagType:
		return textKey(string(c.Bytes(int(c.U8())))), ""
	case tagObject:
		skipObjectType(c)
		return key{}, fromUTF16(c.Bytes(c.Count(1)))
	default:
		c.FailAt(start, "a value has the unknown tag %d", tag)
	}
	return key{}, ""
}

// skipObjectType passes the names of an object's assembly and class.
func skipObjectType(c *cursor.Cursor) {
	c.Bytes(int(c.U8()))
	c.Bytes(int(c.U8()))
}

func (r *jsonReader) readEntry(c *cursor.Cursor, l *location) error {
	id := index(c, len(r.InternalIDs), "internal IDs", false)
	c.I32() // the provider
	dependencyKey := index(c, len(r.buckets), "keys", true)
	c.I32() // a hash of the dependencies
	extra := c.I32()
	l.Address.Address = r.primaryKey(c)
	class := index(c, len(r.Types), "types", false)
	if !c.OK() {
		return inMember("m_EntryDataString", c)
	}
	l.Path, l.Type = r.expand(r.InternalIDs[id]), r.Types[class].Class
	if dependencyKey >= 0 {
		l.needs = &r.buckets[dependencyKey]
		l.needs.isNeeded = true
	}
	options, err := r.optionsAt(extra)
	if err != nil {
		return err
	}
	r.describe(l, options)
	return r.c.Err()
}

func (r *jsonReader) primaryKey(c *cursor.Cursor) string {
	if len(r.PrimaryKeys) > 0 {
		return r.PrimaryKeys[max(0, index(c, len(r.PrimaryKeys), "keys", false))]
	}
	switch i := index(c, len(r.keys), "keys", false); {
	case i < 0:
		return ""
	case r.keys[i].isNumber:
		return strconv.FormatInt(r.keys[i].number, 10)
	default:
		return r.keys[i].text
	}
}

// expand replaces the N# that an ID starts with by prefix N.
func (r *jsonReader) expand(id string) string {
	number, rest, found := strings.Cut(id, "#")
	if !found {
		return id
	}
	if i, err := strconv.Atoi(number); err == nil && i >= 0 && i < len(r.Prefixes) {
		return r.Prefixes[i] + rest
	}
	return id
}

// optionsAt returns nil unless the extra data has an AssetBundleRequestOptions at the
// offset. It goes by the members, since games derive classes of their own from it.
func (r *jsonReader) optionsAt(offset int32) (*Bundle, error) {
	if known, read := r.options[offset]; read || offset < 0 {
		return known, nil
	}
	c := cursor.New(r.Extra, 0)
	c.MoveTo(int64(offset))
	r.options[offset] = nil
	if _, object := r.value(c); strings.Contains(object, `"m_Crc"`) {
		var stored struct {
			Hash string `json:"m_Hash"`
			CRC  uint32 `json:"m_Crc"`
			Name string `json:"m_BundleName"`
			Size int64  `json:"m_BundleSize"`
		}
		if err := json.Unmarshal([]byte(object), &stored); err != nil {
			c.FailAt(int64(offset), "a bundle's options: %w", err)
		}
		r.options[offset] = &Bundle{Hash: stored.Hash, CRC: stored.CRC, CacheName: stored.Name, Size: stored.Size, options: int64(offset)}
	}
	return r.options[offset], inMember("m_ExtraDataString", c)
}
