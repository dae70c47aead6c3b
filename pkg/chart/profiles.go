package chart

import (
	"fmt"
	"path"
	"slices"

	"github.com/chartpack/chartpack/internal/generate/profile"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// proposeProfiles finds named values for the profiles. It comes before the templates are written, as they must know of some.
func (p *part) proposeProfiles() []*profile.Solver {
	var solvers []*profile.Solver
	var checksums []string
	for i, overlay := range p.profiles {
		solver := overlay.Propose(p.bound, len(p.sampled)+i, func(o *object.Object) *object.Object {
			return p.finder.Move(o, overlay.Namespace)
		})
		solvers, checksums = append(solvers, solver), append(checksums, solver.Checksums()...)
	}
	slices.Sort(checksums)
	p.bound.Settle(slices.Compact(checksums))
	return solvers
}

// solveProfiles adds each profile's values file to the chart.
func (p *part) solveProfiles(solvers []*profile.Solver) error {
	for i, solver := range solvers {
		switches := p.switchValues(solver.World.On)
		hasCRDs := p.bound.Registry.Default([]string{"crds", "enabled"}) != nil
		if solver.NoCRDs && hasCRDs {
			switches = switches.With(tree.NewBool(false), "crds", "enabled")
		}
		solved, err := solver.Solve(switches, func(set *tree.Node) (map[string]*object.Object, error) {
			if hasCRDs {
				set = set.With(tree.NewBool(false), "crds", "enabled") // They are large, and no value reaches them.
			}
			return p.renderByFile(set, solver.Namespace)
		}, p.finished)
		if err != nil {
			return fmt.Errorf("profile %s: %w", solver.Name, err)
		}
		file := []byte(chartmeta.ProfileHeader(solver.Name, solver.Namespace))
		if need := p.namespaceNeeds[len(p.features)+i]; need != "" && !p.companion {
			file = append(file, "# "+need+"\n"...)
		}
		if solved.Get("patches") != nil {
			file = append(file, "# Helm replaces lists: if you set patches too, repeat the ones below.\n"...)
		}
		file = append(file, p.bound.Registry.Overrides(solved)...)
		p.profileFiles = append(p.profileFiles, file)
		if !p.companion || len(solved.Fields) > 0 {
			p.folder.Add(profileFile(solver.Profile), file, "the profile "+solver.Name)
		}
	}
	return nil
}

func (p *part) renderByFile(set *tree.Node, namespace string) (map[string]*object.Object, error) {
	rendered, err := p.render(set, namespace)
	if err != nil {
		return nil, err
	}
	own, err := p.parseOwn(rendered)
	byFile := make(map[string]*object.Object, len(own))
	for _, manifest := range own {
		byFile[path.Base(manifest.Source)] = manifest.Object
	}
	return byFile, err
}
