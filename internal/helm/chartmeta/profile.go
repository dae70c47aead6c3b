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
	_, namespace := readProfileHeader(file)
	return namespace
}

// ProfileName returns the name of the profile that a values file is, or "" if it is not a profile's.
func ProfileName(file string) string {
	name, _ := readProfileHeader(file)
	return name
}

func readProfileHeader(file string) (name, namespace string) {
	for line := range strings.Lines(file) {
		line = strings.TrimSpace(line)
		if start, end, found := strings.Cut(line, profileMiddle); found && strings.HasPrefix(start, profileStart) {
			return strings.TrimPrefix(start, profileStart), strings.TrimSuffix(end, ".")
		}
		// A user's copy may have comments of their own above it.
		if line != "" && line != "---" && line[0] != '#' {
			break
		}
	}
	return "", ""
}
