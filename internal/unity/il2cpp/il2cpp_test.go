package il2cpp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/testkit/il2cpptest"
	"github.com/assetlens/assetlens/internal/unity/dotnet"
	"github.com/assetlens/assetlens/internal/unity/executable"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// zoo returns classes that a C# compiler made, with every form of field.
func zoo() []*dotnet.Class {
	const folder = "../../../fixtures/players/"
	return il2cpptest.ClassesOf(must(os.ReadFile(folder+"zoo/Zoo.dll")), must(os.ReadFile(folder+"Game_Data/Managed/UnityEngine.CoreModule.dll")))
}

func link(metadata, program []byte) ([]*Assembly, error) {
	m, err := ReadMetadata(bytes.NewReader(metadata))
	if err != nil {
		return nil, err
	}
	image, err := executable.Open(bytes.NewReader(program))
	if err != nil {
		return nil, err
	}
	return m.Link(image)
}

func classNamed(assemblies []*Assembly, name dotnet.Name) (*dotnet.Class, error) {
	i := slices.IndexFunc(assemblies, func(a *Assembly) bool { return a.Name == name.Assembly })
	return assemblies[i].Class(name.Namespace, name.Name)
}

// sameClasses compares bases by name, since a .NET assembly does not say whether a base is a struct.
func sameClasses(t *testing.T, assemblies []*Assembly, classes []*dotnet.Class, withArguments bool) {
	t.Helper()
	for _, want := range classes {
		got := must(classNamed(assemblies, want.Name))
		if got == nil || got.Abstract != want.Abstract || got.Serializable != want.Serializable || len(got.Fields) != len(want.Fields) ||
			(got.Base == nil) != (want.Base == nil) || got.Base != nil && got.Base.FullName() != want.Base.FullName() {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		for i, field := range want.Fields {
			field.Attributes = slices.Clone(field.Attributes)
			for a := 0; a < len(field.Attributes) && !withArguments; a++ {
				field.Attributes[a].Text = ""
			}
			if !reflect.DeepEqual(got.Fields[i], field) {
				t.Errorf("%s: got %+v of %+v, want %+v of %+v", want.FullName(), got.Fields[i], got.Fields[i].Type, field, field.Type)
			}
		}
	}
}

func TestEveryVersionGivesTheClassesOfItsAssemblies(t *testing.T) {
	for _, version := range il2cpptest.Versions() {
		t.Run(fmt.Sprint(version), func(t *testing.T) {
			// With the scripts, narrow indices take two bytes instead of one.
			for _, classes := range [][]*dotnet.Class{zoo(), append(zoo(), il2cpptest.Scripts(300)...)} {
				code := il2cpptest.Compile(version, classes)
				sameClasses(t, must(link(code.Metadata, code.Binary(il2cpptest.Wasm, 0))), classes, version >= 29)
			}
		})
	}
}

func TestEveryFormatGivesTheSameClasses(t *testing.T) {
	classes := zoo()
	for _, format := range slices.DeleteFunc(il2cpptest.Formats(), func(f il2cpptest.Format) bool { return f == il2cpptest.AsmMemory }) {
		t.Run(string(format), func(t *testing.T) {
			for _, version := range []float64{24.2, 108} {
				code := il2cpptest.Compile(version, classes)
				sameClasses(t, must(link(code.Metadata, code.Binary(format, 100_000))), classes, version >= 29)
			}
		})
	}
}

func TestRefusedMetadata(t *testing.T) {
	const strings29, fields29, definitions29 = 8 + 8*stringSection, 8 + 8*fieldSection, 8 + 8*definitionSection
	good := il2cpptest.Compile(29, zoo()).Metadata
	word := func(at int) int { return int(binary.LittleEndian.Uint32(good[at:])) }
	with := func(at, value int) []byte {
		changed := slices.Clone(good)
		binary.LittleEndian.PutUint32(changed[at:], uint32(value))
		return changed
	}
	scrambled := slices.Clone(good)
	for i := range word(strings29 + 4) {
		scrambled[word(strings29)+i] ^= 0x5a
	}
	for _, c := range []struct {
		data      []byte
		want      string
		protected bool
	}{
		{with(0, 1), "starts with 0x00000001", true},
		{with(4, -5), "states version 4294967291", true},
		{with(8, 4), "a length of 4 bytes", true},
		{with(fields29, word(strings29)), "overlaps", true},
		{with(fields29+4, word(fields29+4)-4), "do not divide into records of 12", true},
		{with(word(definitions29), 1<<30), "type definition 0 refers", true},
		{with(word(fields29), 1<<30), "field 0 refers", true},
		{scrambled, "names no assembly", true},
		{with(4, 120), "version 120, which is not supported", false},
		{with(4, 19), "version 19, which is not supported", false},
		{good[:len(good)/2], "is cut short", false},
		{nil, "an empty file", false},
		{[]byte("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n"), "LFS", false},
	} {
		_, err := ReadMetadata(bytes.NewReader(c.data))
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, ErrProtected) != c.protected {
			t.Errorf("got %v, want %q, protected %v", err, c.want, c.protected)
		}
	}
}

func TestUnknownVersionIsReadLikeTheOneBefore(t *testing.T) {
	code := il2cpptest.Compile(109, zoo())
	sameClasses(t, must(link(code.Metadata, code.Binary(il2cpptest.PE64, 0))), zoo(), true)
}

func TestBinaryOfAnotherBuild(t *testing.T) {
	ours, classes := il2cpptest.Compile(31, il2cpptest.Scripts(20)), il2cpptest.Scripts(21)
	theirs := il2cpptest.Compile(31, classes)
	if _, err := link(ours.Metadata, theirs.Binary(il2cpptest.ELF64, 0)); !errors.Is(err, ErrNoTypeTable) {
		t.Errorf("with one class more: %v", err)
	}
	classes = il2cpptest.Scripts(20)
	classes[0].Fields[4].NonSerialized = true
	if _, err := link(ours.Metadata, il2cpptest.Compile(31, classes).Binary(il2cpptest.ELF64, 0)); !errors.Is(err, ErrNoTypeTable) {
		t.Errorf("with the same classes and one type more: %v", err)
	}
}

func TestTypeThatContainsItself(t *testing.T) {
	name := dotnet.Name{Assembly: "A", Name: "Loop"}
	array := &dotnet.Type{Form: dotnet.Vector, Args: []*dotnet.Type{{Name: name}}}
	code := il2cpptest.Compile(29, []*dotnet.Class{{Name: name, Fields: []dotnet.Field{{Name: "f", Type: array}}}})
	memory := code.Binary(il2cpptest.AsmMemory, 0)
	record := bytes.Index(memory, []byte{1, 0, dotnet.CodeVector}) - 4
	binary.LittleEndian.PutUint32(memory[record:], uint32(1024+record))
	assemblies := must(must(ReadMetadata(bytes.NewReader(code.Metadata))).Link(executable.OpenMemory(bytes.NewReader(memory))[1]))
	if _, err := classNamed(assemblies, name); err == nil || !strings.Contains(err.Error(), "contains itself") {
		t.Errorf("got %v", err)
	}
}

// A former name must be found behind attributes with any kind of argument.
func TestArgumentsOfEveryKind(t *testing.T) {
	enum := &dotnet.Class{
		Name: dotnet.Name{Assembly: "A", Name: "Mood"}, Base: &dotnet.Type{Name: dotnet.Name{Assembly: "B", Namespace: "System", Name: "Enum"}},
		Fields: []dotnet.Field{{Name: "value__", Type: dotnet.BuiltIn(codeInt16)}},
	}
	code := il2cpptest.Compile(29, []*dotnet.Class{enum})
	p := must(link(code.Metadata, code.Binary(il2cpptest.Wasm, 0)))[0].player
	for kind, arguments := range map[string]string{
		"two floats":         "\x02\x00\x00\x0c1234\x0c1234",
		"integers":           "\x04\x00\x00\x08\x81\x00\x09\xc0\x01\x02\x03\x08\xff\x0a12345678",
		"a null string":      "\x01\x00\x00\x0e\x01",
		"an enum and a type": "\x02\x00\x00\x55\x00ab\xff\x02",
		"arrays":             "\x03\x00\x00\x1d\x01\x1d\x04\x02\x00\x01\x00\x1d\x04\x1c\x01\x03ab\x1c",
		"named members":      "\x00\x01\x01\x02\x01\x02\x0e\x02x\x03\x07",
	} {
		c, d := cursor.New([]byte(arguments+"\x01\x00\x00\x0e\x0am_Mat"), 0), p.newDecoder(0)
		if first, second := d.readArguments(c), d.readArguments(c); first != "" || second != "m_Mat" || c.Len() != 0 {
			t.Errorf("after %s: got %q and %q, %v", kind, first, second, c.Err())
		}
	}
}

func readAll(assemblies []*Assembly) (classes int, err error) {
	for _, a := range assemblies {
		for name := range a.Names() {
			class, classErr := a.Class(name.Namespace, name.Name)
			if class == nil && classErr == nil {
				return 0, fmt.Errorf("%v is listed and not found", name)
			}
			classes++
		}
	}
	return classes, nil
}

func FuzzPlayer(f *testing.F) {
	classes := zoo()[:12]
	for _, version := range []float64{24, 24.2, 29, 39, 108} {
		code := il2cpptest.Compile(version, classes)
		f.Add(code.Metadata, code.Binary(il2cpptest.PE32, 0))
	}
	f.Fuzz(func(t *testing.T, metadata, program []byte) {
		assemblies, _ := link(metadata, program)
		if _, err := readAll(assemblies); err != nil {
			t.Error(err)
		}
	})
}
