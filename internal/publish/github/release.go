package github

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/remote/retry"
)

// ownMark, in a draft's text, tells a later run that it may publish the draft.
const ownMark = "<!-- drafted by chartpack -->"

func ownDraft(release *gh.RepositoryRelease) bool {
	return release.Draft && strings.Contains(release.GetBody(), ownMark)
}

// draft starts a release as a draft, because a published one may be immutable.
func (c *client) draft(ctx context.Context, b *batch, repository string) (*gh.RepositoryRelease, error) {
	request := gh.CreateReleaseRequest{
		TagName: b.Tag, Name: &b.Tag, Body: new(notes(b.packages, repository)), Draft: new(true),
		Prerelease: new(strings.Contains(strings.Split(b.packages[0].Version, "+")[0], "-")),
	}
	if b.Commit != "" {
		request.TargetCommitish = &b.Commit
	}
	created, _, err := c.api.CreateRelease(ctx, c.owner, c.name, request)
	if err != nil {
		return nil, err
	}
	// A tag can have many drafts. Rivals all settle on the oldest.
	first, err := c.find(ctx, b.Tag)
	if err != nil || first == nil || first.ID == created.ID {
		return created, err
	}
	return first, c.discard(ctx, created)
}

func (c *client) discard(ctx context.Context, draft *gh.RepositoryRelease) error {
	if _, err := c.api.DeleteRelease(ctx, c.owner, c.name, draft.ID); !notFound(err) {
		return err
	}
	return nil
}

func (c *client) publishDraft(ctx context.Context, b *batch, draft *gh.RepositoryRelease) error {
	// Neither a chart's own release nor a fix to an old version may take "latest" from the newest application.
	latest := "legacy"
	if b.invented || draft.Prerelease {
		latest = "false"
	}
	_, _, err := c.api.UpdateRelease(ctx, c.owner, c.name, draft.ID, gh.UpdateReleaseRequest{TagName: &b.Tag, Draft: new(false), MakeLatest: &latest})
	if invalid(err, "already_exists") {
		// Someone else released the tag meanwhile. The next try attaches to theirs.
		if err := c.discard(ctx, draft); err != nil {
			return err
		}
	}
	return raced(err)
}

// attach uploads what a release lacks of a package. The signature goes first, so that a package is never there without it.
func (c *client) attach(ctx context.Context, release *gh.RepositoryRelease, present assets, pkg *archive.Package) error {
	file, signature := present.named(pkg.FileName()), present.named(pkg.ProvenanceName())
	if whole(file) && (whole(signature) || pkg.Provenance == nil || release.GetImmutable()) {
		return nil
	}
	fits := false
	if whole(signature) {
		text, err := c.download(ctx, signature)
		if err != nil {
			return raced(err)
		}
		fits = bytes.Contains(text, []byte(pkg.Digest))
	}
	if !whole(file) && (file != nil || signature != nil && !fits) {
		if err := c.checkStillMissing(ctx, release, pkg); err != nil {
			return err
		}
	}
	if !fits {
		if err := c.replace(ctx, release, signature, pkg.ProvenanceName(), "application/pgp-signature", pkg.Provenance); err != nil {
			return err
		}
	}
	if whole(file) {
		return nil
	}
	return c.replace(ctx, release, file, pkg.FileName(), "application/gzip", pkg.Data)
}

// checkStillMissing comes just before a deletion: what looked like a leftover may be a rival's upload, finished and listed since.
func (c *client) checkStillMissing(ctx context.Context, release *gh.RepositoryRelease, pkg *archive.Package) error {
	present, err := c.assets(ctx, release)
	if err == nil && whole(present.named(pkg.FileName())) {
		return retry.Transient(fmt.Errorf("another run has just uploaded %s", pkg.FileName()), 0)
	}
	return raced(err)
}

// replace deletes what an earlier try left, if anything, and uploads data, if any.
func (c *client) replace(ctx context.Context, release *gh.RepositoryRelease, leftover *gh.ReleaseAsset, name, mediaType string, data []byte) error {
	if leftover != nil {
		if _, err := c.api.DeleteReleaseAsset(ctx, c.owner, c.name, leftover.GetID()); err != nil && !notFound(err) {
			return err
		}
	}
	if data == nil {
		return nil
	}
	options := &gh.UploadOptions{Name: name, MediaType: mediaType}
	if _, _, err := c.api.UploadReleaseAssetFromRelease(ctx, release, options, bytes.NewReader(data), int64(len(data))); err != nil {
		return raced(fmt.Errorf("uploading %s: %w", name, err))
	}
	return nil
}

// raced retries a write whose draft or asset a rival has just deleted. GitHub gives the same answer to a token that may only read.
func raced(err error) error {
	if notFound(err) {
		return retry.Transient(fmt.Errorf("the release is gone, or GITHUB_TOKEN may not write to it: %w", err), 0)
	}
	return err
}
