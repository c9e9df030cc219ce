package check

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// The problems for which no two layouts can be shown.

// hashUnconfirmed reports objects that fit the player's code, though their hash is not its.
func hashUnconfirmed(p pair) Problem {
	problem := Problem{Kind: Hash, Severity: Harmless, Subject: p.Subject}
	problem.Cause = p.String() + ": the objects fit the player's code, but were built from code with another layout hash"
	switch {
	case scriptlayout.HashesEditorClass(p.code.Rules.Version):
		problem.Effect = "Before 2022.1 the hash also covers fields that only the editor compiles, so this is normal."
	case p.code.Unsure:
		problem.Effect = "The class has a field whose exact layout is not known here, so the hash says nothing."
	default:
		problem.Severity, problem.Remedy = LosesData, rebuildBoth
		problem.Effect = "A field was renamed, moved or retyped. Unity will say nothing, while values may land in the wrong fields."
	}
	return problem
}

// refusedByHash reports a bundle that the player's code could read, but that the player will not try to.
func refusedByHash(p pair) Problem {
	changed := "A field was renamed, moved or retyped."
	if scriptlayout.HashesEditorClass(p.code.Rules.Version) {
		changed += " Before 2022.1, that may be a field that only the editor compiles."
	}
	return Problem{
		Kind: Hash, Severity: Fails, Subject: p.Subject, Remedy: rebuildBoth,
		Cause:  p.String() + ": the objects fit the player's code, but their layout hash differs from the player's",
		Effect: changed + " The bundle has no type trees. " + refusedBundle,
	}
}

// hashDiffers reports a different layout hash when there are no trees to find the field with.
func (c *checker) hashDiffers(subject Subject, f *assets.File) Problem {
	p := Problem{
		Kind: Hash, Severity: Fails, Subject: subject,
		Cause:  subject.String() + ": its layout hash differs from the player's",
		Effect: "The content has no type trees, so the player will refuse or misread it.",
		Remedy: rebuildBoth + c.advice(" To name the field, pass --managed with the player's assemblies, or --types with builds that have type trees."),
	}
	switch {
	case isEditorFile(f):
		p.Severity, p.Effect = Harmless, "The editor's form of a class differs from a player's, and the build converts it."
	case f.TypeTrees && subject.isScript():
		p.Severity, p.Effect = LosesData, "The player matches fields by name. It copes with new fields, and drops any that it no longer has; the hash cannot tell which."
	case f.TypeTrees:
		p.Severity, p.Effect = Copes, "The content has type trees, so the player converts it as it loads, which is slower."
	case isBundled(f) && subject.isScript():
		p.Effect = "The bundle has no type trees. " + refusedBundle
	}
	if !subject.isScript() {
		p.Remedy = "Build the content with the player's version of Unity." + c.advice(" To name the fields, run '"+typesource.InstallCommand+"'.")
	}
	return p
}

func (c *checker) codeHashDiffers(p pair) Problem {
	problem := Problem{
		Kind: Hash, Severity: Fails, Subject: p.Subject,
		Cause:  p.String() + ": the player's layout hash is not that of this code",
		Effect: "The code has changed since the player was built, or has a serialized field inside an #if. Data in this layout may be misread.",
		Remedy: c.advice("To name the field, " + strings.ReplaceAll(typesource.IL2CPPRemedy, "\n", " ")),
	}
	if p.writtenCode.Unsure || isUnityPackage(p.Script.Assembly) {
		problem.Severity, problem.Remedy = Harmless, ""
		problem.Effect = "The class is Unity's own, or has a field whose type is not at hand, so the hash says little."
	}
	return problem
}

// whyMissing ends the headline for a class that the player lacks. The cause may be nil.
func whyMissing(subject Subject, why error) string {
	missing, ok := errors.AsType[*scriptlayout.MissingError](why)
	switch {
	case why == nil:
		return "it is not in the player's list of scripts"
	case !ok:
		return "its class " + scriptlayout.ErrNotScript.Error()
	case missing.IL2CPP && missing.Class.FullName() == subject.String():
		return "it was stripped, or never compiled into " + missing.Class.Assembly + ".dll"
	case errors.Is(why, scriptlayout.ErrNoAssembly):
		return "there is no " + missing.Class.Assembly + ".dll"
	case missing.Class.FullName() == subject.String():
		return "it is not in " + missing.Class.Assembly + ".dll"
	}
	return missing.Error()
}

func missingScript(subject Subject, why error) Problem {
	p := Problem{
		Kind: MissingScript, Severity: LosesData, Subject: subject,
		Cause: subject.String() + ": the player lacks this script; " + whyMissing(subject, why),
		fold:  fold{"The player lacks ", "script", " that the content uses"}, Missing: subject.String(),
		Effect: `The objects load empty. Unity will say "The referenced script on this Behaviour is missing!", and perhaps "Read 32 bytes but expected N bytes".`,
		Remedy: "If the class is new or renamed, ship a player that has it. If it is inside #if UNITY_EDITOR or an Editor folder, move it out or remove it from these objects. If code stripping took it, keep it with link.xml.",
	}
	switch missing, ok := errors.AsType[*scriptlayout.MissingError](why); {
	case ok && missing.IL2CPP:
		p.Remedy = fmt.Sprintf(`Stripping can remove a class that the player's own scenes do not use. To keep it, add <type fullname=%q preserve="all"/> `+
			`inside <assembly fullname=%q> in Assets/link.xml. If it is new, renamed or editor-only, ship a player that has it.`, missing.Class.FullName(), missing.Class.Assembly)
	case ok && errors.Is(why, scriptlayout.ErrNoAssembly):
		p.fold.before = "The player has no " + missing.Class.Assembly + ".dll, and so lacks "
		p.Remedy = "Restore the file if the player was copied without it. Otherwise make the assembly definition include this platform, and rebuild the player."
	}
	return p
}

func missingType(subject Subject, why error) Problem {
	return Problem{
		Kind: MissingType, Severity: LosesData, Subject: subject,
		Cause: subject.String() + ": the player lacks this [SerializeReference] type; " + whyMissing(subject, why),
		fold:  fold{"The player lacks ", "[SerializeReference] type", " that the content uses"}, Missing: subject.String(),
		Effect: `The references are null, and Unity will say "Unknown managed type referenced".`,
		Remedy: "If the class was renamed or moved, rebuild the content. If code stripping took it, mark it [Preserve] or keep it with link.xml.",
	}
}

func missingClass(subject Subject) Problem {
	return Problem{
		Kind: MissingClass, Severity: Fails, Subject: subject,
		Cause:  subject.String() + ": the player does not list this engine class",
		Effect: fmt.Sprintf(`It was most likely stripped, and Unity will say "Could not produce class with ID %d".`, subject.Class),
		Remedy: "Keep it with link.xml, or turn off Strip Engine Code, or enable its built-in package; then rebuild the player.",
	}
}

func noScript() Problem {
	return Problem{
		Kind: NoScript, Severity: Copes, Subject: Subject{Class: monoBehaviour},
		Cause:  "Components were built without a script",
		Effect: `They do nothing, and Unity will warn "The referenced script on this Behaviour is missing!".`,
		Remedy: `In the editor, remove the components that show as "Missing (Mono Script)", or restore their scripts.`,
	}
}

func onlyInContent(subject Subject) Problem {
	return Problem{
		Kind: MissingScript, Severity: Harmless, Subject: subject,
		Cause:  subject.String() + ": the player lacks this script",
		Effect: "That matters only to content that uses it.",
	}
}

func notCompared(subject Subject, why string) Problem {
	return Problem{Kind: Unchecked, Severity: Harmless, Subject: subject, Cause: subject.String() + ": not compared, as " + why}
}

// otherBuild reports a file whose script pointers lead to other scripts than its script IDs name.
func otherBuild(f *assets.File) Problem {
	return Problem{
		Kind: Inconsistent, Severity: Fails,
		Cause:  path.Base(placeOf(f)) + " is from another build than the files around it",
		Effect: `Its objects point at other scripts than they were written by, so expect "a different serialization layout when loading", or a crash.`,
		Remedy: "Ship all the files of one build. Build into an empty folder, and never patch single files of a player.",
	}
}

func inconsistent(first, other storedLayout, differences []typetree.Difference) Problem {
	p := Problem{
		Kind: Inconsistent, Severity: LosesData, Subject: first.Subject, variant: other.Tree.Hash(),
		Cause:  first.String() + ": bundles disagree on its layout (" + differences[0].String() + ")",
		Effect: "They were built from different code, and no player can match both. Those without type trees will be refused, and others may lose values.",
		Remedy: "Rebuild all of them from one commit. To see which is stale, give the player as a second argument.",
		Sides:  [2]Side{{path.Base(first.Label), first.Tree}, {path.Base(other.Label), other.Tree}},
		Files:  []string{first.Label, other.Label},
	}
	for _, d := range differences {
		p.Changes = append(p.Changes, Change{d, p.Severity, d.String()})
	}
	return p
}
