package oci

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/remote/web"
)

// MayLack reports whether an error from Lookup means that the version may be absent.
// Some registries refuse to read a repository until the first push creates it, which is why Push looks again.
func (r *Repository) MayLack(ctx context.Context, err error) bool {
	return errors.Is(err, ErrNotFound) || denied(err) && r.startUpload(ctx) == nil
}

// CheckPush returns the error that Push would meet for want of a right or of the repository. It sets no tag.
func (r *Repository) CheckPush(ctx context.Context, pkg *archive.Package) error {
	err := r.do(ctx, func([]remote.Option) error { return r.startUpload(ctx) })
	remedy := fmt.Sprintf("create it first; on ECR, run `aws ecr create-repository --repository-name %s`", r.name.RepositoryStr())
	switch {
	case status(err) == http.StatusNotFound:
		return fmt.Errorf("the registry has no repository %s, and a push does not make one: %s: %w", r.name.RepositoryStr(), remedy, err)
	case errors.Is(err, io.EOF):
		return fmt.Errorf("%w; some registries hang up like this on a push to a repository that does not exist: if so, %s", err, remedy)
	case err != nil:
		return err
	}
	if r.forbiddenMeansMissing {
		return r.checkRead(ctx, pkg)
	}
	if _, err = r.Lookup(ctx, pkg.Version); denied(err) {
		err = r.lookupAfterUpload(ctx, pkg)
	}
	if status(err) == http.StatusForbidden {
		return fmt.Errorf("%w; this login may push, so if the registry answers 403 for a tag that it lacks, pass --forbidden-means-missing", err)
	}
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// checkRead stores a blob and asks for it. To a login that may not read, every version looks free, and would be overwritten.
func (r *Repository) checkRead(ctx context.Context, pkg *archive.Package) error {
	_, blobs, err := assemble(pkg)
	if err != nil {
		return err
	}
	digest, err := blobs[0].Digest()
	if err != nil {
		return err
	}
	return r.do(ctx, func(options []remote.Option) error {
		if err := remote.WriteLayer(r.name, blobs[0], options...); err != nil {
			return err
		}
		_, err := r.blob(digest.String(), options)
		if status(err) == http.StatusNotFound {
			return errors.New("this login cannot read what it stores, so with --forbidden-means-missing it could " +
				"overwrite a published version: give it the right to pull")
		}
		return err
	})
}

// lookupAfterUpload stores a blob, which no consumer sees, so that a registry which hides an empty repository shows it.
func (r *Repository) lookupAfterUpload(ctx context.Context, pkg *archive.Package) error {
	_, blobs, err := assemble(pkg)
	if err != nil {
		return err
	}
	return r.do(ctx, func(options []remote.Option) error {
		if err := remote.WriteLayer(r.name, blobs[0], options...); err != nil {
			return err
		}
		_, err := r.lookup(pkg.Version, options)
		return err
	})
}

// startUpload starts an upload and cancels it. A token proves nothing, as registries grant fewer rights than were asked for.
// The library's CheckPushPermission does the same, but cannot be interrupted and does not wait for the cancelling.
func (r *Repository) startUpload(ctx context.Context) error {
	authorized, err := transport.NewWithContext(ctx, r.name.Registry, r.login.Authenticator, transport.NewUserAgent(r.transport, web.UserAgent),
		[]string{r.name.Scope(transport.PushScope)})
	if err != nil {
		return err
	}
	send := func(method string, address *url.URL) (*http.Response, error) {
		request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
		if err != nil {
			return nil, err
		}
		return (&http.Client{Transport: authorized}).Do(request)
	}
	uploads := &url.URL{Scheme: r.name.Scheme(), Host: r.name.RegistryStr(), Path: "/v2/" + r.name.RepositoryStr() + "/blobs/uploads/"}
	started, err := send(http.MethodPost, uploads)
	if err != nil {
		return err
	}
	defer started.Body.Close()
	if err := transport.CheckError(started, http.StatusAccepted, http.StatusCreated); err != nil {
		return err
	}
	// Not every registry can cancel an upload. It then expires.
	if upload, err := started.Location(); err == nil && upload.Host == uploads.Host {
		if cancelled, err := send(http.MethodDelete, upload); err == nil {
			_ = cancelled.Body.Close()
		}
	}
	return nil
}
