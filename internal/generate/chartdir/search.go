package chartdir

// AnyFile reports whether the text of one of the starter's files matches.
func (s *Starter) AnyFile(match func(text string) bool) bool {
	for _, data := range s.files {
		if match(string(data)) {
			return true
		}
	}
	return false
}
