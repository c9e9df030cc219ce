// Package il2cpptest writes the two files of an IL2CPP player for tests and
// samples: global-metadata.dat of any version, and a binary that has the type
// table and no code. It shares no layout with the reader, so that it can test it.
package il2cpptest

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/unity/dotnet"
)

// Versions returns the metadata versions whose layouts differ.
func Versions() []float64 {
	return []float64{21, 23, 24, 24.1, 24.2, 27, 29, 31, 35, 38, 39, 104, 105, 106, 107, 108}
}

// ClassesOf returns the classes of .NET assemblies.
func ClassesOf(assemblies ...[]byte) []*dotnet.Class {
	var classes []*dotnet.Class
	for _, data := range assemblies {
		a := must(dotnet.Read(bytes.NewReader(data), int64(len(data))))
		for name := range a.Names() {
			classes = append(classes, must(a.Class(name.Namespace, name.Name)))
		}
	}
	return classes
}

// Scripts returns an assembly of many scripts, each with five fields, and the engine classes that they need.
func Scripts(count int) []*dotnet.Class {
	engine := func(name string) dotnet.Name {
		return dotnet.Name{Assembly: "UnityEngine.CoreModule", Namespace: "UnityEngine", Name: name}
	}
	name := func(i int) dotnet.Name {
		return dotnet.Name{Assembly: "Assembly-CSharp", Namespace: "Game", Name: fmt.Sprint("Script", i%count)}
	}
	list := dotnet.Name{Assembly: "mscorlib", Namespace: "System.Collections.Generic", Name: "List`1"}
	base, forced := &dotnet.Type{Name: engine("MonoBehaviour")}, []dotnet.Attribute{{Name: engine("SerializeField")}}
	classes := make([]*dotnet.Class, count)
	for i := range classes {
		next := &dotnet.Type{Name: name(i + 1)}
		classes[i] = &dotnet.Class{Name: name(i), Base: base, Fields: []dotnet.Field{
			{Name: fmt.Sprint("count", i), Type: dotnet.BuiltIn(codeInt32), Public: true},
			{Name: "label", Type: dotnet.BuiltIn(codeString), Attributes: forced},
			{Name: "next", Type: next, Public: true},
			{Name: "others", Type: &dotnet.Type{Name: list, Args: []*dotnet.Type{next}}, Attributes: forced},
			{Name: "hidden", Type: dotnet.BuiltIn(codeInt32)},
		}}
	}
	return classes
}

// Code is classes as one version of IL2CPP compiles them.
type Code struct {
	version float64
	// classes are sorted by assembly, and include an empty one for each that is only mentioned.
	classes     []*dotnet.Class
	definitions map[dotnet.Name]int

	words   []word // the binary's data
	types   []int  // the word at which each type of the table starts
	indices map[typeKey]int

	// Metadata is the content of global-metadata.dat.
	Metadata []byte
}

// word is a number, or the index of the word that it points at.
type word struct {
	value     int
	isPointer bool
}

func pointer(to int) word { return word{to, true} }

type typeKey struct {
	spelling string
	flags    int
}

const (
	codeInt32, codeString, codePointer = 0x08, 0x0e, 0x0f

	// Only the position of a generic parameter matters, so all classes share a few.
	// Their table starts with one more, so that an index is not also a position.
	parameterCount = 8
)

// Compile lays the classes out for a version, such as 24.1 or 39.
func Compile(version float64, classes []*dotnet.Class) *Code {
	c := &Code{version: version, definitions: map[dotnet.Name]int{}, indices: map[typeKey]int{}, words: make([]word, 4)}
	c.define(classes)
	c.Metadata = c.metadata()
	table := make([]word, len(c.types))
	for i, at := range c.types {
		table[i] = pointer(at)
	}
	count, unused := word{value: len(c.classes)}, pointer(0)
	c.put(word{value: len(c.types)}, unused, word{}, word{}, count, unused, count) // a chance hit
	registration := []word{{}, {}, {}, {}, {}, {}, {value: len(c.types)}, pointer(c.put(table...)), {}, {}, count, unused, count, unused, {}, {}}
	if version >= 108 {
		registration = slices.Concat(registration[:4], registration[6:8], registration[10:])
	}
	c.put(registration...)
	return c
}

func (c *Code) define(classes []*dotnet.Class) {
	for _, class := range classes {
		c.classes, c.definitions[class.Name] = append(c.classes, class), 0
	}
	for _, class := range classes {
		c.mention(class.Base)
		for _, f := range class.Fields {
			c.mention(f.Type)
			for _, a := range f.Attributes {
				c.mention(&dotnet.Type{Name: a.Name})
			}
		}
	}
	slices.SortStableFunc(c.classes, func(a, b *dotnet.Class) int { return strings.Compare(a.Assembly, b.Assembly) })
	for i, class := range c.classes {
		c.definitions[class.Name] = i
	}
}

// mention defines the classes that a type names, if nothing else has.
func (c *Code) mention(t *dotnet.Type) {
	if t == nil {
		return
	}
	for _, arg := range t.Args {
		c.mention(arg)
	}
	if _, defined := c.definitions[t.Name]; defined || t.Assembly == "" {
		return
	}
	class := &dotnet.Class{Name: t.Name}
	if t.IsValue {
		class.Base = &dotnet.Type{Name: dotnet.Name{Assembly: t.Assembly, Namespace: "System", Name: "ValueType"}}
	}
	c.classes, c.definitions[t.Name] = append(c.classes, class), 0
	c.mention(class.Base)
	c.mention(outerOf(t.Name))
}

// outerOf returns the class around a nested one, or nil.
func outerOf(name dotnet.Name) *dotnet.Type {
	slash := strings.LastIndexByte(name.Name, '/')
	if slash < 0 {
		return nil
	}
	name.Name = name.Name[:slash]
	return &dotnet.Type{Name: name}
}

func derivesFrom(class *dotnet.Class, name string) bool {
	return class.Base != nil && class.Base.FullName() == name
}

func isValueType(class *dotnet.Class) bool {
	return derivesFrom(class, "System.Enum") || derivesFrom(class, "System.ValueType") && class.FullName() != "System.Enum"
}

func (c *Code) put(words ...word) int {
	c.words = append(c.words, words...)
	return len(c.words) - len(words)
}

// typeIndex returns the place of a type in the binary's table, or -1 for nil.
func (c *Code) typeIndex(t *dotnet.Type, fieldFlags int) int {
	if t == nil {
		return -1
	}
	key := typeKey{spell(t), fieldFlags}
	if _, known := c.indices[key]; !known {
		data, code := c.typeData(t)
		c.indices[key] = len(c.types)
		c.types = append(c.types, c.put(data, word{value: 0x40<<24 | code<<16 | fieldFlags}))
	}
	return c.indices[key]
}

func (c *Code) typePointer(t *dotnet.Type) word {
	index := c.typeIndex(t, 0)
	return pointer(c.types[index])
}

func spell(t *dotnet.Type) string {
	text := fmt.Sprint(t.Form, t.Index, t.Name)
	for _, arg := range t.Args {
		text += "[" + spell(arg) + "]"
	}
	return text
}

func (c *Code) typeData(t *dotnet.Type) (data word, code int) {
	switch {
	case t.Form == dotnet.Vector:
		return c.typePointer(t.Args[0]), dotnet.CodeVector
	case t.Form == dotnet.Parameter:
		return word{value: t.Index + 1}, dotnet.CodeParameter
	case t.Form == dotnet.Other:
		return c.typePointer(dotnet.BuiltIn(codeInt32)), codePointer
	case len(t.Args) > 0:
		return c.genericClass(t), dotnet.CodeGeneric
	}
	for code := range uint8(dotnet.CodeVector) {
		if builtIn := dotnet.BuiltIn(code); t.Assembly == "" && builtIn != nil && builtIn.Name == t.Name {
			return word{}, int(code)
		}
	}
	definition := c.definitions[t.Name]
	if isValueType(c.classes[definition]) {
		return word{value: definition}, dotnet.CodeValueType
	}
	return word{value: definition}, dotnet.CodeClass
}

func (c *Code) genericClass(t *dotnet.Type) word {
	var args []word
	for _, arg := range t.Args {
		args = append(args, c.typePointer(arg))
	}
	generic := word{value: c.definitions[t.Name]}
	if c.version >= 27 {
		generic = c.typePointer(&dotnet.Type{Name: t.Name})
	}
	instance := c.put(word{value: len(args)}, pointer(c.put(args...)))
	return pointer(c.put(generic, pointer(instance), word{}, word{}))
}

// must is for failures that only a mistake in a test can cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
