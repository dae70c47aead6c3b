package helm

// DefaultsError says that a chart does not render with its defaults. It has the chart, so that a caller may look for
// the values that it lacks.
type DefaultsError struct {
	Chart *Chart
	Err   error
}

func (e *DefaultsError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *DefaultsError) Unwrap() error { return e.Err }
