package locate

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// The content directories of Unity 6.6 name each file by the hash of its content.
// This follows contentdirectory-format.md of Unity-Technologies/UnityDataTools.

// ManifestPointer is the file that holds the hash of a content directory's manifest.
const ManifestPointer = "BuildManifestHash.txt"

const (
	placeholderSuffix = ".cfid"
	hashScheme        = "cah:/"
)

// IsPlaceholder reports whether a stored path is an ID that a [Manifest] translates.
func IsPlaceholder(stored string) bool { return strings.HasSuffix(stored, placeholderSuffix) }

// IsContentHash reports whether a stored path names a file by its hash alone.
func IsContentHash(stored string) bool { return strings.HasPrefix(stored, hashScheme) }

// Names returns the names that the file of a stored path may have.
func Names(stored string) []string {
	hash, ok := strings.CutPrefix(stored, hashScheme)
	if !ok {
		return []string{stored}
	}
	return []string{hash + ".resS", hash + ".resource", hash + ".cf", hash}
}

// ManifestName returns the name of the manifest, given the content of [ManifestPointer].
func ManifestName(pointer io.Reader) (string, error) {
	const longest = 256
	hash, err := io.ReadAll(textfmt.Decode(io.LimitReader(pointer, longest)))
	return strings.TrimSpace(string(hash)) + ".json", err
}

// Manifest gives the name of the file that each placeholder stands for.
type Manifest map[string]string

// ReadManifest reads a content directory's manifest, of version 1 or 2.
func ReadManifest(r io.Reader) (Manifest, error) {
	var stored struct {
		SerializedFiles []struct{ ID, StableID, ContentHash string }
	}
	if err := json.NewDecoder(textfmt.Decode(r)).Decode(&stored); err != nil {
		return nil, fmt.Errorf("not the manifest of a content directory: %w", err)
	}
	m := make(Manifest, len(stored.SerializedFiles))
	for _, file := range stored.SerializedFiles {
		id := file.ID
		if id == "" {
			id = file.StableID + placeholderSuffix
		}
		if file.ContentHash != "" {
			m[Key(id)] = file.ContentHash + ".cf"
		}
	}
	return m, nil
}
