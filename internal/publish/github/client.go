// Package github publishes packages as the assets of GitHub releases.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v93/github"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/publish"
	"github.com/chartpack/chartpack/internal/remote/retry"
	"github.com/chartpack/chartpack/internal/remote/web"
)

const (
	pageSize = 100
	// throttledPauses times retry.FirstPause is the minute that GitHub asks for when it names no time.
	throttledPauses = 120
)

// client calls the releases API of one repository.
type client struct {
	api         *gh.RepositoriesService
	downloads   *http.Client
	owner, name string
}

func newClient(opts publish.GitHubOptions, caFile string) (*client, error) {
	owner, name, _ := strings.Cut(opts.Repository, "/")
	if owner == "" || name == "" || strings.ContainsAny(name, "/?#% ") || strings.ContainsAny(owner, ":?#%@ ") {
		return nil, fmt.Errorf("--github-repo %q must be OWNER/NAME", web.RedactAddress(opts.Repository))
	}
	base := cmp.Or(opts.APIURL, publish.PublicAPI)
	uploads, err := url.Parse(base)
	if err != nil || uploads.Host == "" {
		return nil, fmt.Errorf("GITHUB_API_URL %q must be a URL such as %s", web.RedactAddress(base), publish.PublicAPI)
	}
	// The token and the packages go only to these two hosts. An Enterprise Server uses one for both.
	if domain, split := strings.CutPrefix(uploads.Host, "api."); split && strings.Trim(uploads.Path, "/") == "" {
		uploads.Host = "uploads." + domain
	}
	transport, err := web.NewTransport(caFile)
	if err != nil {
		return nil, err
	}
	api, err := gh.NewClient(gh.WithTransport(transport), gh.WithAuthToken(opts.Token), gh.WithURLs(&base, new(uploads.String())),
		gh.WithUserAgent(web.UserAgent), gh.WithDisableRateLimitCheck())
	if err != nil {
		return nil, err
	}
	return &client{api: api.Repositories, downloads: &http.Client{Transport: transport}, owner: owner, name: name}, nil
}

// do runs step with retries, and explains its failure.
func (c *client) do(ctx context.Context, step func() error) error {
	return retry.Do(ctx, func() error { return c.explain(step()) })
}

func (c *client) explain(err error) error {
	if wait, limited := throttled(err); limited {
		return retry.Transient(errors.New("GitHub's rate limit is reached"), cmp.Or(wait, throttledPauses*retry.FirstPause))
	}
	switch {
	case retry.IsTransient(err):
		return err
	case slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, status(err)):
		return fmt.Errorf("GitHub refused access to %s/%s with GITHUB_TOKEN: the repository must exist and the token must have write access "+
			"(in GitHub Actions, `permissions: contents: write`): %w", c.owner, c.name, err)
	case invalid(err, "already_exists"):
		return retry.Transient(err, 0) // A rival was quicker, so look again.
	case invalid(err, "target_commitish"):
		return fmt.Errorf("GitHub lacks the commit to tag, so push it first: %w", err)
	}
	return err
}

// throttled recognises each way of reporting a rate limit, and gives the pause that GitHub names, if any.
func throttled(err error) (wait time.Duration, limited bool) {
	if busy, ok := errors.AsType[web.BusyError](err); ok {
		return busy.Wait, busy.StatusCode == http.StatusTooManyRequests
	}
	if primary, ok := errors.AsType[*gh.RateLimitError](err); ok {
		return web.RequestedWait(primary.Response), true
	}
	if secondary, ok := errors.AsType[*gh.AbuseRateLimitError](err); ok {
		return web.RequestedWait(secondary.Response), true
	}
	if failure, ok := errors.AsType[*gh.ErrorResponse](err); ok && status(err) == http.StatusForbidden {
		wait = web.RequestedWait(failure.Response)
		return wait, wait != 0 || strings.Contains(failure.Message, "rate limit")
	}
	return 0, false
}

// status is that of GitHub's refusal, or 0.
func status(err error) int {
	if failure, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		return failure.Response.StatusCode
	}
	return 0
}

func notFound(err error) bool { return status(err) == http.StatusNotFound }

// invalid reports a validation failure with the given code or field.
func invalid(err error, codeOrField string) bool {
	failure, ok := errors.AsType[*gh.ErrorResponse](err)
	return ok && slices.ContainsFunc(failure.Errors, func(e gh.Error) bool { return e.Code == codeOrField || e.Field == codeOrField })
}

// find returns the tag's published release, else its oldest draft, else nil.
func (c *client) find(ctx context.Context, tag string) (*gh.RepositoryRelease, error) {
	found, _, err := c.api.GetReleaseByTag(ctx, c.owner, c.name, url.PathEscape(tag))
	if !notFound(err) {
		return found, err
	}
	// Only the list shows drafts.
	for release, err := range c.api.ListReleasesIter(ctx, c.owner, c.name, &gh.ListOptions{PerPage: pageSize}) {
		switch {
		case err != nil:
			return nil, err
		case release.TagName != tag:
		case !release.Draft:
			return release, nil
		case found == nil || release.ID < found.ID:
			found = release
		}
	}
	return found, nil
}

type assets []*gh.ReleaseAsset

func (c *client) assets(ctx context.Context, release *gh.RepositoryRelease) (assets, error) {
	var all assets
	for asset, err := range c.api.ListReleaseAssetsIter(ctx, c.owner, c.name, release.ID, &gh.ListOptions{PerPage: pageSize}) {
		if err != nil {
			return nil, err
		}
		all = append(all, asset)
	}
	return all, nil
}

// named finds the asset that was uploaded as name. GitHub may turn a special character into a dot.
func (all assets) named(name string) *gh.ReleaseAsset {
	for _, asset := range all {
		if asset.GetName() == name || asset.GetName() == strings.ReplaceAll(name, "+", ".") {
			return asset
		}
	}
	return nil
}

// whole reports that an asset exists and its upload finished.
func whole(asset *gh.ReleaseAsset) bool { return asset.GetState() == "uploaded" && asset.GetSize() > 0 }

func (c *client) download(ctx context.Context, asset *gh.ReleaseAsset) ([]byte, error) {
	body, _, err := c.api.DownloadReleaseAsset(ctx, c.owner, c.name, asset.GetID(), c.downloads)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return web.ReadAll(body, archive.MaxSize)
}

// digest downloads only the older assets, for which GitHub gives none.
func (c *client) digest(ctx context.Context, asset *gh.ReleaseAsset) (string, error) {
	if digest := asset.GetDigest(); strings.HasPrefix(digest, "sha256:") {
		return digest, nil
	}
	data, err := c.download(ctx, asset)
	return archive.Digest(data), err
}
