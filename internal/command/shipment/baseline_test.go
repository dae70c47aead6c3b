package shipment

import (
	"strings"
	"testing"
)

func TestBaselines(t *testing.T) {
	// A "!" marks a version from which nothing may break.
	for _, c := range []struct{ version, published, want string }{
		{"1.0.0", "", ""},
		{"1.0.0", "1.1.0 2.0.0", ""},
		{"1.1.0", "1.0.0 v1.1.0", ""},
		{"1.10.0", "1.2.0 1.9.0 nonsense 0.1.0", "1.9.0!"},
		{"1.4.1", "1.4.0 1.5.0 2.0.0", "1.4.0!"},
		{"2.0.0", "v1.9", "v1.9"},
		{"0.2.1", "0.2.0", "0.2.0!"},
		{"0.3.0", "0.2.0", "0.2.0"},
		{"0.0.2", "0.0.1", "0.0.1!"},
		{"1.0.0", "0.9.0", "0.9.0"},
		{"1.0.0+b", "1.0.0+a", "1.0.0+a!"},
		{"1.5.0-rc.1", "1.4.0", "1.4.0!"},
		{"1.5.0", "1.4.0 1.5.0-rc.1 1.5.0-rc.2", "1.4.0! 1.5.0-rc.2"},
		{"2.0.0-rc.2", "1.4.0 2.0.0-rc.1", "1.4.0 2.0.0-rc.1"},
		{"1.4.1-0.dev.2.gabc", "1.4.0 1.4.1-0.dev.1.gdef", "1.4.0! 1.4.1-0.dev.1.gdef"},
		{"1.0.0", "1.0.0-rc.1", "1.0.0-rc.1"},
		{"0.1.1-alpha", "0.1.0-alpha", "0.1.0-alpha!"},
	} {
		var got []string
		for _, base := range baselines(c.version, strings.Fields(c.published)) {
			got = append(got, base.version+map[bool]string{false: "!"}[base.mayBreak])
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s after %q: got %q, want %q", c.version, c.published, got, c.want)
		}
	}
}
