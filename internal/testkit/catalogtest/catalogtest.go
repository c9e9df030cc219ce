// Package catalogtest writes Addressables catalogs, and a small game that has them.
package catalogtest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

const (
	providers    = "UnityEngine.ResourceManagement.ResourceProviders."
	bundleType   = providers + "IAssetBundleResource"
	optionsClass = providers + "AssetBundleRequestOptions"

	// SceneType is the type of a scene's address.
	SceneType = providers + "SceneInstance"
	// Local is the load path of a Windows player's own bundles.
	Local = `{UnityEngine.AddressableAssets.Addressables.RuntimePath}\StandaloneWindows64\`
)

// Location is an address, or a bundle if it has Options.
type Location struct {
	Keys     []string // the first is the primary key
	Number   int32    // an integer key, unless 0
	ID, Type string
	Needs    []int // indices of other locations
	Options  *Options
}

// Options describe a bundle.
type Options struct {
	Hash string `json:"m_Hash"`
	CRC  uint32 `json:"m_Crc"`
	Name string `json:"m_BundleName"`
	Size uint32 `json:"m_BundleSize"`
}

// Bundle returns the location of a bundle.
func Bundle(loadPath, name string, o Options) Location {
	return Location{Keys: []string{name}, ID: loadPath + name, Type: bundleType, Options: &o}
}

// table numbers items in the order in which they are first seen.
type table[T comparable] struct {
	items   []T
	indices map[T]int
}

func (t *table[T]) index(item T) int {
	if t.indices == nil {
		t.indices = map[T]int{}
	}
	if _, known := t.indices[item]; !known {
		t.indices[item], t.items = len(t.items), append(t.items, item)
	}
	return t.indices[item]
}

// key is a string, or else a number.
type key struct {
	text   string
	number int32
}

func bucketsOf(locations []Location) (keys *table[key], buckets map[int][]int) {
	keys, buckets = new(table[key]), map[int][]int{}
	for i, l := range locations {
		for _, text := range l.Keys {
			k := keys.index(key{text: text})
			buckets[k] = append(buckets[k], i)
		}
		if l.Number != 0 {
			k := keys.index(key{number: l.Number})
			buckets[k] = append(buckets[k], i)
		}
	}
	return keys, buckets
}

// encode returns ASCII as it is, and other text in UTF-16.
func encode(text string) (stored []byte, wide bool) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > 127 }) {
		return []byte(text), false
	}
	return toUTF16(text), true
}

func toUTF16(text string) []byte {
	stored, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
	return stored
}

func counted(w *cursor.Writer, data []byte) {
	w.U32(uint32(len(data)))
	w.Bytes(data)
}

// JSONStyle chooses among the ways in which versions of the package write JSON.
type JSONStyle struct{ PrimaryKeys, Prefixes bool }

// JSON returns a JSON catalog.
func JSON(locations []Location, style JSONStyle) []byte {
	keys, buckets := bucketsOf(locations)
	var ids, prefixes, types, primaryKeys, lists table[string]
	var entries, extra cursor.Writer
	entries.U32(uint32(len(locations)))
	for _, l := range locations {
		id, needs, options, primary := l.ID, -1, -1, keys.index(key{text: l.Keys[0]})
		if cut := strings.LastIndexByte(id, '/'); style.Prefixes && cut > 0 {
			id = fmt.Sprint(prefixes.index(id[:cut]), "#", id[cut:])
		}
		if len(l.Needs) > 0 {
			needs = keys.index(key{number: int32(-1 - lists.index(fmt.Sprint(l.Needs)))})
			buckets[needs] = l.Needs
		}
		if l.Options != nil {
			options = extra.Len()
			writeOptions(&extra, l.Options)
		}
		if style.PrimaryKeys {
			primary = primaryKeys.index(l.Keys[0])
		}
		for _, n := range []int{ids.index(id), 0, needs, 0, options, primary, types.index(l.Type)} {
			entries.I32(int32(n))
		}
	}
	keyData, bucketData := keyTables(keys.items, buckets)
	classes := make([]map[string]string, len(types.items))
	for i, class := range types.items {
		classes[i] = map[string]string{"m_ClassName": class}
	}
	text, _ := json.Marshal(map[string]any{
		"m_LocatorId": "AddressablesMainContentCatalog", "m_InternalIds": ids.items, "m_InternalIdPrefixes": prefixes.items,
		"m_Keys": primaryKeys.items, "m_resourceTypes": classes, "m_KeyDataString": keyData, "m_BucketDataString": bucketData,
		"m_EntryDataString": entries.Data, "m_ExtraDataString": extra.Data,
	})
	return text
}

func writeOptions(w *cursor.Writer, o *Options) {
	w.U8(7)
	for _, name := range []string{"Unity.ResourceManager", optionsClass} {
		w.U8(uint8(len(name)))
		w.Bytes([]byte(name))
	}
	object, _ := json.Marshal(o)
	counted(w, toUTF16(string(object)))
}

func keyTables(keys []key, buckets map[int][]int) (keyData, bucketData []byte) {
	var values, lists cursor.Writer
	values.U32(uint32(len(keys)))
	lists.U32(uint32(len(keys)))
	for i, k := range keys {
		lists.U32(uint32(values.Len()))
		lists.U32(uint32(len(buckets[i])))
		for _, entry := range buckets[i] {
			lists.U32(uint32(entry))
		}
		if k.text == "" {
			values.U8(4)
			values.I32(k.number)
			continue
		}
		stored, wide := encode(k.text)
		values.U8(map[bool]uint8{true: 1}[wide])
		counted(&values, stored)
	}
	return values.Data, lists.Data
}
