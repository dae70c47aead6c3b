package textfile

import "fmt"

// Error is a fault at a place in a file. Line is 0 where it is unknown.
type Error struct {
	File    string
	Line    int
	Problem string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Problem
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Problem)
}

// Errorf returns an Error.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Problem: fmt.Sprintf(format, args...)}
}
