package input

import (
	"path/filepath"
	"slices"
	"strings"
)

// IsPlayerFile reports whether name is one that Unity gives to a serialized file
// of a player, without an extension. A game's own data may be called level1 too,
// so that counts only if hasSibling finds more of a player in the same folder.
func IsPlayerFile(name string, hasSibling func(name string) bool) bool {
	if name == "globalgamemanagers" || name == "mainData" || name == "unity_builtin_extra" || name == "tuanjie_builtin_extra" {
		return true
	}
	number, isLevel := strings.CutPrefix(name, "level")
	if !isLevel || number == "" || strings.Trim(number, "0123456789") != "" {
		return false
	}
	return slices.ContainsFunc([]string{"globalgamemanagers", "mainData", "sharedassets" + number + ".assets"}, hasSibling)
}

func (v Volume) isPlayerFileAt(path string) bool {
	return IsPlayerFile(BaseName(path), func(name string) bool {
		sibling := filepath.Join(filepath.Dir(path), name)
		return v.Exists(sibling) || v.Exists(PartName(sibling, 0))
	})
}
