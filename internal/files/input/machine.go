package input

import (
	"errors"
	"io/fs"
	"syscall"
)

// IsMachineFault reports whether err comes from the operating system, as for a
// full temporary folder or a file that may not be read. It says nothing about
// the content of the input, so it must not be called damage, nor remembered.
func IsMachineFault(err error) bool {
	_, fromSystem := errors.AsType[syscall.Errno](err)
	return fromSystem || errors.Is(err, fs.ErrPermission) || errors.Is(err, ErrShrank) || errors.Is(err, ErrChanged)
}
