package release

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/publish"
	"github.com/chartpack/chartpack/internal/remote/oci"
	"github.com/chartpack/chartpack/internal/remote/retry"
)

// Publish puts packages on every target, companion CRD charts and dependencies first.
//
// It first checks all targets, and writes nothing if any holds one of the versions
// with other bytes. The same bytes again change nothing, so after a failure a second
// call completes the job. With an error, the result lists the targets that were finished.
func Publish(ctx context.Context, packages []Package, opts Options) (Result, error) {
	if opts.Progress == nil {
		opts.Progress = func(string) {}
	}
	run := &publisher{opts: opts}
	err := run.publish(retry.WithReporter(ctx, opts.Progress), packages)
	return run.result, err
}

// publisher is one call of Publish.
type publisher struct {
	opts     Options
	packages []*archive.Package
	result   Result
}

func (p *publisher) publish(ctx context.Context, given []Package) error {
	names, err := targetNames(p.opts)
	if err != nil {
		return err
	}
	refs, err := p.prepare(given)
	if err != nil {
		return err
	}
	targets, closeTargets, err := p.open(ctx, names, refs)
	if err != nil {
		return err
	}
	defer closeTargets()

	before := make([][]publish.Placement, len(targets))
	for i, target := range targets {
		p.opts.Progress("checking " + names[i])
		if before[i], err = target.Check(ctx, p.packages); err != nil {
			return err
		}
	}
	for i, target := range targets {
		after := before[i]
		if !p.opts.DryRun && slices.ContainsFunc(after, func(placed publish.Placement) bool { return !placed.Complete }) {
			p.opts.Progress("publishing to " + names[i])
			if after, err = target.Publish(ctx, p.packages); err != nil {
				return fmt.Errorf("publishing to %s (it is safe to run again): %w", names[i], err)
			}
		}
		for j, pkg := range p.packages {
			p.record(names[i], pkg, before[i][j].Complete, after[j])
		}
	}
	return nil
}

func (p *publisher) record(target string, pkg *archive.Package, existed bool, placed publish.Placement) {
	status := Published
	switch {
	case existed:
		status = Unchanged
	case p.opts.DryRun:
		status = Planned
	case placed.Draft:
		status = Drafted
	}
	// The target pages comes first, and its entry in the index does not wait for the release.
	listed := slices.ContainsFunc(p.result.Publications, func(done Publication) bool { return done.Target == pagesTarget })
	if placed.Draft && !listed {
		p.warn("the release for %s is a draft that chartpack did not make, so the index cannot name it yet: publish that release, then run again", pkg)
	}
	if pkg.Provenance != nil && placed.Unsigned && status != Planned {
		p.warn("%s was published to %s without a signature, and stays so: sign the next version", pkg, target)
	}
	install := p.install(placed.Repository, pkg).Command()
	if p.opts.Registry.PlainHTTP && strings.HasPrefix(target, oci.Scheme) {
		install += " --plain-http"
	}
	p.result.Publications = append(p.result.Publications, Publication{
		Name: pkg.Name, Version: pkg.Version, Digest: pkg.Digest, Target: target, Status: status,
		URL: placed.URL, ManifestDigest: placed.ManifestDigest, Install: install,
	})
}

// install puts a companion in the namespace of the first chart that needs it, which may be a bundle.
func (p *publisher) install(repository string, pkg *archive.Package) publish.Install {
	install := publish.InstallOf(repository, pkg)
	if at := slices.IndexFunc(p.packages, func(other *archive.Package) bool { return other.Needs(pkg) }); at >= 0 {
		install.Namespace = publish.InstallOf(repository, p.packages[at]).Namespace
	}
	return install
}

func (p *publisher) warn(format string, args ...any) {
	p.result.Warnings = append(p.result.Warnings, fmt.Sprintf(format, args...))
}
