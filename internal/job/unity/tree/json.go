package tree

import (
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/label"
	"github.com/assetlens/assetlens/pkg/assets"
)

// records writes a line for each GameObject, parents first.
func (p *printer) records(nodes []*node, parent *node, prefix string, depth int) {
	for _, n := range nodes {
		name := n.Name()
		e := &textfmt.Encoder{Buf: p.out.AvailableBuffer(), QuoteLargeInts: p.QuoteLargeInts}
		e.Record("gameObject").Key("input").String(n.File.Input).Key("file").String(n.File.Name).Key("id").Int(n.ID)
		e.Key("name").String(name).Key("path").String(prefix + name).Key("depth").Int(int64(depth))
		if parent != nil {
			e.Key("parent").Int(parent.ID)
		}
		e.Key("active").Bool(n.isActive()).Key("components").Array()
		for _, component := range p.components(n) {
			writeComponent(e, component)
		}
		e.EndArray().EndRecord()
		_, _ = p.out.Write(e.Buf) // Flush returns the error
		if p.goesBelow(depth) {
			p.records(n.children, n, prefix+name+"/", depth+1)
		}
	}
}

func writeComponent(e *textfmt.Encoder, o *assets.Object) {
	if o == nil {
		e.Null()
		return
	}
	e.Object().Key("id").Int(o.ID).Key("class").Int(int64(o.Class)).Key("type").String(o.TypeName())
	if script := label.Script(o); script.Class != "" {
		e.Key("script").String(label.Qualified(script))
	}
	e.EndObject()
}
