package check

import (
	"fmt"
	"slices"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/assets"
)

// checkLoading finds what stops a file before any object is read.
func (c *checker) checkLoading(found *findings) {
	f := found.file
	if err := f.Check(); err != nil {
		found.add(damage(err))
	}
	if isEditorFile(f) {
		return
	}
	problems := missingDependencies(f)
	if c.wholeBuild || f.String() != f.Input {
		problems = append(problems, missingPlayerFiles(f)...)
	}
	if c.player.main != nil {
		problems = append(problems, compatibility(f, c.player.main)...)
	}
	for _, p := range problems {
		p.Files = []string{bundleOf(f)}
		found.add(p)
	}
}

func compatibility(f *assets.File, main *origin) []Problem {
	var problems []Problem
	if built, runs := platformOf(f.Platform), platformOf(main.Platform); built != runs && f.Platform != 0 && main.Platform != 0 {
		problems = append(problems, platformProblem(f, built, runs))
	}
	if p, ok := versionProblem(f, main); ok {
		problems = append(problems, p)
	}
	return problems
}

func platformProblem(f *assets.File, built, runs string) Problem {
	p := Problem{
		Kind: Platform, Severity: Fails,
		Cause:  fmt.Sprintf("The content was built for %s, and the player for %s", built, runs),
		Effect: `A player loads only its own platform's content, though the editor tries any. Unity will say that it "was not built with the right version or build target".`,
		Remedy: fmt.Sprintf("Build the content for %s, or point the player at that platform's folder.", runs),
	}
	desktops := []string{"macOS", "Windows", "Linux"}
	switch {
	case !slices.Contains(desktops, built) || !slices.Contains(desktops, runs):
	case hasClass(f, classid.Shader):
		p.Severity = Copes
		p.Effect = "A desktop player loads the content of another desktop system. Its shaders will be pink unless they were compiled for the player's graphics API too."
	default:
		p.Severity, p.Effect, p.Remedy = Harmless, "A desktop player loads the content of another desktop system.", ""
	}
	return p
}

func versionProblem(f *assets.File, main *origin) (Problem, bool) {
	built, runs := unityVersionOf(f), main.version
	p := Problem{Kind: Version, Severity: Fails, Remedy: "Build the content with the player's version of Unity."}
	switch {
	case f.Format > main.Format:
		p.Kind, p.Cause = Format, fmt.Sprintf("The content has file format %d, and the player reads only up to %d", f.Format, main.Format)
		p.Effect = `It was written by a newer Unity, and the player will refuse it as "not built with the right version or build target".`
	case built == 0 || runs == 0:
		return p, false
	case built.Release() > runs.Release():
		p.Cause = fmt.Sprintf("The content was built with Unity %s, which is newer than the player's %s", built, runs)
		p.Effect = "Unity supports older content in a newer player, but not the reverse. Expect a refusal, or broken shaders and meshes."
	case built != runs && !f.TypeTrees:
		p.Cause = fmt.Sprintf("The content has no type trees and was built with Unity %s, not the player's %s", built, runs)
		p.Effect = "Without type trees the player cannot adapt to another version, so expect a refusal."
		p.Remedy = "Build the content with the player's version of Unity, or without DisableWriteTypeTree."
	default:
		return p, false
	}
	return p, true
}

// platformOf names a BuildTarget. Targets that differ only in word size load one another's content.
func platformOf(target int32) string {
	names := [...]string{
		2: "macOS", 4: "macOS", 27: "macOS", 5: "Windows", 19: "Windows", 17: "Linux", 24: "Linux", 25: "Linux",
		6: "the web player", 7: "the web player", 9: "iOS", 13: "Android", 20: "WebGL", 21: "UWP",
		31: "PS4", 33: "Xbox One", 37: "tvOS", 38: "Switch", 44: "PS5",
	}
	if target < 0 || int(target) >= len(names) || names[target] == "" {
		return fmt.Sprintf("build target %d", target)
	}
	return names[target]
}

// bundleList notes which bundles have the object through which Unity loads them.
type bundleList struct {
	order     []string
	hasObject map[string]bool
}

// Scene bundles had no such object before 5.0, which brought this format.
const formatBundleObject = 14

func (b *bundleList) add(f *assets.File) {
	if f.String() == f.Input || f.Format < formatBundleObject || !isBundled(f) {
		return
	}
	if b.hasObject == nil {
		b.hasObject = map[string]bool{}
	}
	bundle := bundleOf(f)
	has, known := b.hasObject[bundle]
	if !known {
		b.order = append(b.order, bundle)
	}
	b.hasObject[bundle] = has || hasClass(f, classid.AssetBundle)
}

func (b *bundleList) problems() []Problem {
	var problems []Problem
	for _, bundle := range b.order {
		if !b.hasObject[bundle] {
			problems = append(problems, Problem{
				Kind: NoBundleObject, Severity: Fails, Files: []string{bundle},
				Cause:  "The bundle has no AssetBundle object",
				Effect: `Unity will say that it is "not compatible with this newer version of the Unity runtime", although the version is not at fault.`,
				Remedy: "Add com.unity.modules.assetbundle to Packages/manifest.json of the project that builds it, and rebuild.",
			})
		}
	}
	return problems
}
