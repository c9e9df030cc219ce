package serialized

import "testing"

func TestTypeSharedByTwoScriptsNamesNeither(t *testing.T) {
	f := &File{Header: Header{Format: 15}, Types: []*Type{{id: -1}, {id: -2}}}
	f.Objects = []Object{{typeID: -1, scriptIndex: 9}, {typeID: -2, scriptIndex: 4}, {typeID: -1, scriptIndex: 2}, {typeID: -1, scriptIndex: 9}}
	f.linkTypes()
	if shared, own := f.Types[0].ScriptIndex, f.Types[1].ScriptIndex; shared != -1 || own != 4 {
		t.Errorf("the types name scripts %d and %d, want -1 and 4", shared, own)
	}
}
