package addressables

import (
	"encoding/json"
	"path"
	"strings"
)

const (
	settingsName = "settings.json"

	// runtimePath starts the location of what lies in the folder of settings.json.
	runtimePath = "{UnityEngine.AddressableAssets.Addressables.RuntimePath}"
)

// settings is what we need of a player's settings.json: ResourceManagerRuntimeData.
type settings struct {
	*File
	platform string
	local    string // the player's own catalog, from the folder of this file
	remote   string // the file name, less its extension, of the catalog that replaces it; may be empty
}

// readSettings returns nil for a settings.json that is something else.
func readSettings(f *File) *settings {
	var stored struct {
		Platform  string `json:"m_buildTarget"`
		Locations []struct {
			Keys []string `json:"m_Keys"`
			ID   string   `json:"m_InternalId"`
		} `json:"m_CatalogLocations"`
	}
	const longest = 1 << 20
	if json.Unmarshal(f.head(longest), &stored) != nil || len(stored.Locations) == 0 {
		return nil
	}
	s := &settings{File: f, platform: stored.Platform}
	for _, l := range stored.Locations {
		folder, name := splitLocation(l.ID)
		if below, isLocal := strings.CutPrefix(folder, runtimePath); isLocal && path.Ext(name) != ".hash" {
			s.local = path.Join(".", below, name)
		} else if strings.HasSuffix(strings.Join(l.Keys, ""), "RemoteHash") {
			s.remote = stem(name)
		}
	}
	return s
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// IsLocal reports whether the bundle ships inside the player.
func (b *Bundle) IsLocal() bool {
	for _, prefix := range []string{runtimePath, "{UnityEngine.Application.streamingAssetsPath}", "{UnityEngine.Application.dataPath}"} {
		if strings.HasPrefix(b.Location, prefix) {
			return true
		}
	}
	return false
}
