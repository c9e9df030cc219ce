package inspect_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/inspect"
)

// Print the fields of scripts that differ between two bundles.
func ExampleUnity_Diff() {
	var unity inspect.Unity
	for change, err := range unity.Diff(context.Background(), "../../fixtures/unity/lighthouse.bundle", "../../fixtures/unity/lighthouse-storm.bundle") {
		if err != nil {
			log.Print(err) // One bad file does not hide the rest.
		} else if change.Script != "" {
			fmt.Printf("%s on %s: %s %s: %s\n", change.Script, change.GameObject, change.Field, change.Op, change.New.JSON)
		}
	}
	// Output:
	// Assembly-CSharp:Coast.Beacon on Lamp: rangeInMiles changed: 6.0
	// Assembly-CSharp:Coast.Beacon on Lamp: shipsInSight[0] added: {"name":"Lifeboat","position":{"x":300.0,"y":0.0,"z":40.0}}
}

// Find the field that the editor's code stores and the player's does not.
func ExampleUnity_Check() {
	report, err := inspect.Unity{}.Check(context.Background(), "../../fixtures/players/ScriptAssemblies", "../../fixtures/players/Game_Data")
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Findings {
		if finding.Severity < inspect.LosesData {
			break
		}
		fmt.Println(finding)
		for _, field := range finding.Fields {
			fmt.Println(field.Path, field.Change)
		}
		for _, object := range finding.Objects {
			fmt.Printf("%s: reads %d of %d bytes\n", object.Name, object.Read, object.Size)
		}
	}
	// Output:
	// fails: Turret: the content has 'gizmoOffset' (Vector3f), and the player does not
	// gizmoOffset removed
	// Gate Turret: reads 56 of 68 bytes
}

func ExampleUnity_Dump() {
	options := inspect.DumpOptions{JSON: true, Select: func(o *assets.Object) bool { return o.TypeName() == "MonoScript" }}
	if err := new(inspect.Unity).Dump(context.Background(), os.Stdout, "../../fixtures/unity/loose/level0", options); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"kind":"file","input":"../../fixtures/unity/loose/level0","file":"level0","format":22,"unityVersion":"2022.3.10f1","platform":19,"bigEndian":false,"typeTrees":true,"externals":[]}
	// {"kind":"object","input":"../../fixtures/unity/loose/level0","file":"level0","id":7,"class":115,"type":"MonoScript","name":"Beacon","size":60,"data":{"m_Name":"Beacon","m_ClassName":"Beacon","m_Namespace":"Coast","m_AssemblyName":"Assembly-CSharp.dll"}}
}

func ExampleUnreal_Diff() {
	for change, err := range new(inspect.Unreal).Diff(context.Background(), "../../fixtures/unreal/ue4.uasset", "../../fixtures/unreal/ue4-edited.uasset") {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(change)
	}
	// Output:
	// Texture /Game/Textures.Copper: added
	// Light Harbour.Lamp_0: Skin: Texture'/Game/Textures.Brass' -> Texture'/Game/Textures.Copper'
	// Light Harbour.Lamp_0: Location.Z: 0.5 -> 8
	// Light Harbour.Lamp_2: added
	// DataTable Fuels: rows["Oil"].Label: "Whale oil" -> "Lamp oil"
	// DataTable Fuels: rows["Gas"]: removed {Cost: 4}
}

func ExampleUnreal_Dependencies() {
	graph, err := inspect.Unreal{}.Dependencies(context.Background(), "../../fixtures/unreal/ue4.uasset", inspect.DependencyOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range graph.Dependencies {
		fmt.Println(d.From, "needs", d.To)
	}
	// Output:
	// ue4 needs /Game/Textures
	// ue4 needs /Script/CoreUObject
	// ue4 needs /Script/Engine
	// ue4 needs /Script/Game
}
