package pack

import (
	"math"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/unreal/prop"
)

// same reports whether a scalar of JSON is what a dump of base would show, or what
// jq or JavaScript would make of that. It tests kinds first, because an error of
// jsonedit searches the whole record for its path.
func same(base *prop.Value, j jsonedit.Value) bool {
	kind := j.Kind()
	switch base.Kind {
	case prop.Bool:
		return kind == jsonedit.Bool && (j.Literal() == "true") == (base.Bits != 0)
	case prop.Int, prop.Uint, prop.Float32, prop.Float64:
		return (kind == jsonedit.Number || kind == jsonedit.String) && sameNumber(base, j)
	case prop.Object:
		return kind == jsonedit.Number && sameNumber(base, j)
	case prop.String, prop.Name:
		return kind == jsonedit.String && j.Literal() == base.Text
	case prop.Bytes, prop.Raw:
		b, err := j.Bytes()
		return err == nil && string(b) == base.Text
	}
	return false
}

func sameNumber(base *prop.Value, j jsonedit.Value) bool {
	switch base.Kind {
	case prop.Uint:
		n, err := j.UintOver(64, base.Bits)
		return err == nil && n == base.Bits
	case prop.Float32, prop.Float64:
		f, err := j.FloatOver(base.FloatBits(), base.Float())
		return err == nil && (math.Float64bits(f) == math.Float64bits(base.Float()) || math.IsNaN(f) && math.IsNaN(base.Float()))
	}
	n, err := j.IntOver(64, int64(base.Bits))
	return err == nil && n == int64(base.Bits)
}

// largeInts holds the integers of an export that a double would round.
type largeInts struct {
	signed   jsonedit.LargeInts[int64]
	unsigned jsonedit.LargeInts[uint64]
}

func (m *merger) largeInts() *largeInts {
	if m.large != nil {
		return m.large
	}
	m.large = &largeInts{}
	m.old.Walk(func(v *prop.Value) bool {
		switch v.Kind {
		case prop.Int:
			m.large.signed.Add(int64(v.Bits))
		case prop.Uint:
			m.large.unsigned.Add(v.Bits)
		}
		return true
	})
	return m.large
}

// restore settles the numbers that cannot be judged by their base alone: a zero that
// replaces a negative one, and a rounded integer that has moved within its export.
func (m *merger) restore(base *prop.Value, j jsonedit.Value) (v prop.Value, restored bool) {
	switch base.Kind {
	case prop.Float32, prop.Float64:
		isZero := j.Kind() == jsonedit.String && j.Literal() == "0" || m.shifted && j.Literal() == "0.0"
		if isZero && base.Bits != 0 {
			return m.written(base.Kind, j), true
		}
	case prop.Int, prop.Uint, prop.None:
		if m.old != nil && j.MayBeRounded() && (m.shifted || !same(base, j)) {
			return m.restoreInt(base, j)
		}
	}
	return v, false
}

func (m *merger) restoreInt(base *prop.Value, j jsonedit.Value) (v prop.Value, restored bool) {
	signed, restored, err := m.largeInts().signed.Restore(j)
	kind, bits := prop.Int, uint64(signed)
	if err == nil && (!restored || base.Kind == prop.Uint) {
		kind = prop.Uint
		bits, restored, err = m.largeInts().unsigned.Restore(j)
	}
	if !m.check(err) || !restored {
		return v, false
	}
	v = m.written(kind, j)
	v.Bits = bits
	return v, true
}
