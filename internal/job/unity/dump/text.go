package dump

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
	"github.com/assetlens/assetlens/internal/job/unity/label"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// textFormat writes the grammar of Unity's binary2text; see docs/unity/binary2text.md.
type textFormat struct {
	TextOptions
	folder string // the input, if it is a folder
}

// TextOptions shape the text. All but Annotate are flags of Unity's binary2text.
type TextOptions struct {
	Detailed            bool
	HexFloat            bool
	LargeBinaryHashOnly bool
	TypeInfo            bool
	Annotate            bool // end lines with what an object is, and what a pointer points at
}

func (t textFormat) File(out *parallel.Buffer, f *assets.File, first bool) {
	if !first {
		out.B = append(out.B, "\n\n"...)
	}
	if t.folder != "" || f.String() != f.Input {
		out.B = fmt.Appendf(out.B, "File: %s\n", textfmt.Safe(t.title(f)))
	}
	out.B = append(out.B, "External References\n"...)
	for i, e := range f.Tables.Externals {
		out.B = fmt.Appendf(out.B, "path(%d): \"%s\" GUID: %s Type: %d\n", i+1, textfmt.Safe(e.Path), e.GUID, e.Type)
	}
	if t.TypeInfo {
		typeInfo(out, f)
	}
}

// title leaves out the input's own path, so that two dumps differ only where the data does.
func (t textFormat) title(f *assets.File) string {
	if t.folder == "" {
		return f.Name
	}
	relative, err := filepath.Rel(t.folder, f.String())
	if err != nil {
		return f.String()
	}
	return filepath.ToSlash(relative)
}

func (t textFormat) Object(out *parallel.Buffer, o *assets.Object) error {
	value := o.Value()
	if inputs.IsUndecodable(value.Err()) {
		appendUndecoded(out, o, value.Err())
		t.annotate(out, o)
		return value.Err()
	}
	out.B = strconv.AppendInt(append(out.B, "\n\nID: "...), o.ID, 10)
	out.B = strconv.AppendInt(append(out.B, " (ClassID: "...), int64(o.Class), 10)
	out.B = append(out.B, ") "...)
	if root := value.Layout(); t.Detailed && root != nil {
		out.B = fmt.Appendf(out.B, "%5d: %s [size: %d, children: %d pathID: %d]\n",
			0, root.Type, leafSizes(root.Node), len(root.Node.Children), int32(o.ID))
	} else {
		out.B = append(append(out.B, textfmt.Safe(o.TypeName())...), '\n')
	}
	t.annotate(out, o)
	err := value.Walk(t.visitor(out, o.File, value.Layout()))
	if err != nil {
		out.B = fmt.Appendf(out.B, "\t<error: %s>\n", textfmt.Safe(cursor.Cause(err).Error()))
		appendUnreadText(out, o, err)
	} else if origin := o.TreeOrigin(); origin.Guessed {
		out.B = fmt.Appendf(out.B, "\t<layout guessed from %s>\n", textfmt.Safe(origin.Source))
	}
	return err
}

// annotate ends an object's first line with what the object is.
func (t textFormat) annotate(out *parallel.Buffer, o *assets.Object) {
	if t.Annotate {
		out.B = appendNote(out.B, label.Long(o))
	}
}

func (t textFormat) visitor(out *parallel.Buffer, f *assets.File, root *typetree.Field) typetree.Visitor {
	v := &textVisitor{TextOptions: t.TextOptions, out: out, root: root, depth: 1}
	if t.Annotate {
		return &annotator{textVisitor: v, file: f}
	}
	return v
}

func appendUndecoded(out *parallel.Buffer, o *assets.Object, why error) {
	reason := "without type tree"
	if errors.Is(why, serialized.ErrUnsupportedFormat) {
		reason = fmt.Sprintf("in format %d, whose values are not decoded", o.File.Format)
	}
	index, _ := o.File.Tables.Find(o.ID)
	out.B = fmt.Appendf(out.B, "Object #%d (ClassID: %d) at byte %d %s\n", index, o.Class, o.Offset, reason)
}

// appendUnreadText shows the bytes from where decoding stopped.
func appendUnreadText(out *parallel.Buffer, o *assets.Object, err error) {
	rest := unreadBytes(o, err)
	for row := range slices.Chunk(rest.start, 32) {
		out.B = fmt.Appendf(out.B, "\t<unread: % x>\n", row)
	}
	if more := rest.size - int64(len(rest.start)); more > 0 {
		out.B = fmt.Appendf(out.B, "\t<unread: and %s more>\n", textfmt.Count(more, "byte"))
	}
}

// leafSizes is the size that -detailed shows: of the tree, not of the data.
func leafSizes(n *typetree.Node) (sum int64) {
	if len(n.Children) == 0 {
		return int64(max(n.ByteSize, 0))
	}
	for _, child := range n.Children {
		sum += leafSizes(child)
	}
	return sum
}

// typeInfo prints the tree that each type's objects are read with, then those of managed references.
func typeInfo(out *parallel.Buffer, f *assets.File) {
	shown := map[*serialized.Type]bool{}
	for o := range f.Objects() {
		if shown[o.Type] {
			continue
		}
		shown[o.Type] = true
		out.B = fmt.Appendf(out.B, "\n\nType (ClassID: %d) %s hash: %s\n", o.Class, textfmt.Safe(o.TypeName()), o.Type.Hash)
		if plan, err := o.Plan(); err == nil {
			typeNode(out, plan.Root.Node, 1)
		}
	}
	for _, t := range f.Tables.RefTypes {
		if tree, _ := t.Tree(); tree != nil {
			out.B = fmt.Appendf(out.B, "\n\nType (managed) %s hash: %s\n", textfmt.Safe(t.Managed.String()), t.Hash)
			typeNode(out, tree, 1)
		}
	}
}

func typeNode(out *parallel.Buffer, n *typetree.Node, depth int) {
	out.B = fmt.Appendf(appendTabs(out.B, depth), "%s %s [size: %d, version: %d, typeFlags: %#x, metaFlags: %#x]\n",
		textfmt.Safe(n.Type), textfmt.Safe(n.Name), n.ByteSize, n.Version, uint32(n.TypeFlags), uint32(n.MetaFlags))
	spill(out)
	for _, child := range n.Children {
		typeNode(out, child, depth+1)
	}
}

func appendTabs(dst []byte, n int) []byte {
	const tabs = "\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t"
	end := len(dst) + n
	for len(dst) < end {
		dst = append(dst, tabs...) // a constant is copied without a call
	}
	return dst[:end]
}
