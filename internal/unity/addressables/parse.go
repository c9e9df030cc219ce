package addressables

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/filekind"
)

// ErrNotCatalog matches the error for a file of another kind.
var ErrNotCatalog = errors.New("not a catalog")

type wrongKindError struct{ error }

func (e wrongKindError) Unwrap() []error { return []error{e.error, ErrNotCatalog} }

func notCatalog(kind filekind.Kind) error {
	return wrongKindError{kind.Refusal("an Addressables catalog or AssetBundleManifest")}
}

// Parse reads a catalog of any format, which it tells by content. Errors do not name the file.
func Parse(r io.ReaderAt, size int64) (*Catalog, error) {
	format, err := formatOf(r, size)
	if err != nil {
		return nil, err
	}
	if format == "" {
		return parseBundled(r, size)
	}
	data, err := load(r, size, format)
	if err != nil {
		return nil, err
	}
	if format == Binary {
		return parseBinary(data)
	}
	return parseJSON(data)
}

// formatOf returns [JSON] or [Binary], or "" for what starts like neither.
func formatOf(r io.ReaderAt, size int64) (Format, error) {
	head, err := cursor.ReadN(r, 0, min(size, 512))
	if bytes.HasPrefix(head, []byte(binaryMagic)) {
		return Binary, nil
	}
	// A formatter may have reordered the members, so any of them will do as the first.
	members := []json.Token{
		"m_LocatorId", "m_BuildResultHash", "m_InstanceProviderData", "m_SceneProviderData", "m_ResourceProviderData",
		"m_ProviderIds", "m_InternalIds", "m_InternalIdPrefixes", "m_resourceTypes",
		"m_KeyDataString", "m_BucketDataString", "m_EntryDataString", "m_ExtraDataString",
	}
	tokens := json.NewDecoder(textfmt.Decode(bytes.NewReader(head)))
	opening, _ := tokens.Token() // what is no JSON gives no token
	if member, _ := tokens.Token(); opening == json.Delim('{') && slices.Contains(members, member) {
		return JSON, nil
	}
	return "", err
}

// load returns the bytes of a binary catalog, or the text of a JSON one in UTF-8.
func load(r io.ReaderAt, size int64, format Format) ([]byte, error) {
	if size > limits.Catalog {
		return nil, fmt.Errorf("a catalog of more than %s: %w", textfmt.Size(limits.Catalog), errors.ErrUnsupported)
	}
	data, err := cursor.ReadN(r, 0, size)
	if err != nil || format == Binary || data[0] == '{' && data[1] != 0 {
		return data, err
	}
	return io.ReadAll(textfmt.Decode(bytes.NewReader(data)))
}
