package check

import (
	"errors"
	"fmt"

	"github.com/assetlens/assetlens/internal/unity/dotnet"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// checkCode compares the content's assemblies with the player. The player's own
// objects come first: they show what a difference in the code has really done.
func (c *checker) checkCode(types *assets.Types) error {
	if c.player.self {
		return fmt.Errorf("%s: holds only assemblies, so name a player or other assemblies to compare them with", c.Content)
	}
	if c.player.main != nil {
		if err := c.checkData(c.player.path, types); err != nil {
			return err
		}
	}
	rules := scriptlayout.Rules{
		Library: c.editor.Library, Spare: c.player.library,
		Engine: enginetype.Engine{Version: c.versions(c.player.version, 0)[0]},
	}
	reported := map[Subject]bool{}
	for _, p := range c.problems.list {
		reported[p.Subject] = reported[p.Subject] || p.Severity != Harmless
	}
	for _, assembly := range c.editor.named {
		if scriptlayout.IsRuntime(assembly) {
			continue
		}
		names, err := c.editor.Classes(assembly)
		if err != nil && (!errors.Is(err, dotnet.ErrNotManaged) || len(c.editor.named) == 1) {
			c.problems.add(damage(err))
		}
		for _, name := range names {
			if !reported[scriptSubject(name)] {
				c.checkDeclared(rules, name)
			}
		}
	}
	if len(c.compared) == 0 && len(c.problems.list) == 0 {
		return fmt.Errorf("%s and %s have no script in common", c.Content, c.Player)
	}
	return nil
}

// checkDeclared compares one class of the content's code with the player. It skips classes
// that are not scripts. One that the player lacks is harmless, as no object is known to use it.
func (c *checker) checkDeclared(rules scriptlayout.Rules, name typetree.ManagedType) {
	written, err := rules.Script(name)
	if _, damaged := errors.AsType[*assets.FormatError](err); damaged {
		c.problems.add(damage(err))
	}
	if err != nil {
		return
	}
	p := pair{Subject: scriptSubject(name), written: written.Tree, writtenCode: written}
	if c.player.library == nil {
		c.checkDeclaredByHash(p)
		return
	}
	rules.Library, rules.Spare = c.player.library, c.editor.Library
	if p.code, err = rules.Script(name); err != nil {
		if _, damaged := errors.AsType[*assets.FormatError](err); damaged {
			c.problems.add(damage(err))
		} else if errors.Is(err, scriptlayout.ErrNoClass) {
			c.problems.add(onlyInContent(p.Subject))
		}
		return
	}
	handled := c.isEditorCode() && (c.buildLeftOut(p) || isUnityPackage(name.Assembly))
	p.wanted, c.compared[p.Subject] = p.code.Tree, ByField
	normal := func(d typetree.Difference) bool {
		return handled && d.Change == typetree.Removed || d.Change == typetree.Added && c.editorOnlyInCode(p) != nil
	}
	for _, problem := range c.layoutProblems(p, notBuilt, normal) {
		c.problems.add(problem)
	}
}

// isEditorCode reports whether the content's code may have editor-only fields.
// Another player's code has none, so every extra field is a real difference.
func (c *checker) isEditorCode() bool { return !c.editor.HasEngine() }

// buildLeftOut reports whether the fields that the player lacks are editor-only
// ones that its build dealt with: none of its objects is misread, or the script
// would have been reported. Before 2022.1, its hash also shows whether the editor had them then.
func (c *checker) buildLeftOut(p pair) bool {
	if c.player.main == nil {
		return false
	}
	layouts := c.player.scriptLayouts(scriptIDs(p.Script, typetree.Hash{}))
	return !scriptlayout.HashesEditorClass(c.player.version) || len(layouts) == 0 || p.writtenCode.HasHash(p.Script, layouts[0].hash)
}

// checkDeclaredByHash compares code with a player whose own code is absent or protected.
func (c *checker) checkDeclaredByHash(p pair) {
	layouts := c.player.scriptLayouts(scriptIDs(p.Script, typetree.Hash{}))
	if len(layouts) == 0 {
		return
	}
	// From 2022.1 on, the hash is that of the player's layout, so editor-only fields were left out.
	known := c.player.main != nil && !scriptlayout.HashesEditorClass(c.player.version)
	handled := c.isEditorCode() && (known || isUnityPackage(p.Script.Assembly))
	rules, hash := p.writtenCode.Rules, layouts[0].hash
	c.compared[p.Subject] = ByField
	if trees := c.treesOf(p.Subject, layouts); len(trees) > 0 {
		p.wanted, rules.Like = trees[0], trees[0]
		if alike, err := rules.Script(p.Script); err == nil {
			p.written = alike.Tree
		}
	} else if _, confirmed, _ := rules.Confirm(p.Script, hash, nil); confirmed {
		return
	} else if p.wanted = p.writtenCode.Before(p.Script, hash); p.wanted == nil {
		c.compared[p.Subject] = ByHash
		c.problems.add(c.codeHashDiffers(p))
		return
	}
	normal := func(d typetree.Difference) bool { return handled && d.Change == typetree.Removed }
	for _, problem := range c.layoutProblems(p, notBuilt, normal) {
		c.problems.add(problem)
	}
}
