package shipment

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/command/project"
	"github.com/chartpack/chartpack/internal/remote/git"
	"github.com/chartpack/chartpack/pkg/chart"
	"github.com/chartpack/chartpack/pkg/release"
)

// Choose picks the project's charts that may be published. With dev, a commit after a tag will do.
func Choose(ctx context.Context, p *project.Project, dev bool) (chosen []*project.Chart, skipped []Skipped, err error) {
	planned, err := p.Plan(ctx)
	if err != nil {
		return nil, nil, err
	}
	var reasons []string
	for _, c := range planned {
		switch described := c.Git; {
		case !c.Selected:
		case described != nil && !described.Tagged && !dev:
			skipped = append(skipped, Skipped{Name: c.Name, Reason: whyUntagged(c)})
			reasons = append(reasons, c.Name+": "+whyUntagged(c))
		default:
			if err := checkVersion(c); err != nil {
				return nil, nil, fmt.Errorf("%s cannot be published: %w", c.Name, err)
			}
			chosen = append(chosen, c)
		}
	}
	if len(chosen) == 0 {
		return nil, nil, fmt.Errorf("there is nothing to publish\n  %s", strings.Join(reasons, "\n  "))
	}
	return chosen, skipped, nil
}

// checkVersion refuses a version from git that does not name one release's bytes.
func checkVersion(c *project.Chart) error {
	switch {
	case c.Git == nil:
		return nil
	case c.Git.Tag == "":
		return errors.New(whyUntagged(c))
	case c.Git.Dirty:
		return fmt.Errorf("tracked files have changed, so its version is %s: commit or restore them (see `git status`), "+
			"or pass --version; to set an image without an edit, use --image, and keep built charts out of git", c.Version)
	}
	return nil
}

// whyUntagged also names a tag that was passed over, as no build has said so yet.
func whyUntagged(c *project.Chart) string {
	return strings.Join(append([]string{untaggedRemedy(c)}, c.Git.Notes...), "; ")
}

func untaggedRemedy(c *project.Chart) string {
	if c.Git.Tag == "" {
		return strings.Join(c.Git.Warnings, "; ")
	}
	if c.Git.Dirty {
		return fmt.Sprintf("HEAD has no version tag (the last is %s) and tracked files have changed: commit them, then tag or pass --dev", c.Git.Tag)
	}
	return fmt.Sprintf("HEAD has no version tag (the last is %s): tag it, or pass --dev to publish %s", c.Git.Tag, c.Version)
}

// FromBuilt ships the chosen charts, as written to output, with the CRD charts of theirs and of all that they embed.
func FromBuilt(ctx context.Context, p *project.Project, chosen []*project.Chart, built []*project.Built, output string) (*Shipment, error) {
	s := &Shipment{Checkout: checkout(ctx, p, chosen[0]), project: p, built: map[*project.Chart]*project.Built{}}
	head, _ := git.Repo{Dir: s.Checkout}.Resolve(ctx, "HEAD") // Empty outside a repository.
	add := func(c *chart.Chart, owner *project.Chart) {
		if c == nil {
			return
		}
		item := Item{
			Package: release.Package{Data: c.Package, Commit: head.Hash},
			Name:    c.Name, Version: c.Version, Path: filepath.Join(output, c.PackageName()),
			owner: owner,
		}
		if owner.Git != nil {
			item.likelyTag = owner.Git.Tag
		}
		s.Items = append(s.Items, item)
	}
	// built has the chosen charts and what they embed, dependencies first.
	for _, b := range built {
		s.charts, s.built[b.Planned] = append(s.charts, b.Planned), b
		if err := checkVersion(b.Planned); err != nil && b.CRDChart != nil {
			return nil, fmt.Errorf("a bundle needs %s, which cannot be published: %w", b.CRDChart.Name, err)
		}
		add(b.CRDChart, b.Planned)
		if slices.Contains(chosen, b.Planned) {
			add(b.Chart, b.Planned)
		}
	}
	return s, nil
}

// checkout is the project's folder. Only if that is in no repository does the source's own count, as it may be a third party's.
func checkout(ctx context.Context, p *project.Project, c *project.Chart) string {
	if _, err := (git.Repo{Dir: p.Dir}).Root(ctx); err == nil {
		return p.Dir
	}
	if localfs.IsDir(c.Settings.Source) {
		return c.Settings.Source
	}
	return p.Dir
}
