package generate

import (
	"fmt"
	"path"

	"github.com/chartpack/chartpack/internal/generate/profile"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// solved is a complete chart.
type solved struct {
	*rendered
	// profileFiles has each profile's values file.
	profileFiles [][]byte
	// unsolved has, for each profile, the overlay's changes that must move into the templates.
	unsolved []profile.TemplateFields
}

// proposeProfileValues finds, for each profile, the named values that may give it.
func proposeProfileValues(p *plan, output *rules.Output) []*profile.Solver {
	var solvers []*profile.Solver
	for i, placed := range p.placements {
		solvers = append(solvers, placed.Propose(output, len(p.sampled)+i, func(o *object.Object) *object.Object {
			return p.finder.Move(o, placed.Namespace)
		}))
	}
	return solvers
}

// solveProfiles adds each profile's values file to the chart.
func solveProfiles(r *rendered) (*solved, error) {
	s := &solved{rendered: r}
	for i, solver := range r.solvers {
		set, unsolved, err := r.solve(solver)
		if err != nil {
			return nil, fmt.Errorf("profile %s: %w", solver.Name, err)
		}
		file := []byte(chartmeta.ProfileHeader(solver.Name, solver.Namespace))
		if advice := r.namespaceNeeds[len(r.opts.Features)+i].advice(); advice != "" && !r.isCRDChart {
			file = append(file, "# "+advice+"\n"...)
		}
		if set.Get("patches") != nil {
			file = append(file, "# Helm replaces lists: if you set patches too, repeat the ones below.\n"...)
		}
		file = append(file, r.Registry.Overrides(set)...)
		s.profileFiles, s.unsolved = append(s.profileFiles, file), append(s.unsolved, unsolved)
		if !r.isCRDChart || len(set.Fields) > 0 {
			r.folder.Add(profileFile(solver.Profile), file, "the profile "+solver.Name)
		}
	}
	return s, nil
}

func (r *rendered) solve(solver *profile.Solver) (*tree.Node, profile.TemplateFields, error) {
	switches := r.switchValues(solver.Build.On)
	hasCRDs := r.Registry.Default([]string{"crds", "enabled"}) != nil
	if solver.NoCRDs && hasCRDs {
		switches = switches.With(tree.NewBool(false), "crds", "enabled")
	}
	return solver.Solve(switches, func(set *tree.Node) (map[string]*object.Object, error) {
		if hasCRDs {
			set = set.With(tree.NewBool(false), "crds", "enabled") // They are large, and no value reaches them.
		}
		return r.renderByFile(set, solver.Namespace)
	}, r.expecting(solver.Wanted(), solver.Namespace))
}

// templateFieldsOf returns each profile's template fields with those that the charts found, and whether any is new.
func templateFieldsOf(charts []*solved) (all []profile.TemplateFields, grew bool) {
	for i, placed := range charts[0].placements {
		fields := placed.TemplateFields
		for _, chart := range charts {
			fields = fields.With(chart.unsolved[i])
		}
		all, grew = append(all, fields), grew || fields.Len() > placed.TemplateFields.Len()
	}
	return all, grew
}

func (r *rendered) renderByFile(set *tree.Node, namespace string) (map[string]*object.Object, error) {
	output, err := r.renderWith(set, namespace)
	if err != nil {
		return nil, err
	}
	own, err := r.parseOwn(output)
	byFile := make(map[string]*object.Object, len(own))
	for _, manifest := range own {
		byFile[path.Base(manifest.Source)] = manifest.Object
	}
	return byFile, err
}
