// Package publish defines what a place to publish charts must do.
package publish

import (
	"context"
	"fmt"

	"github.com/chartpack/chartpack/internal/helm/archive"
)

// Target is a place that holds chart versions. Both methods give one Placement
// for each package, in order, and refuse a version that is there with other bytes.
type Target interface {
	// Check says where the packages are or would be. It writes nothing.
	Check(ctx context.Context, packages []*archive.Package) ([]Placement, error)
	// Publish adds whatever is missing, so it also completes a run that was cut short.
	Publish(ctx context.Context, packages []*archive.Package) ([]Placement, error)
}

// Placement is where a target keeps a package.
type Placement struct {
	// Complete reports that nothing is left to write.
	Complete bool
	// Draft reports that the package is on a release that its owner has yet to publish.
	Draft bool
	// Unsigned reports that the package is known to lack a signature there.
	Unsigned bool
	// URL is the package's address, and Repository what consumers give to Helm. Either may be unknown.
	URL, Repository string
	// ManifestDigest is the digest of the OCI manifest.
	ManifestDigest string
}

// Conflict is the error for a version that is published with other bytes.
func Conflict(pkg *archive.Package, where, digest string) error {
	if digest != "" {
		where += " as " + digest
	}
	return fmt.Errorf("%s is already in %s, which differs from this package (%s): a published version never changes, so tag a new one",
		pkg, where, pkg.Digest)
}
