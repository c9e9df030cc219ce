// Package playertest writes small players and bundles for tests and samples.
// Their trees are spelt out by the caller, never made from code, so that they
// can test what is.
package playertest

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/testkit/clitest"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Build says how files are written.
type Build struct {
	serialized.Header
	// Classes are engine classes, of which a bundle gets an object and a player's table an entry.
	Classes map[int32]*typetree.Node
	// Externals are more files that a bundle refers to.
	Externals []string
	// NoBundleObject leaves out a bundle's AssetBundle object.
	NoBundleObject bool
	// Editor stores scripts in the editor's form.
	Editor bool
}

// Script is a script with one object, on a GameObject of its own. Without a
// class, the object points at no script.
type Script struct {
	typetree.ManagedType
	Owner  string
	Fields []*typetree.Node
	// Hashed replaces Fields in the stored hash, if it is not nil.
	Hashed []*typetree.Node
	// Holds is the type of its one managed reference, if it has a registry.
	Holds     typetree.ManagedType
	HoldsTree *typetree.Node
}

// Windows is a build without type trees, as players are shipped.
func Windows() Build {
	return Build{Header: serialized.Header{Format: 22, UnityVersion: "2022.3.10f1", Platform: 19}}
}

// Turret is the script of fixtures/players/src/Turret.cs, as the editor or a player compiles it.
func Turret(editor bool) Script {
	engine := Windows().Engine()
	fields := []*typetree.Node{Float("range"), Int("ammo")}
	if editor {
		fields = append(fields, enginetype.Struct("Vector3f", "gizmoOffset", Float("x"), Float("y"), Float("z")))
	}
	return Script{
		ManagedType: typetree.ManagedType{Class: "Turret", Assembly: "Assembly-CSharp.dll"},
		Owner:       "Gate Turret",
		Fields:      append(fields, Float("reloadSeconds"), engine.Pointer("$GameObject", "shell")),
	}
}

// Int returns a field of that type.
func Int(name string) *typetree.Node { return enginetype.Leaf("int", name, 4) }

// Float returns a field of that type.
func Float(name string) *typetree.Node { return enginetype.Leaf("float", name, 4) }

// Engine returns the engine that the build claims.
func (b Build) Engine() enginetype.Engine {
	return enginetype.Engine{Version: unityver.Parse(b.UnityVersion)}
}

// Player returns the files of a data folder, by name.
func (b Build) Player(scripts ...Script) map[string][]byte {
	list, scene := b.newFile(), b.newFile()
	listID := scene.AddExternal(serialized.External{Path: "globalgamemanagers.assets"})
	for _, s := range scripts {
		scene.addObjects(s, typetree.Pointer{FileID: listID, PathID: list.addMonoScript(s)})
	}
	return map[string][]byte{"globalgamemanagers": b.managers(scripts), "globalgamemanagers.assets": list.bytes(), "level0": scene.bytes()}
}

func (b Build) managers(scripts []Script) []byte {
	var w cursor.Writer
	w.I32(int32(len(scripts)))
	for _, s := range scripts {
		id, hash := scriptlayout.IDs(s.ManagedType)[1], b.hash(s)
		w.Bytes(append(id[:], hash[:]...))
	}
	classes := b.sortedClasses(classid.GameObject, classid.MonoScript, classid.AssetBundle)
	w.I32(int32(len(classes)))
	for _, class := range classes {
		hash := b.tree(class).Hash()
		w.I32(class)
		w.Bytes(hash[:])
	}
	f, holder := b.newFile(), serialized.NewType(classid.MonoManager, enginetype.HashTables())
	if !b.Engine().Version.Since(2020, 2) {
		holder = serialized.NewType(classid.BuildSettings, BuildSettings())
	}
	f.add(holder, w.Data)
	return f.bytes()
}

// BuildSettings returns the tree of the object that has an early player's hash tables.
func BuildSettings() *typetree.Node {
	tree := enginetype.HashTables()
	tree.Type, tree.Children[0].Name, tree.Children[1].Name = "BuildSettings", "scriptHashes", "runtimeClassHashes"
	return tree
}

// Bundle returns a bundle whose one file has the given name.
func (b Build) Bundle(name string, scripts ...Script) []byte {
	f := b.newFile()
	classes := b.sortedClasses(classid.AssetBundle)
	if b.NoBundleObject {
		classes = b.sortedClasses()
	}
	for _, class := range classes {
		f.addFilled(serialized.NewType(class, b.tree(class)), b.tree(class), values{})
	}
	for _, s := range scripts {
		f.addObjects(s, typetree.Pointer{PathID: f.addMonoScript(s)})
	}
	for _, external := range b.Externals {
		f.AddExternal(serialized.External{Path: "archive:/" + external + "/" + external})
	}
	var out bytes.Buffer
	check(bundle.Write(&out, []bundle.File{{Name: name, Content: bytes.NewReader(f.bytes())}}, bundle.WriteOptions{UnityRevision: b.UnityVersion}))
	return out.Bytes()
}

func (b Build) sortedClasses(more ...int32) []int32 {
	return slices.Sorted(slices.Values(slices.AppendSeq(more, maps.Keys(b.Classes))))
}

func (b Build) tree(class int32) *typetree.Node {
	if class == classid.AssetBundle {
		return enginetype.Struct("AssetBundle", "Base", enginetype.String("m_Name"), b.Engine().Vector("m_Dependencies", enginetype.String("")))
	}
	return cmp.Or(b.Classes[class], b.Engine().Class(class))
}

func (b Build) hash(s Script) typetree.Hash {
	engine := b.Engine()
	engine.Editor = scriptlayout.HashesEditorClass(engine.Version)
	if s.Hashed != nil {
		return engine.Script(s.Hashed...).Hash()
	}
	return engine.Script(s.Fields...).Hash()
}

type file struct {
	*serialized.Writer
	build  Build
	lastID int64
}

func (b Build) newFile() *file {
	w, err := serialized.NewWriter(b.Header)
	check(err)
	return &file{Writer: w, build: b}
}

func (f *file) bytes() []byte {
	var out bytes.Buffer
	_, err := f.WriteTo(&out)
	check(err)
	return out.Bytes()
}

func (f *file) add(t *serialized.Type, data []byte) int64 {
	f.lastID++
	check(f.Add(f.lastID, t, data))
	return f.lastID
}

func (f *file) addFilled(t *serialized.Type, tree *typetree.Node, v values) int64 {
	var w cursor.Writer
	v.write(&w, tree)
	return f.add(t, w.Data)
}

func (f *file) addMonoScript(s Script) int64 {
	if s.Class == "" {
		return 0
	}
	tree := f.build.tree(classid.MonoScript)
	return f.addFilled(serialized.NewType(classid.MonoScript, tree), tree, values{
		texts: map[string]string{"m_Name": s.Class, "m_ClassName": s.Class, "m_Namespace": s.Namespace, "m_AssemblyName": s.Assembly},
		hash:  f.build.hash(s),
	})
}

func (f *file) addObjects(s Script, monoScript typetree.Pointer) {
	tree := f.build.tree(classid.GameObject)
	owner := f.addFilled(serialized.NewType(classid.GameObject, tree), tree, values{
		texts:    map[string]string{"m_Name": s.Owner},
		pointers: map[string]typetree.Pointer{"component": {PathID: f.lastID + 2}},
	})
	if s.HoldsTree != nil {
		held := serialized.NewType(classid.MonoBehaviour, s.HoldsTree)
		held.Managed = s.Holds
		check(f.AddRefType(held))
	}
	tree = enginetype.Engine{Version: f.build.Engine().Version, Editor: f.build.Editor}.Script(s.Fields...)
	t := serialized.NewType(classid.MonoBehaviour, tree)
	t.ScriptIndex, t.ScriptID, t.Hash = f.AddScript(monoScript), scriptlayout.IDs(s.ManagedType)[1], f.build.hash(s)
	f.addFilled(t, tree, values{
		texts:    map[string]string{"m_Name": "", "class": s.Holds.Class, "ns": s.Holds.Namespace, "asm": s.Holds.Assembly},
		pointers: map[string]typetree.Pointer{"m_GameObject": {PathID: owner}, "m_Script": monoScript},
		held:     s.HoldsTree,
	})
}

// values fill an object. A field that they do not name gets a plain value, and an array one element.
type values struct {
	texts    map[string]string
	pointers map[string]typetree.Pointer
	hash     typetree.Hash
	held     *typetree.Node
}

func (v values) write(w *cursor.Writer, n *typetree.Node) {
	switch {
	case n.Type == "string":
		text, ok := v.texts[n.Name]
		if !ok {
			text = "sample"
		}
		w.I32(int32(len(text)))
		w.Bytes([]byte(text))
		w.Align(4)
	case n.IsPointer():
		w.I32(v.pointers[n.Name].FileID)
		w.I64(v.pointers[n.Name].PathID)
	case n.Type == "Hash128":
		w.Bytes(v.hash[:])
	case n.Type == "ReferencedObjectData":
		v.write(w, v.held)
	case n.Type == "float":
		w.U32(math.Float32bits(2.5))
	case n.Children == nil:
		w.Uint(1, int(n.ByteSize))
	default:
		for _, child := range n.Children {
			v.write(w, child)
		}
	}
	if n.MetaFlags&typetree.Aligned != 0 {
		w.Align(4)
	}
}

// Write puts files, by name, under a folder and returns it.
func Write(t testing.TB, folder string, files map[string][]byte) string {
	t.Helper()
	for name, data := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// WithoutUserSources keeps the developer's own class database out of a test.
func WithoutUserSources(t *testing.T) {
	t.Helper()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("ASSETLENS_TYPES", "")
}

// Zip returns a zip archive of files, by name.
func Zip(files map[string][]byte) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := w.Create(name)
		check(err)
		_, err = entry.Write(files[name])
		check(err)
	}
	check(w.Close())
	return out.Bytes()
}

// Fixture returns a file of fixtures/players.
func Fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(clitest.Root(t), "fixtures", "players", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// check is for failures that only a mistake in a test can cause.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
