package diff

// JSON returns the value as a record of changes has it, or nil if there is none.
func (v Value) JSON() []byte {
	if !v.Exists() {
		return nil
	}
	return v.appendJSON(nil)
}

// Label returns a text as it is, and any other value in the one-line form that people see.
func (v Value) Label() string {
	if v.kind == text || !v.Exists() {
		return v.text
	}
	return string(v.appendText(nil, valueWidth))
}

// Int64 returns the number of a value from [Int].
func (v Value) Int64() int64 { return int64(v.bits) }
