package scriptlayout

import (
	"strings"

	"github.com/assetlens/assetlens/internal/unity/dotnet"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// uncertainRules is a set of rules whose first version is known only roughly, or
// that guess at a type whose assembly is missing. A stored hash can decide them.
type uncertainRules uint16

const (
	ruleWideNumbers uncertainRules = 1 << iota
	ruleWideEnums
	ruleDepth
	ruleRegistry
	rulePropertyName
	ruleHash128
	ruleHarmonics
	ruleEventName
	ruleUnresolved
)

// unsure notes that the layout depends on a rule, and returns its likelier answer
// unless this attempt has flipped the rule.
func (g *generator) unsure(rule uncertainRules, likely bool) bool {
	g.uncertain |= rule
	return likely != (g.flipped&rule != 0)
}

// between answers whether the version has a feature that came at some point in a range.
func (g *generator) between(rule uncertainRules, earliest, certain unityver.Version, likely bool) bool {
	if g.Version < earliest || g.Version >= certain {
		return g.Version >= certain
	}
	return g.unsure(rule, likely)
}

// tooDeep reports whether a class at this depth is past the limit, where only
// plain values are kept. The limit rose from 7 to 10.
func (g *generator) tooDeep(depth int) bool {
	g.unsureOfTree = g.unsureOfTree || depth > 7
	if depth <= 7 || depth > 10 {
		return depth > 10
	}
	v := g.Version
	raised := v >= unityver.At(2020, 1, 4) || v >= unityver.At(2019, 4, 9) && !v.Since(2020, 1)
	return !g.between(ruleDepth, unityver.At(2018, 4, 0), unityver.At(2020, 2, 0), raised)
}

func (g *generator) registryVersion() int {
	if g.between(ruleRegistry, unityver.At(2021, 1, 0), unityver.At(2021, 3, 0), g.Version.Since(2021, 2)) {
		return 2
	}
	return 1
}

// namesAreHashed reports whether players store a PropertyName as a number.
func (g *generator) namesAreHashed() bool {
	v := g.Version
	text := v.Since(2020, 1) || v >= unityver.At(2019, 4, 3) || v >= unityver.At(2018, 4, 25) && !v.Since(2019, 1)
	return !g.between(rulePropertyName, unityver.At(2017, 1, 0), unityver.At(2020, 3, 0), text)
}

// storesNative reports whether this version serializes a struct of the engine.
// Two structs were in the API for years before they were serialized.
func (g *generator) storesNative(fullName string) bool {
	switch fullName {
	case "UnityEngine.Hash128":
		return g.between(ruleHash128, unityver.At(2017, 1, 0), unityver.At(2018, 2, 0), false)
	case "UnityEngine.Rendering.SphericalHarmonicsL2":
		return g.between(ruleHarmonics, unityver.At(5, 0, 0), unityver.At(2021, 3, 0), g.Version.Since(2020, 1))
	}
	return true
}

// eventsNameTheirType reports whether a UnityEvent has m_TypeName, which was
// dropped in 2019.2 and in some patch of 2018.4.
func (g *generator) eventsNameTheirType() bool {
	return !g.between(ruleEventName, unityver.At(2018, 4, 0), unityver.At(2019, 2, 0), !g.Version.Since(2019, 1))
}

// primitive returns a field of a built-in type, or nil if this version skips it.
func (g *generator) primitive(t *dotnet.Type, name string) *typetree.Node {
	var typeName string
	size, allowed := int32(4), true
	switch t.Name.Name {
	case "String":
		return enginetype.String(name)
	case "Boolean", "Byte":
		typeName, size = "UInt8", 1
	case "Int32":
		typeName = "int"
	case "Single":
		typeName = "float"
	case "Double":
		typeName, size = "double", 8
	case "SByte":
		typeName, size, allowed = "SInt8", 1, g.hasSmallNumbers()
	case "Int16":
		typeName, size, allowed = "SInt16", 2, g.hasSmallNumbers()
	case "UInt16":
		typeName, size, allowed = "UInt16", 2, g.hasSmallNumbers()
	case "UInt32":
		typeName, allowed = "unsigned int", g.hasSmallNumbers()
	case "Char":
		typeName, size, allowed = "UInt16", 2, g.hasWideNumbers()
	case "Int64":
		typeName, size, allowed = "SInt64", 8, g.hasWideNumbers()
	case "UInt64":
		typeName, size, allowed = "UInt64", 8, g.hasWideNumbers()
	}
	if typeName == "" || !allowed {
		return nil
	}
	return enginetype.Leaf(typeName, name, size)
}

func (g *generator) hasSmallNumbers() bool { return g.Version.Since(5, 0) }

func (g *generator) hasWideNumbers() bool {
	return g.between(ruleWideNumbers, unityver.At(5, 0, 0), unityver.At(2017, 1, 0), false)
}

// isStored reports whether a field is marked to be serialized; its type decides the rest.
func isStored(f *dotnet.Field) bool {
	return !f.ReadOnly && !f.NonSerialized && (f.Public || isForced(f) || isReference(f))
}

func isForced(f *dotnet.Field) bool    { return f.Has("UnityEngine", "SerializeField") }
func isReference(f *dotnet.Field) bool { return f.Has("UnityEngine", "SerializeReference") }

func isFixedBuffer(f *dotnet.Field) bool {
	return f.Has("System.Runtime.CompilerServices", "FixedBufferAttribute")
}

// formerNames is empty for IL2CPP players before 2021.2, which keep no arguments of attributes.
func formerNames(f *dotnet.Field) []string {
	var names []string
	for _, a := range f.Attributes {
		if a.FullName() == "UnityEngine.Serialization.FormerlySerializedAsAttribute" && a.Text != "" {
			names = append(names, a.Text)
		}
	}
	return names
}

func within(namespace, root string) bool {
	return namespace == root || strings.HasPrefix(namespace, root+".")
}

// isSystem reports whether a class is part of .NET or of UnityScript's runtime, which
// Unity skips. A game may use the namespace System too. Primitives name no assembly.
func isSystem(name dotnet.Name) bool {
	return name.Assembly == "UnityScript.Lang" || within(name.Namespace, "System") && (name.Assembly == "" || IsRuntime(name.Assembly))
}

// isCommonDelegate knows the delegates of .NET and of the engine by name, so that
// their assemblies are not needed.
func isCommonDelegate(name dotnet.Name) bool {
	stem, _, _ := strings.Cut(name.FullName(), "`")
	switch stem {
	case "System.Action", "System.Func", "System.Predicate", "System.Comparison", "System.Converter", "System.EventHandler",
		"System.AsyncCallback", "System.Delegate", "System.MulticastDelegate", "UnityEngine.Events.UnityAction":
		return true
	}
	return false
}

// IsEngine reports whether an assembly is one of the engine's own, not a package's.
func IsEngine(assembly string) bool {
	return assembly == "UnityEngine" || strings.HasPrefix(assembly, "UnityEngine.") && strings.HasSuffix(assembly, "Module")
}

// isSystemStruct reports whether t is a common struct of .NET. Unity skips those
// but stores .NET's enums, and knowing them by name saves needing mscorlib.dll.
func isSystemStruct(t *dotnet.Type) bool {
	switch t.Name.Name {
	case "DateTime", "DateTimeOffset", "TimeSpan", "Guid", "Decimal", "CancellationToken", "GCHandle", "BigInteger":
		return true
	}
	return len(t.Args) > 0
}

// elementOf returns the element type of an array or a List, or nil.
func elementOf(t *dotnet.Type) *dotnet.Type {
	if t.Form == dotnet.Vector || isCollection(t, "List`1", 1) {
		return t.Args[0]
	}
	return nil
}

func isCollection(t *dotnet.Type, name string, args int) bool {
	return t.Name.Name == name && t.Namespace == "System.Collections.Generic" && len(t.Args) == args
}

// shortName is what a tree calls a class: no namespace and no enclosing class.
func shortName(name dotnet.Name) string { return name.Name[strings.LastIndexByte(name.Name, '/')+1:] }
