// Package registry publishes each chart to oci://HOST/PATH/NAME, as `helm push` does.
package registry

import (
	"context"
	"errors"
	"strings"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/publish"
	"github.com/chartpack/chartpack/internal/remote/oci"
)

// gitHubRegistry takes a workflow's own token.
const gitHubRegistry = "ghcr.io"

type destination struct {
	// address is oci://HOST/PATH.
	address string
	options oci.Options
}

func hostOf(address string) string {
	host, _, _ := strings.Cut(strings.TrimPrefix(address, oci.Scheme), "/")
	return host
}

// Validate checks all of a run's addresses.
func Validate(run *publish.Run, addresses []string) error {
	for _, address := range addresses {
		if err := oci.CheckAddress(address); err != nil {
			return err
		}
		if run.Registry.Username != "" && hostOf(address) != hostOf(addresses[0]) {
			return errors.New("--username would send one password to several registries: use `helm registry login` for each instead")
		}
	}
	return nil
}

// WorkflowAccess logs a workflow in to the address's host.
func WorkflowAccess(address string) publish.WorkflowAccess {
	host := hostOf(address)
	if host == gitHubRegistry {
		return publish.WorkflowAccess{Write: []string{"packages"}, Logins: []publish.Login{{Registry: host, Username: "github.actor", Password: "github.token"}}}
	}
	return publish.WorkflowAccess{Logins: []publish.Login{{Registry: host, Username: "secrets.REGISTRY_USERNAME", Password: "secrets.REGISTRY_PASSWORD"}}}
}

// Open prepares to publish to an address. It sends nothing.
func Open(_ context.Context, run *publish.Run, address string) (publish.Destination, error) {
	return destination{address, oci.Options{
		Username: run.Registry.Username, Password: run.Registry.Password, PlainHTTP: run.Registry.PlainHTTP, CAFile: run.CAFile,
	}}, nil
}

// Check implements publish.Destination.
func (d destination) Check(ctx context.Context, packages []*archive.Package) ([]publish.Placement, error) {
	return d.each(ctx, packages, false)
}

// Publish implements publish.Destination.
func (d destination) Publish(ctx context.Context, packages []*archive.Package) ([]publish.Placement, error) {
	return d.each(ctx, packages, true)
}

func (d destination) each(ctx context.Context, packages []*archive.Package, write bool) ([]publish.Placement, error) {
	var placements []publish.Placement
	for _, pkg := range packages {
		placement, err := d.place(ctx, pkg, write)
		if err != nil {
			return nil, err
		}
		placements = append(placements, placement)
	}
	return placements, nil
}

func (d destination) place(ctx context.Context, pkg *archive.Package, write bool) (publish.Placement, error) {
	address := d.address + "/" + pkg.Name
	repository, err := oci.Open(ctx, address, d.options)
	if err != nil {
		return publish.Placement{}, err
	}
	placement := publish.Placement{Repository: d.address, URL: address + ":" + oci.Tag(pkg.Version)}
	if d.options.PlainHTTP {
		placement.InstallFlags = []string{"--plain-http"}
	}
	stored, err := repository.Lookup(ctx, pkg.Version)
	if repository.MayLack(err) {
		if !write {
			return placement, nil
		}
		stored, err = repository.Push(ctx, pkg)
	}
	if err != nil {
		return placement, err
	}
	if stored.PackageDigest != pkg.Digest {
		return placement, publish.Conflict(pkg, d.address, stored.PackageDigest)
	}
	placement.Complete, placement.Unsigned, placement.ManifestDigest = true, !stored.Signed, stored.ManifestDigest
	return placement, nil
}
