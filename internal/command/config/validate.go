package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/publish/destinations"
)

// Errorf returns an error at a line of the config.
func (c *Config) Errorf(line int, format string, args ...any) error {
	return textfile.Errorf(c.File, line, format, args...)
}

// validate checks what spans several keys.
func (c *Config) validate() error {
	for i := range c.Charts {
		chart := &c.Charts[i]
		if other := chart.Metadata.Name; other != "" && chart.Name != "" && other != chart.Name {
			return c.Errorf(chart.Line, "the chart is called both %q and %q; remove metadata.name", chart.Name, other)
		}
		chart.Name = cmp.Or(chart.Name, chart.Metadata.Name)
		if err := cmp.Or(c.validateBundle(chart), c.validateFeatures(chart), c.validateValues(chart)); err != nil {
			return err
		}
		for _, dependency := range chart.Dependencies {
			if err := c.validateDependency(dependency); err != nil {
				return err
			}
		}
	}
	for _, name := range c.Publish.To {
		if !destinations.IsValid(name) {
			return c.Errorf(c.Publish.Line, "publish.to has an unknown destination; write %s, with no password in it", destinations.Choices())
		}
	}
	return nil
}

func (c *Config) validateBundle(chart *Chart) error {
	if chart.IsBundle() && len(chart.Features)+len(chart.Profiles)+len(chart.Include)+len(chart.Exclude) > 0 {
		return c.Errorf(chart.Line, "a chart with dependencies and no source is a bundle, which has no features, profiles or filters; add a source, or move them to a subchart")
	}
	return nil
}

func (c *Config) validateFeatures(chart *Chart) error {
	var names []string
	for _, feature := range chart.Features {
		names = append(names, feature.Key)
	}
	for _, feature := range chart.Features {
		for _, other := range feature.Value.Conflicts {
			switch {
			case other == feature.Key:
				return c.Errorf(feature.Line, "the feature %s conflicts with itself; name another feature", other)
			case !slices.Contains(names, other):
				return c.Errorf(feature.Line, "the feature %s conflicts with %q, which is not a feature; write %s",
					feature.Key, other, cmp.Or(textfmt.Nearest(other, names), textfmt.List(names, "or")))
			}
		}
	}
	return nil
}

func (c *Config) validateDependency(d Dependency) error {
	switch {
	case d.Enabled != nil && d.Condition == "":
		return c.Errorf(d.Line, "enabled is the default of a condition; add \"condition: %s.enabled\"", cmp.Or(d.Alias, d.Chart, d.Name))
	case d.Chart != "" && d.Name+d.Version+d.Repository+d.Digest != "":
		return c.Errorf(d.Line, "%s is a chart of this file, embedded as built now; remove its name, version, repository and digest", d.Chart)
	case d.Chart != "":
		return nil
	case d.Name == "" || d.Version == "" || d.Repository == "":
		return c.Errorf(d.Line, "a dependency needs either chart, for a chart of this file, or name, version and repository; add what is missing")
	case strings.ContainsAny(d.Version, "^~<>=*|, "):
		return c.Errorf(d.Line, "the dependency %s has the range %q; pin one exact version", d.Name, d.Version)
	}
	if scheme, _, _ := strings.Cut(d.Repository, "://"); !slices.Contains([]string{"oci", "https", "http"}, scheme) {
		return c.Errorf(d.Line, "the repository of %s is not an address; write oci://HOST/PATH or https://HOST/PATH", d.Name)
	}
	return nil
}
