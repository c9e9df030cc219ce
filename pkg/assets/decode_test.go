package assets_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

type (
	thing struct {
		Name string `asset:"m_Name"`
	}
	room struct {
		thing
		Next  typetree.PPtr[room]
		Holds []typetree.PPtr[thing]

		nextName string
	}
	sword struct {
		thing
		Damage int16
	}
	relic struct {
		Name string `asset:"m_Name"`
	}
	behaviour struct {
		Script typetree.PPtr[any] `asset:"m_Script"`
	}
)

func (r *room) AwakeFromLoad() error {
	next, err := r.Next.Get()
	if next != nil {
		r.nextName = next.Name
	}
	return err
}

const (
	thingClass, roomClass, swordClass, relicClass = 9000, 9001, 9002, 9003
)

func gameClasses(t testing.TB) *assets.Registry {
	t.Helper()
	classes, err := assets.NewRegistry(
		assets.ClassOf[relic](relicClass).Extends(swordClass), assets.ClassOf[sword](swordClass),
		assets.ClassOf[room](roomClass), assets.ClassOf[thing](thingClass),
		assets.ClassOf[behaviour](114), assets.ClassOf[toggle](9004),
	)
	if err != nil {
		t.Fatal(err)
	}
	return classes
}

// draft is a serialized file being built from Go values.
type draft struct {
	*assets.Builder
	t    *testing.T
	file *serialized.Writer
}

func newDraft(t *testing.T, header serialized.Header, values ...any) draft {
	t.Helper()
	header.UnityVersion = "2022.3.10f1"
	file, err := serialized.NewWriter(header)
	d := draft{assets.NewBuilder(file, gameClasses(t)), t, file}
	d.ok(err)
	d.add(values...)
	return d
}

func (d draft) ok(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d draft) add(values ...any) {
	d.t.Helper()
	for _, v := range values {
		_, err := d.Add(v)
		d.ok(err)
	}
}

// save writes the file, inside a bundle unless entry is empty.
func (d draft) save(path, entry string) string {
	var file, packed bytes.Buffer
	_, err := d.file.WriteTo(&file)
	d.ok(err)
	if entry != "" {
		d.ok(bundle.Write(&packed, []bundle.File{{Name: entry, Content: bytes.NewReader(file.Bytes())}}, bundle.WriteOptions{}))
		file = packed
	}
	d.ok(os.WriteFile(path, file.Bytes(), 0o600))
	return path
}

func (d draft) reopen() *assets.File {
	return d.open(d.save(filepath.Join(d.t.TempDir(), "level0"), ""))
}

func (d draft) open(path string, options ...assets.Option) *assets.File {
	build, err := assets.Open(path, options...)
	d.ok(err)
	d.t.Cleanup(func() { d.ok(build.Close()) })
	for file, err := range build.Files() {
		d.ok(err)
		return file
	}
	d.t.Fatal("no file")
	return nil
}

func upcast[T any](v *T) typetree.PPtr[thing] { return typetree.PPtr[thing](typetree.PointTo(v)) }

func TestGraphsSurviveEveryKindOfFile(t *testing.T) {
	blade := &sword{thing{"blade"}, 7}
	hall := &room{thing: thing{"hall"}, Holds: []typetree.PPtr[thing]{upcast(blade), {}, upcast(&relic{"cup"})}}
	hall.Next = typetree.PointTo(&room{thing: thing{"vault"}, Next: typetree.PointTo(hall), Holds: hall.Holds[:1]})
	for _, header := range []serialized.Header{
		{TypeTrees: true}, {TypeTrees: true, BigEndian: true}, {}, {BigEndian: true},
		{Format: 9, TypeTrees: true}, {Format: 15}, {Format: 23, TypeTrees: true},
	} {
		t.Run(fmt.Sprint(header), func(t *testing.T) {
			d := newDraft(t, header, hall, blade)
			file, loader := d.reopen(), assets.NewLoader(gameClasses(t))
			got, err := assets.Load[room](loader, file.Object(1))
			d.ok(err)
			vault, _ := got.Next.Get()
			if back, _ := vault.Next.Get(); back != got || got.nextName != "vault" || vault.nextName != "hall" {
				t.Errorf("the cycle is %+v, %+v", got, vault)
			}
			whole, err := got.Holds[0].Object()
			d.ok(err)
			if part, _ := vault.Holds[0].Get(); *whole.(*sword) != *blade || part != &whole.(*sword).thing {
				t.Errorf("the sword is %+v and %+v", whole, part)
			}
			if len(file.Tables.Objects) != 4 || !got.Holds[1].IsNull() {
				t.Errorf("%d objects, and a null pointer is %v", len(file.Tables.Objects), got.Holds[1])
			}
			if cup, err := got.Holds[2].Get(); header.TypeTrees && (err != nil || cup.Name != "cup") {
				t.Errorf("a class that does not embed its ancestor gave %v, %v", cup, err)
			}
		})
	}
}

func TestPointersLeaveTheirFile(t *testing.T) {
	for _, c := range []struct{ entry, external string }{{"", "armoury"}, {"CAB-arms", "archive:/cab-arms/cab-arms"}} {
		blade, folder := &sword{thing{"blade"}, 7}, t.TempDir()
		arms := newDraft(t, serialized.Header{TypeTrees: true, BigEndian: true})
		arms.ok(arms.AddAs(-5, blade))
		d := newDraft(t, serialized.Header{TypeTrees: true})
		fileID := d.file.AddExternal(serialized.External{Path: c.external})
		d.ok(d.Refer(blade, typetree.Pointer{FileID: fileID, PathID: -5}))
		d.add(room{Holds: []typetree.PPtr[thing]{upcast(blade), {FileID: fileID, PathID: 6}}})
		path := d.save(filepath.Join(folder, "level"), strings.Replace(c.entry, "arms", "level", 1))

		var got room
		d.ok(d.open(path).Object(1).Decode(&got))
		_, err := got.Holds[0].Get()
		if dangling, ok := errors.AsType[*assets.DanglingError](err); !ok || dangling.File != c.external {
			t.Errorf("without the other file: %v", err)
		}
		arms.save(filepath.Join(folder, "armoury"), c.entry)
		d.ok(d.open(path, assets.WithSearchPath(folder)).Object(1).Decode(&got))
		if target, err := got.Holds[0].Get(); err != nil || target.Name != "blade" {
			t.Errorf("with the other file: %v, %v", target, err)
		}
		_, err = got.Holds[1].Get()
		if dangling, ok := errors.AsType[*assets.DanglingError](err); !ok || dangling.PathID != 6 {
			t.Errorf("without the object: %v", err)
		}
	}
}

func TestLoadChecksClasses(t *testing.T) {
	file := newDraft(t, serialized.Header{TypeTrees: true}, sword{}).reopen()
	if _, err := assets.Load[room](assets.NewLoader(gameClasses(t)), file.Object(1)); err == nil || !strings.Contains(err.Error(), "does not derive") {
		t.Errorf("a sword as a room: %v", err)
	}
	if _, err := assets.NewLoader(nil).Load(file.Object(1)); !errors.Is(err, assets.ErrUnknownClass) {
		t.Errorf("without classes: %v", err)
	}
}

func TestWithoutTreesOnlyTheSameLayoutIsRead(t *testing.T) {
	type renamed sword
	d := newDraft(t, serialized.Header{}, sword{thing{"blade"}, 7})
	object := d.reopen().Object(1)
	var got renamed
	if err := object.Decode(&got); err != nil || got.Damage != 7 {
		t.Errorf("a renamed type read %+v, %v", got, err)
	}
	if match, err := object.Match(&got); err != nil || !match.Fast() {
		t.Errorf("got %v, %v", match, err)
	}
	if err := object.Decode(new(thing)); !errors.Is(err, assets.ErrNoTypeTree) {
		t.Errorf("another layout gave %v", err)
	}
}

type toggle struct {
	On    bool
	Level int32
}

func (g *toggle) Transfer(t *typetree.Transfer) {
	t.Field("on,align", &g.On)
	if g.On {
		t.Field("level", &g.Level)
	}
}

func TestBranchesGetTheirOwnTrees(t *testing.T) {
	values := []any{&toggle{}, &toggle{true, 3}, &toggle{true, 4}}
	file := newDraft(t, serialized.Header{TypeTrees: true}, values...).reopen()
	for i, want := range values {
		if got, err := assets.NewLoader(gameClasses(t)).Load(file.Object(int64(i + 1))); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
	if len(file.Tables.Types) != 2 {
		t.Errorf("the file has %d types", len(file.Tables.Types))
	}
	if _, err := newDraft(t, serialized.Header{}).Add(values[1]); err == nil {
		t.Error("a branch that nothing describes was written")
	}
}

func TestScriptsShareTheirClass(t *testing.T) {
	type snake struct {
		behaviour
		Speed float32
	}
	script := typetree.PPtr[any]{FileID: 1, PathID: 44}
	file := newDraft(t, serialized.Header{TypeTrees: true}, snake{behaviour{script}, 2}).reopen()
	object := file.Object(1)
	got, err := assets.Load[snake](assets.NewLoader(gameClasses(t)), object)
	if err != nil || got.Speed != 2 || object.Class != 114 || object.TypeName() != "MonoBehaviour" {
		t.Fatalf("%s is %+v, %v", object, got, err)
	}
	if listed := file.Tables.Scripts[object.Type.ScriptIndex]; listed.PathID != 44 {
		t.Errorf("the script is %v", listed)
	}
}

func TestEditsKeepOldIDsAndFailuresAddNothing(t *testing.T) {
	d := newDraft(t, serialized.Header{TypeTrees: true}, thing{"a"}, thing{"b"})
	edit, err := d.reopen().Tables.Edit()
	d.ok(errors.Join(err, edit.Remove(2)))
	d = draft{assets.NewBuilder(edit, gameClasses(t)), t, edit}
	hall := &room{Holds: []typetree.PPtr[thing]{upcast(&thing{"c"}), upcast(&struct{ thing }{})}}
	if _, err := d.Add(hall); !errors.Is(err, assets.ErrUnknownClass) {
		t.Fatalf("an unregistered type gave %v", err)
	}
	hall.Holds = hall.Holds[:1]
	d.ok(d.AddAs(3, hall))
	var got []string
	for o := range d.reopen().Objects() {
		got = append(got, fmt.Sprint(o.ID, o.TypeName(), o.Name()))
	}
	if want := "1thinga 3room 4thingc"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestRegistry(t *testing.T) {
	classes := gameClasses(t)
	for _, class := range []int32{thingClass, roomClass, swordClass, relicClass, 114, 1} {
		ancestors := map[int32]bool{}
		for id, ok := class, true; ok; id, ok = classes.Parent(id) {
			ancestors[id] = true
		}
		for _, other := range []int32{thingClass, roomClass, swordClass, relicClass, 114, 1} {
			if classes.IsA(class, other) != ancestors[other] {
				t.Errorf("IsA(%d, %d) is wrong", class, other)
			}
		}
	}
	if id, _ := classes.ID(&room{}); id != roomClass || classes.Type(id) != reflect.TypeFor[room]() || !classes.IsA(relicClass, thingClass) {
		t.Errorf("room is class %d", id)
	}
	for want, list := range map[string][]assets.Class{
		"both assets_test.room and assets_test.sword": {assets.ClassOf[room](1), assets.ClassOf[sword](1)},
		"both class 1 and class 2":                    {assets.ClassOf[room](1), assets.ClassOf[room](2)},
		"class 7, which is not registered":            {assets.ClassOf[room](1), assets.ClassOf[thing](2).Extends(7)},
		"its own ancestor":                            {assets.ClassOf[room](1), assets.ClassOf[thing](2).Extends(1)},
		"field C":                                     {assets.ClassOf[struct{ C chan int }](1)},
		"not a struct":                                {assets.ClassOf[*room](1)},
	} {
		if _, err := assets.NewRegistry(list...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestScriptWithoutTreesIsReadByItsOwnLayout(t *testing.T) {
	type lamp struct {
		behaviour
		Lit bool `asset:"lit,align"`
	}
	object := newDraft(t, serialized.Header{}, lamp{Lit: true}).reopen().Object(1)
	var got lamp
	if err := object.Decode(&got); err != nil || !got.Lit {
		t.Errorf("got %+v, %v", got, err)
	}
	if err := object.Decode(new(behaviour)); err == nil {
		t.Error("another layout was read")
	}
}
