package work

import (
	"fmt"
	"runtime/debug"
)

// BugError is a panic in chartpack's own code.
type BugError struct {
	Cause any
	// Stack is that of the goroutine that panicked.
	Stack []byte
}

// Error includes the stack, so that it also reaches the users of the Go API.
func (e *BugError) Error() string {
	return fmt.Sprintf("internal error: %v\nThis is a bug in chartpack. Please report it with this stack:\n%s", e.Cause, e.Stack)
}

// ReportingBugs turns a panic into a BugError. Use it at the top of a goroutine, where no caller can recover.
func ReportingBugs(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &BugError{cause, debug.Stack()}
		}
	}()
	return work()
}

// Recovering turns a panic into a plain error. Use it only around a call into a library that panics on bad input.
func Recovering(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return call()
}
