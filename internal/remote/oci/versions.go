package oci

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// Versions lists the tags that are chart versions, as versions. A repository that does not exist yet has none.
func (r *Repository) Versions(ctx context.Context) ([]string, error) {
	var tags []string
	err := r.do(ctx, func(options []remote.Option) (err error) {
		tags, err = remote.List(r.name, options...)
		return err
	})
	if err != nil && !r.isMissing(ctx, err) {
		return nil, err
	}
	var versions []string
	for _, tag := range tags {
		version := strings.ReplaceAll(tag, "_", "+")
		if _, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v")); err == nil {
			versions = append(versions, version)
		}
	}
	return versions, nil
}

// isMissing tells a repository that does not exist from a registry that will not list it.
// Some registries refuse every read until the first push. CheckPush finds out if a login may never read.
func (r *Repository) isMissing(ctx context.Context, listing error) bool {
	if answer, ok := errors.AsType[*transport.Error](listing); ok && answer.StatusCode == http.StatusNotFound {
		return slices.ContainsFunc(answer.Errors, func(e transport.Diagnostic) bool {
			return e.Code == transport.NameUnknownErrorCode || e.Code == "NOT_FOUND" // The second is Harbor's.
		})
	}
	if !denied(listing) {
		return false
	}
	if r.forbiddenMeansMissing && status(listing) == http.StatusForbidden {
		return true
	}
	_, err := r.Lookup(ctx, "0.0.0")
	return denied(err)
}
