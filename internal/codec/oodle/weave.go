package oodle

import (
	"errors"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

var errWeave = errors.New("the plan of a weave does not fit its sources")

// weavePlan lists the pieces that a weave cuts from its sources. Source 0 ends an output.
type weavePlan struct {
	// In a joint plan a step has the source in its low half and the width of the
	// piece's length in its high half. Otherwise the widths are apart.
	joint         bool
	steps, widths []byte
	lengths       alternating
}

// weave fills outputs with pieces of a few source arrays. That lets stretches
// with like statistics share a code table.
func (d *decoder) weave(c *cursor.Cursor, outputs [][]byte) {
	if !nextHasTopBit(c) {
		c.Failf("a weave lacks its mark")
	}
	var storage [63][]byte
	sources := storage[:c.U8()&63]
	if len(sources) == 0 {
		for i := range outputs {
			outputs[i] = d.array(c)
		}
		return
	}
	total := 0
	for i := range sources {
		sources[i] = d.array(c)
		total += len(sources[i])
	}
	plan := d.readPlan(c)
	woven := d.alloc(c, total)
	if c.OK() {
		fail(c, plan.cut(outputs, sources, woven[:0]))
	}
}

func (d *decoder) readPlan(c *cursor.Cursor) weavePlan {
	header := c.U16()
	plan := weavePlan{joint: header >= 1<<15, steps: d.array(c), lengths: alternating{streams: &d.streams}}
	if !plan.joint {
		plan.widths = d.array(c)
	}
	d.streams.load(c.Bytes(int(header % (1 << 14))))
	return plan
}

// next returns the source and the length of the next piece.
func (p *weavePlan) next() (source, length int, err error) {
	if len(p.steps) == 0 {
		return 0, 0, errWeave
	}
	step := p.steps[0]
	p.steps = p.steps[1:]
	var width byte
	switch {
	case p.joint:
		step, width = step&15, step>>4
	case step == 0:
		return 0, 0, nil
	case len(p.widths) == 0 || p.widths[0] > 16:
		return 0, 0, errWeave
	default:
		width, p.widths = p.widths[0], p.widths[1:]
	}
	return int(step), 1<<width + int(p.lengths.bits(uint(width))), nil
}

// cut lays the outputs one after another in woven, which has room for all the sources.
func (p *weavePlan) cut(outputs, sources [][]byte, woven []byte) error {
	for len(outputs) > 0 {
		source, length, err := p.next()
		switch {
		case err != nil:
			return err
		case source == 0:
			outputs[0], outputs, woven = woven, outputs[1:], woven[len(woven):]
		case source > len(sources) || length > len(sources[source-1]):
			return errWeave
		default:
			woven = append(woven, sources[source-1][:length]...)
			sources[source-1] = sources[source-1][length:]
		}
	}
	if len(p.steps)+len(p.widths)+totalSize(sources) > 0 {
		return errWeave
	}
	return p.lengths.streams.meet(p.lengths.forward, p.lengths.backward)
}

func totalSize(lists [][]byte) (size int) {
	for _, list := range lists {
		size += len(list)
	}
	return size
}
