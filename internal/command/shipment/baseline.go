package shipment

import (
	"strings"

	"github.com/Masterminds/semver/v3"
)

// baseline is a published version that users will upgrade from.
type baseline struct {
	version string
	// mayBreak means that the new version's number warns of breaks, and nextBreaking is the first that does.
	mayBreak     bool
	nextBreaking string
}

// baselines picks the newest lower release, so that no break arrives by way of a prerelease.
// A newer prerelease comes second: it promised nothing, but its users have data too.
// There is none for a version that is among the published ones.
func baselines(version string, published []string) []baseline {
	current, err := semver.NewVersion(version)
	if err != nil {
		return nil
	}
	var release, newest *semver.Version
	for _, text := range published {
		if strings.TrimPrefix(text, "v") == strings.TrimPrefix(version, "v") {
			return nil
		}
		// Helm passes over what is no version. One that differs only in its build metadata counts as lower.
		other, err := semver.NewVersion(text)
		if err != nil || other.GreaterThan(current) {
			continue
		}
		if newest == nil || other.GreaterThan(newest) {
			newest = other
		}
		if other.Prerelease() == "" && (release == nil || other.GreaterThan(release)) {
			release = other
		}
	}
	var found []baseline
	if release != nil {
		found = append(found, baselineAt(release, current))
	}
	if newest != release {
		base := baselineAt(newest, current)
		// Where every version is a prerelease, their numbers are all that users have to go by.
		base.mayBreak = base.mayBreak || release != nil || core(newest).Equal(core(current))
		found = append(found, base)
	}
	return found
}

func baselineAt(old, current *semver.Version) baseline {
	next := semver.New(old.Major()+1, 0, 0, "", "")
	if old.Major() == 0 {
		next = semver.New(0, old.Minor()+1, 0, "", "")
	}
	return baseline{version: old.Original(), mayBreak: !core(current).LessThan(next), nextBreaking: next.String()}
}

func core(v *semver.Version) *semver.Version {
	return semver.New(v.Major(), v.Minor(), v.Patch(), "", "")
}
