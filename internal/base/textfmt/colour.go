package textfmt

// Colour paints text for a terminal. When false, it returns text unchanged.
type Colour bool

// Bold is for headings.
func (c Colour) Bold(s string) string { return c.paint("1", s) }

// Dim is for detail.
func (c Colour) Dim(s string) string { return c.paint("2", s) }

// Red is for errors and what was removed.
func (c Colour) Red(s string) string { return c.paint("31", s) }

// Green is for what was added.
func (c Colour) Green(s string) string { return c.paint("32", s) }

// Yellow is for warnings and what changed.
func (c Colour) Yellow(s string) string { return c.paint("33", s) }

func (c Colour) paint(code, s string) string {
	if !c || s == "" {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}
