package chartdir

// OwnFiles returns the files that the maintainer wrote, by their paths in the chart. The caller must not change them.
func (s *Starter) OwnFiles() map[string][]byte {
	if s.Dir == "" {
		return nil
	}
	return s.files
}
