package typetree

import "testing"

func TestCompareTakesSynonymsForOneType(t *testing.T) {
	holding := func(typeName string) *Node { return &Node{Children: []*Node{{Type: typeName, Name: "n"}}} }
	if d := Compare(holding("SInt32"), holding("int")); len(d) != 0 {
		t.Errorf("SInt32 and int differ: %v", d)
	}
	if d := Compare(holding("UInt32"), holding("int")); len(d) != 1 {
		t.Errorf("UInt32 and int give %v", d)
	}
}
