// Package fetch downloads a chart package from an OCI registry or a Helm repository.
package fetch

import (
	"context"
	"fmt"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/remote/oci"
	"github.com/chartpack/chartpack/internal/remote/web"
)

// Options says how to reach the server. Username and Password win over Helm's and Docker's logins.
type Options = oci.Options

// Chart names one version of a published chart.
type Chart struct {
	// Repository is oci://HOST/PATH, without the chart's name, or a Helm repository's URL.
	Repository string
	Name       string
	// Version is exact. In a registry it may also be any tag, or a "sha256:" manifest digest.
	Version string
}

// Package is a downloaded chart package.
type Package struct {
	Data []byte
	// Digest is "sha256:" and the hash of Data.
	Digest string
	// ManifestDigest is the OCI manifest's digest. It is empty for a Helm repository.
	ManifestDigest string
}

// IsRemote reports whether text is an address rather than a path.
func IsRemote(text string) bool {
	return strings.HasPrefix(text, oci.Scheme) || strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
}

// Parse reads URL/NAME@VERSION and, for a registry, also oci://HOST/PATH/NAME:TAG
// and oci://HOST/PATH/NAME[:TAG]@sha256:HASH. Version is empty if the reference has none.
func Parse(reference string) (Chart, error) {
	slash := strings.LastIndex(reference, "/")
	if IsRemote(reference) && slash > strings.Index(reference, "//")+1 {
		name, version, _ := strings.Cut(reference[slash+1:], "@")
		name, tag, _ := strings.Cut(name, ":")
		if version == "" {
			version = tag
		}
		if name != "" {
			return Chart{Repository: reference[:slash], Name: name, Version: version}, nil
		}
	}
	return Chart{}, fmt.Errorf("%s does not name a chart: write oci://HOST/PATH/NAME@VERSION or https://HOST/PATH/NAME@VERSION",
		textfmt.Redact(reference))
}

// String gives the chart as Parse reads it, without credentials.
func (c Chart) String() string {
	repository := strings.TrimRight(textfmt.WithoutCredentials(c.Repository), "/")
	return textfmt.Redact(strings.TrimSuffix(repository+"/"+c.Name+"@"+c.Version, "@"))
}

// Get downloads a package, and checks it against the digest that its server lists. Its errors show no credentials.
func Get(ctx context.Context, chart Chart, opts Options) (*Package, error) {
	pkg, err := get(ctx, chart, opts)
	return pkg, textfmt.RedactError(err)
}

func get(ctx context.Context, chart Chart, opts Options) (*Package, error) {
	switch {
	case !IsRemote(chart.Repository):
		return nil, fmt.Errorf("the repository %q must start with oci://, https:// or http://", web.RedactAddress(chart.Repository))
	case chart.Version == "":
		return nil, fmt.Errorf("%s has no version: write %[1]s@VERSION", chart)
	case strings.ContainsAny(chart.Version, "^~*<>=|, /?#"):
		return nil, fmt.Errorf("%s: give one exact version, not a range", chart)
	case strings.HasPrefix(chart.Repository, oci.Scheme):
		return fromRegistry(ctx, chart, opts)
	}
	pkg, err := fromRepository(ctx, chart, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", chart, err)
	}
	return pkg, nil
}

func fromRegistry(ctx context.Context, chart Chart, opts Options) (*Package, error) {
	repository, err := oci.Open(ctx, strings.TrimRight(chart.Repository, "/")+"/"+chart.Name, opts)
	if err != nil {
		return nil, err
	}
	stored, err := repository.Lookup(ctx, chart.Version)
	if err != nil {
		return nil, err
	}
	data, err := repository.Download(ctx, stored)
	if err != nil {
		return nil, err
	}
	return &Package{Data: data, Digest: stored.PackageDigest, ManifestDigest: stored.ManifestDigest}, nil
}
