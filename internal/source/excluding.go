package source

// Excluding returns the set with these targets in the place of Options.Exclude, and reads nothing again.
func (s *Set) Excluding(exclude []string) (*Set, error) {
	other := *s
	other.opts.Exclude, other.opts.AllowEmpty, other.all = exclude, true, s.Unfiltered()
	var err error
	if other.filters, err = parseFilters(other.opts.Include, exclude); err != nil {
		return nil, err
	}
	return &other, other.finish()
}
