package typetree_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/pkg/typetree"
)

type labelled struct {
	Name string `asset:"m_Name"`
}

type crate struct {
	_ struct{} `asset:"Crate,version=3"`
	labelled
	Open   bool                 `asset:"m_Open,align"`
	Size   [2]int16             `asset:"m_Size"`
	Pixels []byte               `asset:"image data,type=TypelessData"`
	Parts  map[uint8]bool       `asset:"m_Parts,noalign"`
	Next   typetree.PPtr[crate] `asset:"m_Next"`
}

func outline(n *typetree.Node, indent string) string {
	text := fmt.Sprintf("%s%s %s %d v%d %x %x\n", indent, n.Type, n.Name, n.ByteSize, n.Version, n.TypeFlags, n.MetaFlags)
	for _, child := range n.Children {
		text += outline(child, indent+" ")
	}
	return text
}

// Files that users have written depend on both the tree and the bytes.
func TestEncodedForm(t *testing.T) {
	const tree = `Crate Base -1 v3 0 8000
 string m_Name -1 v1 0 8000
  Array Array -1 v1 1 4000
   int size 4 v1 0 0
   char data 1 v1 0 0
 bool m_Open 1 v1 0 4000
 FixedArray m_Size 4 v1 0 0
  SInt16 data[0] 2 v1 0 0
  SInt16 data[1] 2 v1 0 0
 TypelessData image data -1 v1 1 4000
  int size 4 v1 0 0
  UInt8 data 1 v1 0 0
 map m_Parts -1 v1 0 0
  Array Array -1 v1 1 0
   int size 4 v1 0 0
   pair data 2 v1 0 0
    UInt8 first 1 v1 0 0
    bool second 1 v1 0 0
 PPtr<Crate> m_Next 12 v1 0 0
  int m_FileID 4 v1 0 0
  SInt64 m_PathID 8 v1 0 0
`
	value := crate{
		labelled: labelled{"ab"}, Open: true, Size: [2]int16{1, -2}, Pixels: []byte{7},
		Parts: map[uint8]bool{9: false, 8: true, 10: true}, Next: typetree.PointTo(new(crate)),
	}
	locate := func(any) (typetree.Pointer, error) { return typetree.Pointer{FileID: 1, PathID: 5}, nil }
	for bigEndian, want := range map[bool]string{
		false: "02000000 61620000 01000000 0100feff 01000000 07000000 03000000 080109000a01 01000000 0500000000000000",
		true:  "00000002 61620000 01000000 0001fffe 00000001 07000000 00000003 080109000a01 00000001 0000000000000005",
	} {
		root, data, err := typetree.Encoder{BigEndian: bigEndian, Locate: locate}.Encode(value)
		if err != nil {
			t.Fatal(err)
		}
		if got := hex.EncodeToString(data); got != strings.ReplaceAll(want, " ", "") {
			t.Errorf("big-endian %t: got %s", bigEndian, got)
		}
		if got := outline(root, ""); got != tree {
			t.Errorf("the tree is\n%s", got)
		}
	}
}

type (
	family       struct{ Children []family }
	wrongUpgrade struct {
		_ struct{} `asset:",version=2"`
	}
)

func (*wrongUpgrade) Upgrade(int) {}

func TestTypesAreRefusedUpFront(t *testing.T) {
	for field, v := range map[string]any{
		"X.Children": hold(family{}),
		"X":          hold(wrongUpgrade{}),
		"X.X":        hold([]holding[*int]{}),
		"PPtr":       struct{ typetree.PPtr[any] }{},
		"N": struct {
			N int32 `asset:",type=float"`
		}{},
	} {
		_, err := typetree.TreeOf(v)
		if refusal, ok := errors.AsType[*typetree.TypeError](err); !ok || refusal.Field != field {
			t.Errorf("%T: got %v, want a refusal of %s", v, err, field)
		}
	}
}

func TestValuesThatCannotBeWritten(t *testing.T) {
	for want, v := range map[string]any{
		"cannot encode nil":          (*crate)(nil),
		"X[0]: a pointer made by":    hold([]typetree.PPtr[crate]{typetree.PointTo(new(crate))}),
		"X: the keys have no fixed ": hold(map[float64]int{math.NaN(): 1, -math.NaN(): 2}),
	} {
		if _, _, err := (typetree.Encoder{}).Encode(v); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPointersInMemory(t *testing.T) {
	box := &crate{labelled: labelled{"box"}}
	if part, err := typetree.PPtr[labelled](typetree.PointTo(box)).Get(); err != nil || part != &box.labelled {
		t.Errorf("the embedded part is %v, %v", part, err)
	}
	if _, err := typetree.PPtr[wheel](typetree.PointTo(box)).Get(); err == nil {
		t.Error("a crate passed for a wheel")
	}
	if got, err := box.Next.Get(); got != nil || err != nil || !typetree.PointTo[crate](nil).IsNull() {
		t.Errorf("a null pointer gave %v, %v", got, err)
	}
	if _, err := (typetree.PPtr[crate]{PathID: 4}).Get(); !errors.Is(err, typetree.ErrUnlinked) {
		t.Errorf("bare IDs gave %v", err)
	}
}
