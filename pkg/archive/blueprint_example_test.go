package archive_test

import (
	"fmt"
	"log"

	"github.com/assetlens/assetlens/pkg/archive"
)

func ExampleExport_Node() {
	p, err := archive.Open("../../fixtures/blueprint/door.uasset")
	if err != nil {
		log.Fatal(err)
	}
	node, err := p.Export("BP_Door.EventGraph.K2Node_CallFunction_0").Node()
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	fmt.Println(node.Title)
	for _, pin := range node.Pins {
		fmt.Printf("%s %s %q\n", pin.Type, pin.Name, pin.Default)
		for _, link := range pin.Links {
			fmt.Println("  wired to", p.Path(link.Node), link.Pin)
		}
	}
	// Output:
	// Swing Door
	// Exec execute ""
	//   wired to BP_Door.EventGraph.K2Node_Event_0 then
	// Exec then ""
	//   wired to BP_Door.EventGraph.K2Node_CallFunction_1 execute
	// Float Yaw "90.0"
	// Float Rate ""
	//   wired to BP_Door.EventGraph.K2Node_VariableGet_0 Speed
}

func ExampleExport_Function() {
	p, err := archive.Open("../../fixtures/blueprint/door-cooked.uasset")
	if err != nil {
		log.Fatal(err)
	}
	function, err := p.Export("Open").Function()
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	fmt.Println(function.Parameters)
	for _, s := range function.Script {
		fmt.Println(s.Offset, s.Op+":", s.Text)
	}
	// Output:
	// [{Yaw Int in}]
	// 0 JumpIfNot: if not bLocked goto 38
	// 14 CallMath: KismetSystemLibrary.PrintString(self, "Locked")
	// 33 Jump: goto 66
	// 38 VirtualFunction: SwingDoor(Yaw, 2)
	// 66 Return: return nothing
	// 68 EndOfScript: end
}
