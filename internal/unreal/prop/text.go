package prop

import (
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// TextSource labels the member of a text that holds its words.
const TextSource = "source"

// The histories of a text: how it was made.
const (
	noHistory = iota - 1
	baseHistory
	namedFormat
	orderedFormat
	argumentFormat
	asNumber
	asPercent
	asCurrency
	asDate
	asTime
	asDateTime
	transformed
	tableEntry
	generated
)

// text moves a localizable text, an FText. A bare string is saved as one that is never translated.
func text(c *Coder, v *Value) {
	if v.Kind == Literal || v.Kind == String {
		*v = c.plainText(*v)
	}
	c.depth++
	if c.depth > limits.Depth {
		c.Failf("texts nest more than %d deep", limits.Depth)
	}
	r := c.record(v, 5)
	if c.Has(wire.TextHistories) {
		r.member("flags", u32)
		r.history(int64(r.member("history", i8).Bits))
	} else {
		r.members(str, TextSource, "namespace", "key")
		r.member("flags", u32)
	}
	r.end()
	c.depth--
}

func (c *Coder) plainText(words Value) Value {
	const cultureInvariant = 2
	flags, history := IntValue(cultureInvariant), IntValue(baseHistory)
	if c.Uses(wire.InvariantText) {
		history = IntValue(noHistory)
	}
	label := words.Label
	flags.Label, history.Label, words.Label = "flags", "history", TextSource
	return Value{Kind: Record, Label: label, Items: []Value{flags, history, words}}
}

func (r *record) history(kind int64) {
	switch kind {
	case noHistory:
		if r.Uses(wire.InvariantText) {
			r.maybe(TextSource, str)
		}
	case baseHistory:
		r.members(str, "namespace", "key", TextSource)
		if r.Editor() && r.Uses(wire.TextNotes) {
			r.member("notes", str)
		}
	case namedFormat, orderedFormat, argumentFormat:
		r.member("format", text)
		r.member("arguments", listOf(func(c *Coder, v *Value) { c.argument(v, kind) }))
	case asNumber, asPercent, asCurrency:
		r.number(kind)
	case asDate, asTime, asDateTime:
		r.date(kind)
	case transformed:
		r.member("text", text)
		r.member("transform", u8)
	case tableEntry:
		r.member("table", name)
		r.member("key", str)
	case generated:
		if r.member("generator", name).Text != wire.None {
			r.member("contents", byteArray)
		}
	default:
		r.refuse(r.v, "text history %d is not known", kind)
	}
}

func (r *record) number(kind int64) {
	if kind == asCurrency && r.Has(wire.TextCurrencies) {
		r.member("currency", str)
	}
	r.member("number", func(c *Coder, v *Value) { c.argument(v, kind) })
	r.maybe("options", fixed(
		when(r.Uses(wire.AlwaysSignOption), of(bool32, "AlwaysSign")), of(bool32, "UseGrouping"), of(u8, "RoundingMode"),
		of(i32, "MinimumIntegralDigits", "MaximumIntegralDigits", "MinimumFractionalDigits", "MaximumFractionalDigits"),
	))
	r.member("culture", str)
}

func (r *record) date(kind int64) {
	const customStyle = 5
	r.member("ticks", i64)
	custom := kind != asTime && r.member("dateStyle", i8).Bits == customStyle
	if kind != asDate {
		r.member("timeStyle", i8)
	}
	if custom && kind == asDateTime {
		r.member("pattern", str)
	}
	if kind != asDate || r.Has(wire.TextTimeZones) {
		r.member("timeZone", str)
	}
	r.member("culture", str)
}

// argument moves a value that is formatted into a text of the given history.
func (c *Coder) argument(v *Value, history int64) {
	const textArgument = 4
	moves := []codec{i64, u64, f32, f64, text, u8}
	r := c.record(v, 3)
	if history == namedFormat || history == argumentFormat {
		r.member("name", str)
	}
	if history == argumentFormat && !c.Uses(wire.WideTextArguments) {
		moves[0] = i32
	}
	kind := uint64(textArgument)
	if history != argumentFormat || c.Uses(wire.TypedTextArguments) {
		kind = r.member("kind", u8).Bits
	}
	if kind >= uint64(len(moves)) {
		c.refuse(v, "a text argument of kind %d is not known", kind)
		return
	}
	r.member("value", moves[kind])
	r.end()
}
