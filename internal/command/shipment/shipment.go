// Package shipment decides which packages a publish sends, whether they may go, and to which GitHub release each belongs.
package shipment

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/command/project"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/remote/git"
	"github.com/chartpack/chartpack/pkg/release"
)

// Shipment is what one run publishes.
type Shipment struct {
	Items []Item
	// Skipped lists the charts that were left out for want of a tag on HEAD.
	Skipped []Skipped
	// Checkout is a folder of the repository whose tags and remotes apply.
	Checkout string

	project *project.Project
	// charts are the project's, whose configs accept findings, and built has the builds of this run.
	charts []*project.Chart
	built  map[*project.Chart]*project.Built
	// stranger stands for the finished packages that the config has no chart for.
	stranger *project.Chart
	// accept has the flags' entries, where the charts' settings lack them.
	accept []findings.Acceptance
}

func (s *Shipment) chartNamed(name string) *project.Chart {
	if at := slices.IndexFunc(s.charts, func(c *project.Chart) bool { return c.Name == name }); at >= 0 {
		return s.charts[at]
	}
	return nil
}

// Item is a package and its file.
type Item struct {
	release.Package
	Name, Version string
	Path          string

	// owner is the project's chart or, for a CRD chart, the one that it serves.
	owner *project.Chart
	// likelyTag may have given the version in another spelling, as v2026.02.01 and v3.2 do.
	likelyTag string
}

// Skipped is a chart that is not published.
type Skipped struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Packages returns the packages, each with its release: tag if that is given, else the version's own tag, if git has one.
func (s *Shipment) Packages(ctx context.Context, tag string, settings config.Publish) []release.Package {
	repo := git.Repo{Dir: s.Checkout}
	// Outside a repository there are no tags, and no commit to name.
	tags, _ := repo.Tags(ctx, "")
	commits := map[string]string{}
	for _, known := range tags {
		commits[known.Name] = known.Commit
	}
	sameHistory := releasesOwnHistory(ctx, repo, settings)
	var packages []release.Package
	for _, item := range s.Items {
		pkg := item.Package
		pkg.AllowUnruledSecrets = true // Check refuses them, together with all else.
		pkg.Tag = cmp.Or(tag, item.ownTag(ctx, s.Checkout, commits))
		pkg.Commit = cmp.Or(commits[pkg.Tag], pkg.Commit)
		if !sameHistory {
			pkg.Commit = ""
		}
		packages = append(packages, pkg)
	}
	return packages
}

func (i Item) ownTag(ctx context.Context, checkout string, commits map[string]string) string {
	version, prefix := strings.TrimPrefix(i.Version, "v"), i.owner.Settings.TagPrefix
	for _, tag := range []string{prefix + "v" + version, prefix + version} {
		if commits[tag] != "" {
			return tag
		}
	}
	if commits[i.likelyTag] == "" {
		return ""
	}
	described, err := release.Describe(ctx, checkout, release.DescribeOptions{TagPrefix: prefix, Revision: commits[i.likelyTag]})
	if err != nil || !described.Tagged || described.Version != version {
		return ""
	}
	return described.Tag
}

// releasesOwnHistory reports whether the releases are made in this repository. One that only collects charts lacks its commits.
func releasesOwnHistory(ctx context.Context, repo git.Repo, settings config.Publish) bool {
	if settings.GitHubRepo == "" {
		return cmp.Or(settings.Remote, "origin") == "origin"
	}
	origin := git.ParseRemote(repo.Origin(ctx))
	return origin.Host == "" || strings.EqualFold(origin.Path, settings.GitHubRepo)
}
