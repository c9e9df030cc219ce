package scriptlayout

import (
	"testing"

	"github.com/assetlens/assetlens/internal/unity/dotnet"
)

func TestFieldTypesWithRulesOfTheirOwn(t *testing.T) {
	named := func(assembly, namespace, name string, args ...*dotnet.Type) *dotnet.Type {
		return &dotnet.Type{Form: dotnet.Named, Name: dotnet.Name{Assembly: assembly, Namespace: namespace, Name: name}, Args: args}
	}
	number := named("", "System", "Int32")
	g := newGenerator(zooRules("6000.6.0f1", true))
	if n, _ := g.value(named("mscorlib", "System", "Func`1", number), slot{byReference: true}, nil); n != nil {
		t.Errorf("a delegate is stored as %s", spell(n))
	}
	if n, _ := g.value(named("UnityEngine.CoreModule", "Unity.Loading", "LoadableSceneId"), slot{}, nil); n == nil || n.ByteSize != 16 {
		t.Errorf("a LoadableSceneId is stored as %v", n)
	}
	table := g.dictionary(named("mscorlib", "System.Collections.Generic", "Dictionary`2", number, number), slot{name: "table"})
	if got := table.Children[0].Child("data").Type; got != "SerializedKeyValue`2" {
		t.Errorf("the element of a dictionary is a %s", got)
	}
	for assembly, want := range map[string]bool{"mscorlib": true, "System.Core": true, "UnityScript.Lang": true, "Assembly-CSharp": false} {
		if isSystem(dotnet.Name{Assembly: assembly, Namespace: "System.Weapons", Name: "Shell"}) != want {
			t.Errorf("a class of %s is part of .NET: %v", assembly, !want)
		}
	}
}
