package serialized

import (
	"sync"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Type is an entry of the type table: a class, or one script.
type Type struct {
	Class       int32
	Stripped    bool
	ScriptIndex int16                // of File.Scripts, or -1
	ScriptID    typetree.Hash        // of the script's class, namespace and assembly names
	Hash        typetree.Hash        // of the layout; zero before format 13
	TreeHash    typetree.Hash        // from format 23, the tree's entry in a .typetreedata archive
	Managed     typetree.ManagedType // for the entries of File.RefTypes, in files with trees

	id           int32 // Class, but negative for a script before format 16
	dependencies []int32

	// The tree is parsed on first use, from the bytes that also write it back.
	stored  storedTree
	parse   sync.Once
	tree    *typetree.Node
	treeErr error

	subtrees *subtreeTable // nil before format 26
	expanded atomic.Bool   // its nodes have been counted against the table's budget
}

type storedTree struct {
	data      []byte
	offset    int64
	format    int
	bigEndian bool
}

// NewType returns a type for a [Writer], with the hash of the tree. The tree may
// be nil if the file is to carry none. For a script, set ScriptIndex and ScriptID.
func NewType(class int32, tree *typetree.Node) *Type {
	t := &Type{Class: class, ScriptIndex: -1, tree: tree}
	if tree != nil {
		t.Hash = tree.Hash()
	}
	return t
}

// Tree returns the type's tree. It is nil, without an error, if the file carries
// none or only a part of it: see [Type.TreeFrom].
func (t *Type) Tree() (*typetree.Node, error) {
	t.parse.Do(func() {
		if len(t.stored.data) > 0 {
			t.tree, t.treeErr = t.readTree(nil)
		}
	})
	return t.tree, t.treeErr
}

// classOf maps the negative IDs of early scripts to their class.
func classOf(id int32) int32 {
	if id < 0 {
		return classid.MonoBehaviour
	}
	return id
}
