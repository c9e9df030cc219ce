// Package mediaerr has the two reasons, other than damage, why an object of either
// engine gives no picture, sound or other file.
package mediaerr

import (
	"errors"
	"fmt"
)

// ErrEmpty is the error for an object that stores no content, such as a texture
// that the game fills in as it runs. It is no fault at all.
var ErrEmpty = errors.New("the object stores no content")

type unsupportedError string

func (e unsupportedError) Error() string { return string(e) + " is not supported" }
func (e unsupportedError) Unwrap() error { return errors.ErrUnsupported }

// Unsupportedf names what we cannot read. The error's cause is [errors.ErrUnsupported].
func Unsupportedf(format string, args ...any) error {
	return unsupportedError(fmt.Sprintf(format, args...))
}
