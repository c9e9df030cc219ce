package flatbuffers

import fb "github.com/google/flatbuffers/go"

// This file makes the runtime calls that generated code would make for:
//
//	struct Key     { time, value, in, out: float }
//	table  Curve   { binding: int; keys: [Key] }
//	table  State   { name: string; id: int; speed: float; curves: [Curve] }
//	table  Machine { states: [State] }

const (
	keySize    = 16
	offsetSize = 4
)

func buildFlat(m *machine) []byte {
	b := fb.NewBuilder(1024)
	states := make([]fb.UOffsetT, len(m.States))
	var curves []fb.UOffsetT
	for i := range m.States {
		s := &m.States[i]
		curves = curves[:0]
		for j := range s.Curves {
			curves = append(curves, buildCurve(b, &s.Curves[j]))
		}
		list, name := buildList(b, curves), b.CreateString(s.Name)
		b.StartObject(4)
		b.PrependUOffsetTSlot(0, name, 0)
		b.PrependInt32Slot(1, s.ID, 0)
		b.PrependFloat32Slot(2, s.Speed, 0)
		b.PrependUOffsetTSlot(3, list, 0)
		states[i] = b.EndObject()
	}
	list := buildList(b, states)
	b.StartObject(1)
	b.PrependUOffsetTSlot(0, list, 0)
	b.Finish(b.EndObject())
	return b.FinishedBytes()
}

func buildCurve(b *fb.Builder, c *curve) fb.UOffsetT {
	b.StartVector(keySize, len(c.Keys), 4)
	for i := len(c.Keys) - 1; i >= 0; i-- {
		k := &c.Keys[i]
		b.Prep(4, keySize)
		b.PrependFloat32(k.Out)
		b.PrependFloat32(k.In)
		b.PrependFloat32(k.Value)
		b.PrependFloat32(k.Time)
	}
	keys := b.EndVector(len(c.Keys))
	b.StartObject(2)
	b.PrependInt32Slot(0, c.Binding, 0)
	b.PrependUOffsetTSlot(1, keys, 0)
	return b.EndObject()
}

func buildList(b *fb.Builder, tables []fb.UOffsetT) fb.UOffsetT {
	b.StartVector(offsetSize, len(tables), offsetSize)
	for i := len(tables) - 1; i >= 0; i-- {
		b.PrependUOffsetT(tables[i])
	}
	return b.EndVector(len(tables))
}

// flat is a table or struct. Its fields are numbered in the order of the schema.
type flat struct{ fb.Table }

func flatRoot(data []byte) *flat { return &flat{fb.Table{Bytes: data, Pos: fb.GetUOffsetT(data)}} }

func (f *flat) field(number fb.VOffsetT) fb.UOffsetT { return fb.UOffsetT(f.Offset(4 + 2*number)) }

func (f *flat) int32(number fb.VOffsetT) int32 {
	if at := f.field(number); at != 0 {
		return f.GetInt32(f.Pos + at)
	}
	return 0
}

func (f *flat) float32(number fb.VOffsetT) float32 {
	if at := f.field(number); at != 0 {
		return f.GetFloat32(f.Pos + at)
	}
	return 0
}

func (f *flat) text(number fb.VOffsetT) []byte {
	if at := f.field(number); at != 0 {
		return f.ByteVector(f.Pos + at)
	}
	return nil
}

func (f *flat) length(number fb.VOffsetT) int {
	if at := f.field(number); at != 0 {
		return f.VectorLen(at)
	}
	return 0
}

func (f *flat) tableAt(number fb.VOffsetT, i int, into *flat) {
	if at := f.field(number); at != 0 {
		into.Bytes, into.Pos = f.Bytes, f.Indirect(f.Vector(at)+fb.UOffsetT(i)*offsetSize)
	}
}

func (f *flat) keyAt(i int, into *flat) {
	if at := f.field(1); at != 0 {
		into.Bytes, into.Pos = f.Bytes, f.Vector(at)+fb.UOffsetT(i)*keySize
	}
}

func (f *flat) traverse() total {
	var whole int
	var sum float32
	var s, c, k flat
	for i := range f.length(0) {
		f.tableAt(0, i, &s)
		whole += len(s.text(0)) + int(s.int32(1))
		sum += s.float32(2)
		for j := range s.length(3) {
			s.tableAt(3, j, &c)
			whole += int(c.int32(0))
			for n := range c.length(1) {
				c.keyAt(n, &k)
				sum += k.GetFloat32(k.Pos) + k.GetFloat32(k.Pos+4) + k.GetFloat32(k.Pos+8) + k.GetFloat32(k.Pos+12)
			}
		}
	}
	return total{whole, sum}
}

func (f *flat) sample(picks []pick) (sum float32) {
	var s, c, k flat
	for _, p := range picks {
		f.tableAt(0, p.state, &s)
		s.tableAt(3, p.curve, &c)
		c.keyAt(p.key, &k)
		sum += k.GetFloat32(k.Pos + 4)
	}
	return sum
}
