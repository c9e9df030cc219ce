package scriptlayout

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/il2cpptest"
	"github.com/assetlens/assetlens/internal/unity/executable"
	"github.com/assetlens/assetlens/internal/unity/il2cpp"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func compiledZoo(version float64) Rules {
	code := il2cpptest.Compile(version, il2cpptest.ClassesOf(must(os.ReadFile(zooFolder+"/Zoo.dll")), must(os.ReadFile(engineModule))))
	binary := must(executable.Open(bytes.NewReader(code.Binary(il2cpptest.Wasm, 0))))
	rules := zooRules("2022.3", true)
	rules.Library = FromIL2CPP("global-metadata.dat", must(must(il2cpp.ReadMetadata(bytes.NewReader(code.Metadata))).Link(binary)))
	return rules
}

func TestIL2CPPGivesTheLayoutsOfMono(t *testing.T) {
	mono := zooRules("2022.3", true)
	for _, version := range []float64{24, 27, 31, 39} {
		rules := compiledZoo(version)
		for _, class := range []string{"Marks", "Lists", "Cat", "Engine", "Waiting", "Tree", "Circus"} {
			if differences := typetree.Compare(must(mono.Script(zoo(class))).Tree, must(rules.Script(zoo(class))).Tree); len(differences) > 0 {
				t.Errorf("%s in version %v: %v", class, version, differences)
			}
		}
		marks := must(rules.Script(zoo("Marks")))
		if former := marks.Origins[marks.Tree.Child("after")].FormerNames; slices.Equal(former, []string{"before"}) != (version >= 29) {
			t.Errorf("version %v has the former names %q", version, former)
		}
	}
}

func TestOnlyTheEnginesClassesAreFoundInOtherAssemblies(t *testing.T) {
	rules := compiledZoo(29)
	if _, err := rules.Referenced(typetree.ManagedType{Class: "Coroutine", Namespace: "UnityEngine", Assembly: "UnityEngine"}); err != nil {
		t.Error(err)
	}
	for name, want := range map[typetree.ManagedType]error{
		zoo("Gone"): ErrNoClass,
		{Class: "Coroutine", Namespace: "UnityEngine", Assembly: "Zoo"}: ErrNoClass,
		{Class: "Cat", Namespace: "Zoo", Assembly: "Farm"}:              ErrNoAssembly,
	} {
		if _, err := rules.Script(name); !errors.Is(err, want) || !strings.Contains(err.Error(), "stripping") {
			t.Errorf("%v: got %v, want %v", name, err, want)
		}
	}
}
