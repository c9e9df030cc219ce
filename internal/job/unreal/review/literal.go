package review

import (
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/blueprint"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
)

// literal returns a pin's own value, spelled so that 0.0, 0.000000 and nothing are the same.
func (r *revision) literal(p *kismet.Pin) diff.Value {
	if p.DefaultObject != 0 {
		return r.reference(p.DefaultObject)
	}
	if p.DefaultText != "" {
		return diff.Text(p.DefaultText)
	}
	return parseLiteral(&p.Type, p.Default)
}

// parseLiteral reads the text in which the editor keeps a value of a type.
func parseLiteral(t *kismet.PinType, text string) diff.Value {
	category := strings.ToLower(t.Category)
	switch {
	case t.Container != kismet.Single || category == "struct":
		return exported(text, 0)
	case category == "string":
		return diff.Text(text)
	case category == "text":
		return exportedScalar(text, diff.Text)
	case text != "":
		return exportedScalar(text, word)
	case category == "bool":
		return word("false")
	case slices.Contains([]string{"byte", "int", "int64", "float", "double", "real"}, category) && t.Object == 0:
		return word("0")
	}
	return word("None")
}

// exported reads a value as the engine exports it to text: (A=1,B=(X=2)), ("a","b") or 0,0,1.
func exported(text string, depth int) diff.Value {
	text = strings.TrimSpace(text)
	inner, bracketed := strings.CutPrefix(text, "(")
	if bracketed {
		inner, bracketed = strings.CutSuffix(inner, ")")
	}
	if !bracketed {
		inner = text
	}
	parts := splitOutside(inner, ',')
	switch {
	case inner == "":
		return diff.Struct()
	case !bracketed && len(parts) == 1 || depth > limits.UnrealOuters:
		return exportedScalar(text, word)
	}
	var members []diff.Member
	var elements []diff.Value
	for i, part := range parts {
		if name := splitOutside(part, '='); len(name) > 1 {
			members = append(members, member(blueprint.MemberName(strings.TrimSpace(name[0])), exported(part[len(name[0])+1:], depth+1)))
		} else if !bracketed && len(parts) == 3 { // a vector or a rotator
			members = append(members, member(strconv.Itoa(i), exported(part, depth+1)))
		} else {
			elements = append(elements, exported(part, depth+1))
		}
	}
	return exportedGroup(members, elements, !bracketed)
}

func exportedGroup(members []diff.Member, elements []diff.Value, bare bool) diff.Value {
	switch {
	case len(elements) > 0 && len(members) > 0:
		return diff.Struct(append(members, member("", diff.List(elements...)))...)
	case len(elements) > 0:
		return diff.List(elements...)
	case len(members) == 1 && members[0].Name == "TagName":
		return members[0].Value
	case !bare || len(members) != 3:
		return diff.Struct(members...)
	}
	text := "(" + members[0].Value.Show() + ", " + members[1].Value.Show() + ", " + members[2].Value.Show() + ")"
	if text == "(0, 0, 0)" {
		return diff.Struct() // as a pin that was never set
	}
	return word(text)
}

// exportedScalar reads a number, a quoted string, a text or an object. Anything else goes to other.
func exportedScalar(text string, other func(string) diff.Value) diff.Value {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return word(strconv.FormatInt(n, 10))
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil && !strings.ContainsAny(text, "nNxX") {
		return word(spellNumber(f))
	}
	if strings.HasPrefix(text, "NSLOCTEXT(") || strings.HasPrefix(text, "INVTEXT(") {
		arguments := splitOutside(strings.TrimSuffix(text[strings.IndexByte(text, '(')+1:], ")"), ',')
		text = strings.TrimSpace(arguments[len(arguments)-1]) // the words, without namespace and key
	}
	switch {
	case strings.EqualFold(text, "true"), strings.EqualFold(text, "false"):
		return word(strings.ToLower(text))
	case strings.HasSuffix(strings.Trim(text, `"`), "'") && strings.Contains(text, "/"): // Class'"/Game/Path.Name"'
		_, path, _ := strings.Cut(text, "'")
		return word(shortPath(strings.Trim(path, `'"`)))
	case len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"':
		return diff.Text(text[1 : len(text)-1])
	}
	return other(text)
}

// splitOutside splits text at a separator that is in no quotes or brackets.
func splitOutside(text string, separator byte) (parts []string) {
	depth, quoted, start := 0, false, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == separator && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}
