package output

import (
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxName leaves room for a number within the 255 bytes that disks allow.
const maxName = 240

// tree holds the names given out in one folder. The rules are those of the
// strictest system, everywhere, so that output is the same on each and can be
// copied between them.
type tree struct {
	name    string
	folders map[string]*tree // by the name asked for
	taken   map[string]int   // by folded name: the last number given to its doubles
}

// place returns a path for the parts of a name that no earlier call returned.
func (t *tree) place(parts []string) string {
	var placed strings.Builder
	for _, part := range parts[:len(parts)-1] {
		t = t.folder(part)
		placed.WriteString(t.name + "/")
	}
	return placed.String() + t.claim(parts[len(parts)-1])
}

// folder merges folders that differ only by case, as Windows would: Unreal's
// paths ignore case, and their files belong together.
func (t *tree) folder(name string) *tree {
	key := fold(name)
	if t.folders[key] == nil {
		if t.folders == nil {
			t.folders = map[string]*tree{}
		}
		t.folders[key] = &tree{name: t.claim(name)}
	}
	return t.folders[key]
}

func (t *tree) claim(name string) string {
	if t.taken == nil {
		t.taken = map[string]int{}
	}
	name = safeName(name)
	key, free := fold(name), name
	for t.taken[fold(free)] > 0 {
		t.taken[key]++
		ext := path.Ext(name)
		free = strings.TrimSuffix(name, ext) + "_" + strconv.Itoa(t.taken[key]) + ext
	}
	t.taken[fold(free)] = 1
	return free
}

// splitName drops the parts that name no folder, which makes a path relative.
func splitName(name string) []string {
	var parts []string
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' || r == '\\' }) {
		if part != "." {
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 {
		return []string{"_"}
	}
	return parts
}

// safeName replaces with "_" whatever has a special meaning to a file system or a
// terminal in one part of a path.
func safeName(name string) string {
	name = shorten(strings.Map(func(r rune) rune {
		if strings.ContainsRune(`<>:"|?*`, r) || r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return '_'
		}
		return r
	}, name))
	// Windows drops dots and spaces at the end. This also turns ".." into "__".
	kept := strings.TrimRight(name, ". ")
	name = kept + strings.Repeat("_", len(name)-len(kept))
	if isDevice(name) || isGitFolder(name) {
		return "_" + name
	}
	return name
}

func shorten(name string) string {
	if len(name) <= maxName {
		return name
	}
	ext := path.Ext(name)
	if len(ext) > maxName/8 {
		ext = ""
	}
	return strings.ToValidUTF8(name[:maxName-len(ext)], "") + ext
}

// isGitFolder matches .git, whose hooks git would run, and its short name on Windows.
func isGitFolder(name string) bool {
	return strings.EqualFold(name, ".git") || strings.EqualFold(name, "git~1")
}

// isDevice reports whether Windows reserves the name, whatever its extension.
func isDevice(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	stem = strings.ToUpper(strings.TrimRight(stem, " "))
	switch stem {
	case "CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$":
		return true
	}
	isPort := strings.HasPrefix(stem, "COM") || strings.HasPrefix(stem, "LPT")
	return isPort && utf8.RuneCountInString(stem) == 4 && strings.ContainsAny(stem, "0123456789¹²³")
}

// fold gives equal keys to names that some disk takes for the same: Windows
// ignores case, and macOS also how accents are composed.
func fold(name string) string {
	return strings.ToLower(strings.ToUpper(norm.NFD.String(name)))
}
