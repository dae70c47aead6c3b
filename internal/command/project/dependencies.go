package project

import (
	"context"
	"fmt"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/remote/fetch"
	"github.com/chartpack/chartpack/pkg/chart"
)

func (p *Project) dependencies(ctx context.Context, c *Chart) ([]chart.Dependency, error) {
	var dependencies []chart.Dependency
	for i, declared := range c.Settings.Dependencies {
		dependency := chart.Dependency{
			// The address ends up in the package, so it must not contain a password.
			Repository: textfmt.WithoutCredentials(declared.Repository),
			Alias:      declared.Alias, Condition: declared.Condition,
			Disabled: declared.Enabled != nil && !*declared.Enabled,
		}
		if sibling := c.siblings[i]; sibling != nil {
			dependency.Built = sibling.built.Result
		} else {
			var err error
			if dependency.Package, err = p.download(ctx, declared); err != nil {
				return nil, err
			}
		}
		dependencies = append(dependencies, dependency)
	}
	return dependencies, nil
}

// download returns a published dependency, if its package or its OCI manifest has the pinned digest.
func (p *Project) download(ctx context.Context, d config.Dependency) ([]byte, error) {
	published := fetch.Chart{Repository: strings.TrimSuffix(d.Repository, "/"), Name: d.Name, Version: d.Version}
	p.opts.Progress("fetching " + published.String())
	got, err := fetch.Get(ctx, published, p.opts.Fetch)
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", p.Config.File, d.Line, err)
	}
	switch pinned := "sha256:" + strings.TrimPrefix(strings.ToLower(d.Digest), "sha256:"); {
	case d.Digest == "":
		return nil, p.Config.Errorf(d.Line, "the dependency %s is not pinned; add digest: %q", published, got.Digest)
	case pinned != got.Digest && pinned != got.ManifestDigest:
		return nil, p.Config.Errorf(d.Line, "the dependency %s is not the one pinned by the digest %s; "+
			"if you trust what the server has now, write digest: %q",
			published, d.Digest, got.Digest)
	}
	pkg, err := archive.Read(got.Data)
	if err != nil {
		return nil, p.Config.Errorf(d.Line, "the dependency %s: %v", published, err)
	}
	if pkg.Name != d.Name {
		return nil, p.Config.Errorf(d.Line, "the package at %s contains the chart %s; name that chart, or another repository",
			published, pkg.Name)
	}
	return got.Data, nil
}
