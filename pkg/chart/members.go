package chart

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// member is a dependency, loaded.
type member struct {
	Dependency
	chart   *helm.Chart
	archive []byte
}

// key is where the member's values are in its parent's.
func (m member) key() string { return cmp.Or(m.Alias, m.chart.Metadata().Name) }

func (m member) takesGlobals() bool {
	return m.chart.Metadata().Annotations[chartmeta.Format] != "" && m.chart.Values()["global"] != nil
}

func (b *builder) loadMembers() error {
	for _, dependency := range b.opts.Dependencies {
		m := member{Dependency: dependency, archive: dependency.Package}
		if (m.Built == nil) == (m.Package == nil) {
			return errors.New("a dependency needs either a built chart or a package")
		}
		if m.Built != nil {
			m.archive = m.Built.Chart.Package
		}
		var err error
		if m.chart, err = helm.FromPackage(m.archive); err != nil {
			return fmt.Errorf("the dependency from %s: %w", cmp.Or(m.Repository, "this project"), err)
		}
		if err := b.checkMember(m); err != nil {
			return fmt.Errorf("the dependency %s: %w", m.key(), err)
		}
		b.members = append(b.members, m)
	}
	return nil
}

func (b *builder) checkMember(m member) error {
	name := m.chart.Metadata().Name
	switch {
	case m.Alias != "" && !regexp.MustCompile(keyPattern).MatchString(m.Alias):
		return errors.New("that is no alias; use letters, digits and dashes")
	case slices.Contains(rules.Reserved, m.key()) || strings.Contains(m.key(), "."):
		return errors.New("its values cannot go under that key; give it an alias")
	case m.Condition != "" && (slices.Contains(strings.Split(m.Condition, "."), "") || strings.ContainsAny(m.Condition, ", ")):
		return fmt.Errorf("%q is no condition; name one value, such as %s.enabled", m.Condition, m.key())
	case m.Disabled && m.Condition == "":
		return fmt.Errorf("it is off by default, but nothing can switch it on; add \"condition: %s.enabled\"", m.key())
	// Templates are named for their chart, and Helm keeps one of each name.
	case name == b.opts.Name:
		return errors.New("it has the chart's own name, so their templates would replace each other; rename the chart")
	case slices.ContainsFunc(b.members, func(other member) bool {
		return other.chart.Metadata().Name == name && !slices.Equal(other.archive, m.archive)
	}):
		return fmt.Errorf("another dependency is a different %s, and their templates would replace each other; use one version", name)
	}
	return nil
}

// embedMembers puts the members' packages in the chart, and declares the values that switch them.
func (p *part) embedMembers() ([]*helm.Dependency, error) {
	var dependencies []*helm.Dependency
	for _, m := range p.members {
		metadata := m.chart.Metadata()
		if file := "charts/" + chartmeta.PackageName(metadata.Name, metadata.Version); !slices.ContainsFunc(dependencies,
			func(d *helm.Dependency) bool { return d.Name == metadata.Name }) {
			p.folder.Add(file, m.archive, "the dependency "+m.key())
		}
		dependencies = append(dependencies, &helm.Dependency{
			Name: metadata.Name, Version: metadata.Version, Repository: m.Repository, Alias: m.Alias, Condition: m.Condition,
		})
		if standIns := m.chart.PlaceholderValues(); len(standIns.Fields) > 0 {
			p.standIns[m.key()] = standIns.Value()
		}
		if err := p.declareCondition(m); err != nil {
			return nil, fmt.Errorf("the condition of the dependency %s: %w", m.key(), err)
		}
	}
	return dependencies, nil
}

// declareCondition adds the value that switches a member, unless the chart has it already.
func (p *part) declareCondition(m member) error {
	if m.Condition == "" {
		return nil
	}
	registry, condition := p.bound.Registry, values.Key(strings.Split(m.Condition, "."))
	if existing := cmp.Or(p.starter.Values().Get(condition...), registry.Default(condition)); existing != nil {
		switch {
		case !existing.Is(tree.Bool) && !existing.Is(tree.Null):
			return fmt.Errorf("%s is %s by default, and Helm heeds only true or false; name another value", m.Condition, tree.Flow(existing))
		case m.Disabled && existing.Text != "false":
			return fmt.Errorf("it is to be off, but %s is %s by default, in the starter or for another part; make them agree", m.Condition, existing.Text)
		}
		return nil
	}
	metadata, description := m.chart.Metadata(), "Install "+m.key()+"."
	if companion := metadata.Annotations[chartmeta.CRDChart]; companion != "" {
		description += " Its CRDs are in the chart " + companion + " " + metadata.Version + ", which must be installed first."
	}
	registry.Describe(values.Key{m.key()}, "Values for the embedded chart "+metadata.Name+" "+metadata.Version+"; see its own values.yaml.")
	registry.Add(condition, values.Value{Description: description, Default: tree.NewBool(!m.Disabled), Schema: values.Of(tree.Bool)})
	for depth := 1; condition[0] == m.key() && depth < len(condition); depth++ {
		registry.Open(condition[:depth])
	}
	return registry.Err()
}

// unruledSecrets lists the Secrets, the members' too, whose data nobody chose to ship.
func (b *builder) unruledSecrets() []string {
	unruled := slices.Clone(b.unruled)
	for _, m := range b.members {
		if m.Built != nil {
			unruled = append(unruled, m.Built.UnruledSecrets...)
		}
	}
	slices.Sort(unruled)
	return slices.Compact(unruled)
}
