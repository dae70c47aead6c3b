// Package publish defines what a destination, a place to publish charts to, must do.
package publish

import (
	"context"
	"fmt"

	"github.com/chartpack/chartpack/internal/helm/archive"
)

// Destination is a place that stores chart versions. Check and Publish give one Placement
// for each package, in order, and return Conflict for a version that is there with other bytes.
type Destination interface {
	// Check says where the packages are or would be. It writes nothing.
	Check(ctx context.Context, packages []*archive.Package) ([]Placement, error)
	// Versions lists the versions of a chart that are there, and Download returns the package of one.
	Versions(ctx context.Context, name string) ([]string, error)
	Download(ctx context.Context, name, version string) ([]byte, error)
	// CheckAccess tests the right to add the packages. It changes nothing that a consumer can see.
	CheckAccess(ctx context.Context, packages []*archive.Package) error
	// Publish adds whatever is missing, so it also completes a run that was cut short.
	Publish(ctx context.Context, packages []*archive.Package) ([]Placement, error)
}

// Placement is where a destination keeps a package.
type Placement struct {
	// Complete reports that nothing is left to write.
	Complete bool
	// Draft reports that the package is on a release that its owner has yet to publish.
	Draft bool
	// Unsigned reports that the package is known to lack a signature there.
	Unsigned bool
	// Cosigned reports that the manifest has the signature that the run asks cosign for.
	Cosigned bool
	// PullRequest is the address of the pull request that must be merged before the index lists the package.
	PullRequest string
	// URL is the package's address, and Repository what consumers give to Helm. Either may be unknown.
	URL, Repository string
	// ManifestDigest is the digest of the OCI manifest.
	ManifestDigest string
	// InstallFlags are more flags that `helm install` needs for this destination.
	InstallFlags []string
	// Warning says what the user still has to do, if anything.
	Warning string
	// Note says what the user may want to know before the package is published.
	Note string
}

// ConflictError says that a version is published with other bytes.
type ConflictError struct {
	Package *archive.Package
	// Where names the place for people. Digest is that of the package there, or empty if it is unknown.
	Where, Digest string
}

// Conflict returns a ConflictError.
func Conflict(pkg *archive.Package, where, digest string) error {
	return &ConflictError{Package: pkg, Where: where, Digest: digest}
}

func (e *ConflictError) Error() string {
	where := e.Where
	if e.Digest != "" {
		where += " as " + e.Digest
	}
	return fmt.Sprintf("%s is already in %s, which differs from this package (%s): a published version never changes, so tag a new one",
		e.Package, where, e.Package.Digest)
}
