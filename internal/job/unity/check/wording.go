package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const (
	rebuildBoth   = "Rebuild the content and the player from the same commit, for the same platform."
	refusedBundle = `The player will refuse the bundle: it "references scripts that are not compatible".`
)

// typeName returns a field's type much as C# writes it.
func typeName(n *typetree.Node) string {
	if element := elementOf(n); element != nil && n.Type != "string" {
		if n.TypeFlags&typetree.IsArrayOfReferences != 0 {
			return n.Type + "[]"
		}
		return typeName(element) + "[]"
	}
	if target, ok := strings.CutPrefix(n.Type, "PPtr<$"); ok {
		return strings.TrimSuffix(target, ">")
	}
	return n.Type
}

func elementOf(n *typetree.Node) *typetree.Node {
	if len(n.Children) == 1 && n.Children[0].TypeFlags&typetree.IsArray != 0 {
		n = n.Children[0]
	}
	if n.TypeFlags&typetree.IsArray == 0 || len(n.Children) != 2 {
		return nil
	}
	return n.Children[1]
}

// describe says what a difference is, given the others.
func (p pair) describe(d typetree.Difference, all []typetree.Difference) string {
	switch d.Change {
	case typetree.Added:
		return fmt.Sprintf("the player has '%s' (%s%s), and the content does not", d.Path, typeName(d.New), p.declaredIn(p.code, d.New))
	case typetree.Removed:
		if now := p.renamedTo(d, all); now != "" {
			return fmt.Sprintf("the content has '%s', which the player has renamed to '%s'", d.Path, now)
		}
		return fmt.Sprintf("the content has '%s' (%s%s), and the player does not", d.Path, typeName(d.Old), p.declaredIn(p.writtenCode, d.Old))
	case typetree.Retyped:
		return fmt.Sprintf("'%s' is %s in the content and %s in the player", d.Path, typeName(d.Old), typeName(d.New))
	case typetree.Moved:
		return "'" + d.Path + "' has another place among the player's fields"
	case typetree.Realigned:
		return "'" + d.Path + "' is padded differently in the player"
	}
	return fmt.Sprintf("%s has version %d in the content and %d in the player", fieldOrClass(d.Path), d.Old.Version, d.New.Version)
}

func fieldOrClass(path string) string {
	if path == "" {
		return "the class"
	}
	return "'" + path + "'"
}

// declaredIn names the class to open, if it is not the script itself.
func (p pair) declaredIn(code *scriptlayout.Layout, field *typetree.Node) string {
	if code == nil {
		return ""
	}
	if class := code.Origins[field].Class; class != "" && class != p.String() {
		return ", declared in " + class
	}
	return ""
}

// renamedTo returns the field that has [FormerlySerializedAs] for a removed one.
func (p pair) renamedTo(removed typetree.Difference, all []typetree.Difference) string {
	for _, d := range all {
		if p.code != nil && d.Change == typetree.Added && slices.Contains(p.code.Origins[d.New].FormerNames, removed.Old.Name) &&
			strings.TrimSuffix(d.Path, d.New.Name) == strings.TrimSuffix(removed.Path, removed.Old.Name) {
			return d.New.Name
		}
	}
	return ""
}

func (p pair) hasRename(changes []Change) bool {
	all := make([]typetree.Difference, len(changes))
	for i, c := range changes {
		all[i] = c.Difference
	}
	return slices.ContainsFunc(all, func(d typetree.Difference) bool { return d.Change == typetree.Removed && p.renamedTo(d, all) != "" })
}

func headline(subject Subject, changes []Change) string {
	line := subject.String() + ": " + changes[0].Message
	if len(changes) > 1 {
		line += " (and " + textfmt.Count(len(changes)-1, "more difference") + ")"
	}
	return line
}

func pathsOf(changes []Change, kinds ...typetree.Change) []string {
	var paths []string
	for _, c := range changes {
		if slices.Contains(kinds, c.Change) {
			paths = append(paths, fieldOrClass(c.Path))
		}
	}
	return paths
}

// ListOf joins the first few names, and counts the rest.
func ListOf(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

func (p pair) consequences(changes []Change, how reader) (effect, remedy string) {
	switch {
	case worst(changes) == Harmless && p.isEnginePart(changes[0].Difference):
		return "This lies inside a type of the engine's own, and the engine converts it.", ""
	case worst(changes) == Harmless && how == notBuilt:
		return "The player's own data is sound. The field is editor-only, which builds leave out, or was added after this build.", ""
	case worst(changes) == Harmless:
		return "This is how the editor's form of the class differs from a player's, and the build converts it.", ""
	case how == notBuilt:
		return `Data that is written in the content's layout without type trees will be misread, with "a different serialization layout when loading".`, p.codeRemedy(changes)
	case how == byPosition:
		return "The content has no type trees, so the player reads it blindly.", p.codeRemedy(changes)
	}
	effect = "The content has type trees, so the player matches fields by name, which is slower."
	if lost := pathsOf(changes, typetree.Removed); len(lost) > 0 {
		effect += " It drops the stored " + ListOf(lost, 3) + "."
	}
	if p.hasRename(changes) {
		effect += " Do not count on [FormerlySerializedAs], which is known to work only in the editor."
	}
	if retyped := pathsOf(changes, typetree.Retyped); len(retyped) > 0 {
		effect += " It may lose the stored " + ListOf(retyped, 3) + ", as Unity does not promise to convert types."
	}
	if added := pathsOf(changes, typetree.Added); len(added) > 0 {
		effect += " It leaves " + ListOf(added, 3) + " at the default."
	}
	if worst(changes) == Copes {
		return effect, "Nothing, if the defaults will do. Otherwise rebuild the content."
	}
	return effect, p.codeRemedy(changes)
}

func (p pair) codeRemedy(changes []Change) string {
	if p.Class != monoBehaviour {
		return "Build the content with the player's version of Unity."
	}
	if isUnityPackage(p.Script.Assembly) {
		return "The script is Unity's, so the two sides have different versions of its package. Build both with the same Unity and Packages/manifest.json."
	}
	if p.hasRename(changes) {
		return "Rebuild the content from the player's commit, so that it stores the new name."
	}
	if removed := pathsOf(changes, typetree.Removed); len(removed) > 0 {
		return "Look for #if UNITY_EDITOR, or another #if, around " + ListOf(removed, 3) +
			". Move the field out of it or mark it [NonSerialized], and rebuild both. If there is no #if, the two come from different code: rebuild them from the same commit."
	}
	if added := pathsOf(changes, typetree.Added); len(added) > 0 {
		return "Rebuild the content from the player's commit. If it is the same already, look for a platform's #if around " +
			ListOf(added, 3) + ": move the field out of it or mark it [NonSerialized]."
	}
	return rebuildBoth
}

// judgeBlindRead ranks a difference by what it does to the objects that exist.
func judgeBlindRead(p *Problem, misread []Object, bundled bool) {
	if len(misread) > 0 {
		p.Objects, p.Count = misread, len(misread)
	}
	switch {
	case bundled:
		p.Effect = "The bundle has no type trees, so nothing can be converted. " + refusedBundle
		if p.Class != monoBehaviour {
			p.Effect = "The bundle has no type trees, so nothing can be converted, and the player will refuse it."
		}
	case slices.ContainsFunc(misread, func(v Object) bool { return v.Read != v.Expected }):
		p.Effect += " " + unityWillSay(misread)
	case len(misread) > 0:
		p.setSeverity(LosesData)
		p.Effect += " The sizes happen to agree, so Unity will say nothing while values land in the wrong fields."
	default:
		p.setSeverity(Copes)
		p.Effect += " These objects still read as they should: the change is a rename, or lies inside an empty array."
		p.Remedy = "Nothing, until this content changes. Then build it and the player from the same commit."
	}
}

func unityWillSay(misread []Object) string {
	v := misread[max(slices.IndexFunc(misread, func(v Object) bool { return v.Read != v.Expected }), 0)]
	if v.Read < 0 {
		return `It takes other bytes for a length, so expect "The file is corrupted ... [Position out of bounds!]" or a crash.`
	}
	return fmt.Sprintf(`Unity will say "A scripted object has a different serialization layout when loading. (Read %d bytes but expected %d bytes)".`, v.Read, v.Expected)
}

// misfit reports objects that do not fit the player's code, when the layout
// that they were written with is unknown.
func (c *checker) misfit(g group, p pair, misread []Object) Problem {
	problem := Problem{
		Kind: Size, Severity: Fails, Subject: p.Subject, Files: []string{placeOf(g.first().File)}, Objects: misread, Count: len(misread),
		Cause:  p.String() + ": the stored objects do not fit the player's code",
		Effect: "The content has no type trees, so the player reads it blindly. " + unityWillSay(misread),
		Remedy: rebuildBoth + c.advice(" To name the field first, compare with the editor's code as it was at the time of the build:\n"+
			"binary2text check Library/ScriptAssemblies "+quoted(c.player.path)),
	}
	if v := misread[0]; v.Read >= 0 && v.Read < v.Expected {
		problem.Effect += fmt.Sprintf(" That leaves %d bytes over, as when a field inside #if UNITY_EDITOR was stored.", v.Expected-v.Read)
	}
	if len(p.code.Unresolved) > 0 {
		problem.Effect += " This may be a false alarm, as no assembly at hand defines " + ListOf(p.code.Unresolved, 3) + "."
	}
	if c.editor != nil {
		problem.Remedy = "The objects do not fit " + c.editor.Place + " either. " + rebuildBoth
	}
	return problem
}

func quoted(path string) string {
	if strings.Contains(path, " ") {
		return `"` + path + `"`
	}
	return path
}
