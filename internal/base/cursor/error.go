package cursor

import (
	"errors"
	"strconv"
	"strings"
)

// Error reports bytes that do not follow their format.
type Error struct {
	File   string // such as level0.bundle/CAB-1f; empty when the parser was not told
	Offset int64  // from the start of File
	Path   string // such as m_Materials[2].m_PathID; empty outside an object
	Err    error
}

func (e *Error) Error() string {
	var b strings.Builder
	if e.File != "" {
		b.WriteString(e.File + ": ")
	}
	if e.Path != "" {
		b.WriteString(e.Path + " ")
	}
	b.WriteString("at offset " + strconv.FormatInt(e.Offset, 10) + ": " + e.Err.Error())
	return b.String()
}

func (e *Error) Unwrap() error { return e.Err }

// InFile returns err as having happened inside the named file. A parser that
// was handed bare bytes cannot name them, so its caller does. A name that the
// error already has becomes a path inside this one.
func InFile(name string, err error) error {
	if err == nil || name == "" {
		return err
	}
	// Only the outermost error is rebuilt: a wrapper has already fixed its text.
	switch e := err.(type) { //nolint:errorlint
	case *Error:
		named := *e
		named.File = strings.TrimSuffix(name+"/"+e.File, "/")
		return &named
	case *fileError:
		return &fileError{name + "/" + e.file, e.err}
	}
	return &fileError{name, err}
}

// Cause returns err without the file name that [InFile] gave it, for output
// that has already said which file it is about.
func Cause(err error) error {
	var format *Error
	if errors.As(err, &format) {
		bare := *format
		bare.File = ""
		return &bare
	}
	var file *fileError
	if errors.As(err, &file) {
		return file.err
	}
	return err
}

// fileError names the file of a failure that has no offset.
type fileError struct {
	file string
	err  error
}

func (e *fileError) Error() string { return e.file + ": " + e.err.Error() }
func (e *fileError) Unwrap() error { return e.err }
