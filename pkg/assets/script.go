package assets

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Script returns the class of a MonoBehaviour or ScriptableObject. The name of
// its assembly has no .dll. For an object whose script is missing from the
// build, the cause is [ErrNullPointer] or a [*DanglingError].
func (o *Object) Script() (typetree.ManagedType, error) {
	pointer, err := o.scriptPointer()
	if err != nil {
		return typetree.ManagedType{}, err
	}
	name, err := once(&o.File.layouts, pointer, func() (typetree.ManagedType, error) { return o.File.scriptName(pointer) })
	if err == nil || o.Type.ScriptID.IsZero() {
		return name, err
	}
	// The MonoScript may be in a file that is not at hand, but its ID is a hash of its name.
	if library := o.File.code().Library; library != nil {
		if name, ok := library.Named(o.Type.ScriptID); ok {
			return name, nil
		}
	}
	return name, err
}

func (o *Object) typeNamesScript() bool {
	return !o.Type.ScriptID.IsZero() && o.Type.ScriptIndex >= 0 && int(o.Type.ScriptIndex) < len(o.File.Tables.Scripts)
}

type headKey struct{}

// scriptPointer reads m_Script without the full layout, which cannot be found until the script is known.
func (o *Object) scriptPointer() (typetree.Pointer, error) {
	switch {
	case o.Class != classid.MonoBehaviour:
		return typetree.Pointer{}, fmt.Errorf("%s has no script", o)
	case o.typeNamesScript():
		return o.File.Tables.Scripts[o.Type.ScriptIndex], nil
	}
	if tree, _ := o.Type.Tree(); tree != nil {
		return o.Field("m_Script").Pointer()
	}
	head, err := once(&o.File.layouts, headKey{}, o.File.compileHead)
	if err != nil {
		return typetree.Pointer{}, err
	}
	return o.readWith(head).Field("m_Script").Pointer()
}

// scriptHead views the fields that every script of a player starts with, such as
// m_Name and m_GameObject, without opening the player's code. It reports false
// for any other object.
func (o *Object) scriptHead() (typetree.Value, bool) {
	f := o.File
	if o.Class != classid.MonoBehaviour || f.TypeTrees || !o.Type.TreeHash.IsZero() || f.Platform == editorPlatform {
		return typetree.Value{}, false
	}
	head, err := once(&f.layouts, headKey{}, f.compileHead)
	if err != nil {
		return typetree.Value{}, false
	}
	return o.readWith(head), true
}

func (f *File) compileHead() (*typetree.Plan, error) {
	return typetree.Compile(enginetype.Engine{Version: f.versions()[0]}.Script(), nil)
}

func (f *File) scriptName(pointer typetree.Pointer) (typetree.ManagedType, error) {
	script, err := f.Resolve(pointer)
	if err != nil {
		return typetree.ManagedType{}, err
	}
	if script.Class != classid.MonoScript {
		return typetree.ManagedType{}, fmt.Errorf("%s: %s is named as a script", f, script)
	}
	return typesource.ScriptName(script.Value())
}

type codeKey struct{}

// code returns the assemblies that the user named, or those of the file's own
// player. For IL2CPP that opens the binary, so it is called only for a script.
func (f *File) code() typesource.Code {
	code, _ := once(&f.layouts, codeKey{}, func() (typesource.Code, error) {
		switch named := f.typeSources().Managed(); {
		case named == nil:
			return f.playerCode(), nil
		case named.HasEngine():
			return typesource.Code{Library: named}, nil
		default:
			return typesource.Code{Library: named, Spare: f.playerCode().Library}, nil
		}
	})
	return code
}

func (f *File) playerCode() typesource.Code {
	members, finder := f.member.source.members(), f.member.source.build.code
	if i := slices.IndexFunc(members, func(m *member) bool { return typesource.IsMetadata(m.name) }); i >= 0 && f.member.source.kind == filekind.WebData {
		return finder.CodeOfWebData(f.Input, members[i].name, io.NewSectionReader(members[i].data, 0, members[i].size))
	}
	if slices.ContainsFunc(members, func(m *member) bool { return typesource.IsCode(m.name) }) {
		return finder.CodeOfEntry(f.Input, f.member.name)
	}
	return finder.CodeNear(filepath.Dir(f.Input))
}

// scriptLayout borrows a script's tree from another file, or makes it from code.
// If neither works, the layout has only the fields that every script has.
func (o *Object) scriptLayout() (layout, error) {
	f := o.File
	if found := f.typeSources().Borrow(o.Class, o.Type.Hash); found.Tree != nil {
		return o.borrowedLayout(found, f.managedTreeOrCode)
	}
	l, why := o.layoutFromCode()
	if why == nil {
		return l, nil
	}
	plan, err := f.compileHead()
	if err != nil {
		return layout{}, err
	}
	plan.Explain = func(cause error) error {
		if !errors.Is(cause, typetree.ErrUnreadBytes) {
			return cause
		}
		return fmt.Errorf("%w past the base fields: %w", ErrNoTypeTree, why)
	}
	return layout{plan, TreeOrigin{Source: typesource.BuiltIn, Partial: true}}, nil
}

func (o *Object) layoutFromCode() (layout, error) {
	f := o.File
	name, nameErr := o.Script()
	code := f.code().For(name.Assembly)
	switch {
	case errors.Is(nameErr, ErrNullPointer):
		return layout{}, errors.New("the object has no script")
	case code.Err != nil && nameErr != nil:
		return layout{}, code.Err
	case code.Err != nil:
		return layout{}, fmt.Errorf("script %s: %w", name, code.Err)
	case nameErr != nil:
		return layout{}, fmt.Errorf("its script is unknown: %w", cursor.Cause(nameErr))
	}
	fits := func(l *scriptlayout.Layout) bool { return o.fits(l.Tree, l.Rules.Resolve) }
	l, confirmed, err := f.typeSources().Script(code, name, o.Type.Hash, f.versions(), fits)
	if err != nil {
		return layout{}, fmt.Errorf("script %s: %w", name, typesource.SourceError(err.Error()))
	}
	found := typesource.Found{Tree: l.Tree, Source: code.Library.FileOf(name.Assembly), Confirmed: confirmed}
	if !confirmed && len(l.Unresolved) > 0 {
		found.Lacking = typesource.SourceError("no assembly at hand defines " + l.Unresolved[0])
	}
	return foreignLayout(found, l.Rules.Resolve)
}

func (f *File) managedTreeOrCode(name typetree.ManagedType) *typetree.Node {
	if tree := f.managedTree(name); tree != nil || f.code().Library == nil {
		return tree
	}
	return f.code().Rules(f.versions()[0]).Resolve(name)
}
