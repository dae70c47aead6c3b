package generate

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// subchart is a dependency, loaded.
type subchart struct {
	Dependency
	chart *helm.Chart
}

// key is where the subchart's values are in its parent's.
func (s subchart) key() string { return cmp.Or(s.Alias, s.chart.Metadata().Name) }

func (s subchart) takesGlobals() bool {
	return s.chart.Metadata().Annotations[chartmeta.Format] != "" && s.chart.Values()["global"] != nil
}

func loadSubcharts(opts Options) ([]subchart, error) {
	var subcharts []subchart
	for _, dependency := range opts.Dependencies {
		dependency.Repository = textfmt.WithoutCredentials(dependency.Repository)
		chart, err := helm.FromPackage(dependency.Package)
		if err != nil {
			return nil, fmt.Errorf("the dependency from %s: %w", cmp.Or(dependency.Repository, "this project"), err)
		}
		s := subchart{dependency, chart}
		if err := s.check(opts.Name, subcharts); err != nil {
			return nil, fmt.Errorf("the dependency %s: %w", s.key(), err)
		}
		subcharts = append(subcharts, s)
	}
	return subcharts, nil
}

func (s subchart) check(parent string, earlier []subchart) error {
	name := s.chart.Metadata().Name
	switch {
	case s.Alias != "" && !regexp.MustCompile(keyPattern).MatchString(s.Alias):
		return errors.New("that is not a valid alias; use letters, digits and dashes")
	case slices.Contains(rules.Reserved, s.key()) || strings.Contains(s.key(), "."):
		return errors.New("its values cannot go under that key; give it an alias")
	case s.Condition != "" && (slices.Contains(strings.Split(s.Condition, "."), "") || strings.ContainsAny(s.Condition, ", ")):
		return fmt.Errorf("%q is not a valid condition; name one value, such as %s.enabled", s.Condition, s.key())
	case s.Disabled && s.Condition == "":
		return fmt.Errorf("it is off by default, but nothing can switch it on; add \"condition: %s.enabled\"", s.key())
	// Templates are named for their chart, and Helm keeps one of each name.
	case name == parent:
		return errors.New("it has the chart's own name, so their templates would replace each other; rename the chart")
	case slices.ContainsFunc(earlier, func(other subchart) bool {
		return other.chart.Metadata().Name == name && !slices.Equal(other.Package, s.Package)
	}):
		return fmt.Errorf("another dependency is a different %s, and their templates would replace each other; use one version", name)
	}
	return nil
}

// embed puts the subcharts' packages in the chart, and declares the values that switch them.
func (a *assembled) embed(subcharts []subchart) ([]*helm.Dependency, error) {
	var dependencies []*helm.Dependency
	for _, s := range subcharts {
		metadata := s.chart.Metadata()
		if file := "charts/" + chartmeta.PackageName(metadata.Name, metadata.Version); !slices.ContainsFunc(dependencies,
			func(d *helm.Dependency) bool { return d.Name == metadata.Name }) {
			a.folder.Add(file, s.Package, "the dependency "+s.key())
		}
		dependencies = append(dependencies, &helm.Dependency{
			Name: metadata.Name, Version: metadata.Version, Repository: s.Repository, Alias: s.Alias, Condition: s.Condition,
		})
		if err := a.declareCondition(s); err != nil {
			return nil, fmt.Errorf("the condition of the dependency %s: %w", s.key(), err)
		}
	}
	return dependencies, nil
}

// declareCondition adds the value that switches a subchart, unless the chart has it already.
func (a *assembled) declareCondition(s subchart) error {
	if s.Condition == "" {
		return nil
	}
	registry, condition := a.Registry, values.Key(strings.Split(s.Condition, "."))
	if existing := cmp.Or(a.starter.Values().Get(condition...), registry.Default(condition)); existing != nil {
		switch {
		case !existing.Is(tree.Bool) && !existing.Is(tree.Null):
			return fmt.Errorf("%s is %s by default, and Helm heeds only true or false; name another value", s.Condition,
				tree.Flow(existing))
		case s.Disabled && existing.Text != "false":
			return fmt.Errorf("it is to be off, but %s is %s by default, in the starter or for another part; make them agree",
				s.Condition, existing.Text)
		}
		return nil
	}
	metadata, description := s.chart.Metadata(), "Install "+s.key()+"."
	if crdChart := metadata.Annotations[chartmeta.CRDChart]; crdChart != "" {
		description += " Its CRDs are in the chart " + crdChart + " " + metadata.Version + ", which must be installed first."
	}
	registry.Describe(values.Key{s.key()}, "Values for the embedded chart "+metadata.Name+" "+metadata.Version+"; see its own values.yaml.")
	registry.Add(condition, values.Value{Description: description, Default: tree.NewBool(!s.Disabled), Schema: values.Of(tree.Bool)})
	for depth := 1; condition[0] == s.key() && depth < len(condition); depth++ {
		registry.Open(condition[:depth])
	}
	return registry.Err()
}

// withSubchartPlaceholderValues adds each subchart's placeholder values under its key, unless the starter gives the value.
func withSubchartPlaceholderValues(placeholderValues *tree.Node, subcharts []subchart, given *tree.Node) *tree.Node {
	for _, s := range subcharts {
		if own := stillRequired(s.chart.PlaceholderValues(), given.Get(s.key())); len(own.Entries()) > 0 {
			placeholderValues = placeholderValues.With(own, s.key())
		}
	}
	return placeholderValues
}

// stillRequired returns the placeholder values for which given has no content, or nil.
func stillRequired(placeholder, given *tree.Node) *tree.Node {
	switch {
	case given == nil, given.Is(tree.Null), given.Is(tree.String) && given.Text == "":
		return placeholder
	case !placeholder.Is(tree.Map) || !given.Is(tree.Map):
		return nil
	case len(given.Fields) == 0:
		return placeholder
	}
	for _, field := range given.Fields {
		if inner := placeholder.Get(field.Key); inner != nil {
			placeholder = placeholder.With(stillRequired(inner, field.Value), field.Key)
		}
	}
	if len(placeholder.Fields) == 0 {
		return nil
	}
	return placeholder
}

// allSecretsWithoutMode lists the Secrets, the subcharts' too, whose data nobody chose to ship.
func (e *explored) allSecretsWithoutMode() []string {
	secrets := slices.Clone(e.secrets.withoutMode)
	for _, s := range e.subcharts {
		secrets = append(secrets, s.SecretsWithoutMode...)
	}
	slices.Sort(secrets)
	return slices.Compact(secrets)
}
