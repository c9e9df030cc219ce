package gotype

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

const tagKey = "asset"

// Tag is a parsed `asset:"name,option,..."` tag. The tag "-" skips the field.
type Tag struct {
	Name     string   // as stored; the Go name when the tag gives none
	Former   []string // was=NAME, which may repeat: names in older data
	TypeName string   // type=NAME: what the format calls the field's type
	Align    bool     // align: in a stream, padding follows the field
	NoAlign  bool     // noalign: none follows, though this kind of field has it by default
	Boundary int      // align=N: in memory, the field starts at a multiple of N, a power of two

	version int // version=N, on a blank field only
}

// IsSkipped reports whether the field is tagged "-".
func IsSkipped(f reflect.StructField) bool { return f.Tag.Get(tagKey) == "-" }

const maxBoundary = 4096

func parseTag(text string) (Tag, error) {
	name, options, more := strings.Cut(text, ",")
	tag := Tag{Name: name}
	if strings.ContainsAny(name, "=\x00") {
		return tag, fmt.Errorf("%q is not a name; options follow a comma", name)
	}
	for more {
		var option string
		option, options, more = strings.Cut(options, ",")
		if !tag.set(strings.TrimSpace(option)) {
			return tag, fmt.Errorf("bad tag option %q; the options are was=NAME, type=NAME, align, noalign, align=POWER_OF_TWO and version=NUMBER", option)
		}
	}
	return tag, nil
}

// set applies one option and reports whether it is valid.
func (t *Tag) set(option string) bool {
	key, value, hasValue := strings.Cut(option, "=")
	switch {
	case option == "align":
		t.Align = true
	case option == "noalign":
		t.NoAlign = true
	case !hasValue || value == "" || strings.Contains(value, "\x00"):
		return false
	case key == "was":
		t.Former = append(t.Former, value)
	case key == "type":
		t.TypeName = value
	case key == "align":
		n, err := strconv.Atoi(value)
		t.Boundary = n
		return err == nil && n > 0 && n <= maxBoundary && n&(n-1) == 0
	case key == "version":
		n, err := strconv.ParseInt(value, 10, 16)
		t.version = int(n)
		return err == nil && n > 0
	default:
		return false
	}
	return !t.Align || !t.NoAlign
}
