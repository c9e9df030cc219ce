package status

import (
	"errors"
	"slices"
)

// Hint is an argument of a note or warning that names a command or flag. It
// includes the punctuation before it, so that the message is whole without it.
type Hint string

// HintOf returns the advice that err carries, to follow its text.
func HintOf(err error) Hint {
	if advised, ok := errors.AsType[advisedError](err); ok {
		return Hint("; " + advised.advice)
	}
	return ""
}

// WithoutHints returns the arguments of a message for an embedder, who has no flags.
func WithoutHints(args []any) []any {
	args = slices.Clone(args)
	for i, arg := range args {
		if _, ok := arg.(Hint); ok {
			args[i] = ""
		}
	}
	return args
}
