package status

import (
	"errors"
	"strings"
)

// Advise attaches what the user of a command can do about err, such as a flag
// to pass. The error's text stays the same, since an embedder has no flags.
func Advise(err error, advice string) error {
	if advice == "" {
		return err
	}
	return advisedError{err, advice}
}

type advisedError struct {
	error
	advice string
}

func (e advisedError) Unwrap() error { return e.error }

// WithAdvice returns the message for err with any advice that err carries,
// placed behind the part that it is about.
func WithAdvice(message string, err error) string {
	advised, ok := errors.AsType[advisedError](err)
	if !ok {
		return message
	}
	return strings.Replace(message, advised.Error(), advised.Error()+"; "+advised.advice, 1)
}
