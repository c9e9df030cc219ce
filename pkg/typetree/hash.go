package typetree

import (
	"encoding/hex"

	"golang.org/x/crypto/md4" //nolint:staticcheck // Unity's choice of hash; it secures nothing

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// Hash is one of Unity's 128-bit hashes. Files store zero when they have none.
type Hash [16]byte

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// IsZero reports whether the hash is absent.
func (h Hash) IsZero() bool { return h == Hash{} }

// Hash returns the layout hash that Unity stores beside a type, even in files
// without type trees. It covers names, types, sizes, versions and alignment.
func (n *Node) Hash() Hash { return n.ScriptHash("") }

// ScriptHash is [Node.Hash] as newer engines compute it for scripts, with the
// class, namespace and assembly name, joined without separators, hashed first.
func (n *Node) ScriptHash(names string) Hash {
	w := cursor.Writer{Data: []byte(names)}
	n.appendHashed(&w)
	digest := md4.New()
	digest.Write(w.Data)
	return Hash(digest.Sum(nil))
}

func (n *Node) appendHashed(w *cursor.Writer) {
	w.Data = append(append(w.Data, n.Type...), n.Name...)
	w.I32(n.ByteSize)
	w.U32(uint32(n.TypeFlags))
	w.I32(n.Version)
	w.U32(uint32(n.MetaFlags & Aligned))
	for _, child := range n.Children {
		child.appendHashed(w)
	}
}
