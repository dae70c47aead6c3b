package textfile

import (
	"errors"
	"fmt"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// Error is a problem at a place in a file. Programs outside see it as slice.FileError, through Expose.
type Error struct {
	// File is the file's path, as messages show it.
	File string
	// Line counts from 1. It is 0 where it is unknown.
	Line int
	// Problem says what is wrong, and how to fix it.
	Problem string
}

func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Problem
	case e.Line == 0:
		return e.File + ": " + e.Problem
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Problem)
}

// Errorf returns an Error, with the credentials of any URL in it hidden.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Problem: textfmt.Redact(fmt.Sprintf(format, args...))}
}

// Expose lets errors.As find the Error in err under a public type too. The message stays as it is.
func Expose(err error, public func(*Error) error) error {
	if placed, ok := errors.AsType[*Error](err); ok {
		return &exposedError{err, public(placed)}
	}
	return err
}

type exposedError struct{ original, public error }

func (e *exposedError) Error() string   { return e.original.Error() }
func (e *exposedError) Unwrap() []error { return []error{e.public, e.original} }
