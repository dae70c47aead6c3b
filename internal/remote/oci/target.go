package oci

import (
	"context"
	"errors"
	"strings"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/publish"
)

// Target publishes each chart to Address/NAME, as `helm push` does.
type Target struct {
	// Address is oci://HOST/PATH.
	Address string
	Options Options
}

// Check implements publish.Target.
func (t Target) Check(ctx context.Context, packages []*archive.Package) ([]publish.Placement, error) {
	return t.each(ctx, packages, false)
}

// Publish implements publish.Target.
func (t Target) Publish(ctx context.Context, packages []*archive.Package) ([]publish.Placement, error) {
	return t.each(ctx, packages, true)
}

func (t Target) each(ctx context.Context, packages []*archive.Package, write bool) ([]publish.Placement, error) {
	var placements []publish.Placement
	for _, pkg := range packages {
		placement, err := t.place(ctx, pkg, write)
		if err != nil {
			return nil, err
		}
		placements = append(placements, placement)
	}
	return placements, nil
}

func (t Target) place(ctx context.Context, pkg *archive.Package, write bool) (publish.Placement, error) {
	base := strings.TrimRight(t.Address, "/")
	repository, err := Open(ctx, base+"/"+pkg.Name, t.Options)
	if err != nil {
		return publish.Placement{}, err
	}
	placement := publish.Placement{Repository: base, URL: repository.address + ":" + Tag(pkg.Version)}
	stored, err := repository.Lookup(ctx, pkg.Version)
	// Some registries deny that a repository can be read until the first push creates it, so push looks again.
	if errors.Is(err, errNotFound) || denied(err) && repository.mayPush() {
		if !write {
			return placement, nil
		}
		stored, err = repository.push(ctx, pkg)
	}
	if err != nil {
		return placement, err
	}
	if stored.PackageDigest != pkg.Digest {
		return placement, publish.Conflict(pkg, base, stored.PackageDigest)
	}
	placement.Complete, placement.Unsigned, placement.ManifestDigest = true, !stored.Signed, stored.ManifestDigest
	return placement, nil
}
