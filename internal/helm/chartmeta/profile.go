package chartmeta

import "strings"

// A profile's values file starts with a line that people read, and that chartpack reads back.
const (
	profileStart  = "# The profile "
	profileMiddle = ". Install it in the namespace "
)

// ProfileHeader is the first line of a profile's values file.
func ProfileHeader(name, namespace string) string {
	return profileStart + name + profileMiddle + namespace + ".\n"
}

// ProfileNamespace returns the namespace that a values file was made for, or "" if it is not a profile's.
func ProfileNamespace(file string) string {
	for line := range strings.Lines(file) {
		line = strings.TrimSpace(line)
		if _, namespace, found := strings.Cut(line, profileMiddle); found && strings.HasPrefix(line, profileStart) {
			return strings.TrimSuffix(namespace, ".")
		}
		// A user's copy may have comments of their own above it.
		if line != "" && line != "---" && line[0] != '#' {
			break
		}
	}
	return ""
}
