package generate

import (
	"fmt"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/chartdir"
	"github.com/chartpack/chartpack/internal/generate/profile"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// switches describes the features, and then the profiles.
func (e *explored) switches() []rules.Switch {
	var switches []rules.Switch
	for i, feature := range e.opts.Features {
		description := strings.TrimSpace(feature.Description)
		if description == "" {
			description = "Switch " + feature.Name + " on."
		}
		var rivals variant.Switches
		for _, pair := range e.opts.Features.Conflicts() {
			if pair.Has(variant.Only(i)) {
				rivals |= pair &^ variant.Only(i)
			}
		}
		if rivals != 0 {
			description = strings.TrimSuffix(description, ".") + ". It conflicts with " + e.opts.Features.Describe(rivals) + "."
		}
		if need := e.namespaceNeeds[i].advice(); need != "" {
			description = strings.TrimSuffix(description, ".") + ". " + need
		}
		switches = append(switches, rules.Switch{
			Key: values.Key{"features", feature.Name, "enabled"}, Description: description, Default: feature.Default,
		})
	}
	for _, p := range e.profiles {
		switches = append(switches, rules.Switch{
			Key: values.Key{"profiles", p.Name, "enabled"}, Description: "Render the objects as " + profileFile(p) + " needs them.", Optional: true,
		})
	}
	return switches
}

func profileFile(p *profile.Profile) string { return "values-" + p.Name + ".yaml" }

// switchValues returns the values that turn the chart's switches from their defaults to on.
func (b *bound) switchValues(on variant.Switches) *tree.Node {
	changed := tree.NewMap()
	for number, s := range b.switches() {
		if wanted := on.Has(variant.Only(number)); wanted != s.Default && b.Registry.Default(s.Key) != nil {
			changed = changed.With(tree.NewBool(wanted), s.Key...)
		}
	}
	return changed
}

// refusals are the pairs of switches that cannot be on together.
func (b *bound) refusals() []chartdir.Refusal {
	pairs := b.opts.Features.Conflicts()
	for i := range b.profiles {
		for j := range i {
			pairs = append(pairs, variant.Only(len(b.opts.Features)+i)|variant.Only(len(b.opts.Features)+j))
		}
	}
	var refusals []chartdir.Refusal
	switches := b.switches()
	for _, pair := range pairs {
		first, second := switches[pair.Numbers()[0]].Key, switches[pair.Numbers()[1]].Key
		if b.Registry.Default(first) != nil && b.Registry.Default(second) != nil {
			refusals = append(refusals, chartdir.Refusal{
				When:    bind.And(bind.Value(first), bind.Value(second)),
				Message: fmt.Sprintf("the %s %s and %s conflict: turn off %s or %s", first[0], first[1], second[1], first, second),
			})
		}
	}
	return refusals
}
