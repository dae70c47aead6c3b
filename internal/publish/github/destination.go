package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/publish"
	"github.com/chartpack/chartpack/internal/publish/pages"
	"github.com/chartpack/chartpack/internal/remote/githubapi"
	"github.com/chartpack/chartpack/internal/remote/retry"
)

// Name is what users call this destination.
const Name = "github"

// destination attaches packages to releases, and then lists them in a site's index.
type destination struct {
	client *client
	site   *pages.Site
	// batches has the releases of all the run's packages.
	batches []*batch
	warn    func(string)
	// alsoOnBranch reports that the run stores the packages on the branch too, so the index does not wait for a release.
	alsoOnBranch bool
}

type placements map[*archive.Package]publish.Placement

// WorkflowAccess lets a workflow make releases and push the index.
func WorkflowAccess(string) publish.WorkflowAccess {
	return publish.WorkflowAccess{Write: []string{"contents"}}
}

// Open prepares to publish to the releases of run.GitHub.Repository or, if that is empty, of the site's remote.
func Open(ctx context.Context, run *publish.Run, _ string) (publish.Destination, error) {
	site, err := pages.SiteOf(ctx, run)
	if err != nil {
		return nil, err
	}
	opts := run.GitHub
	if opts.Token == "" {
		return nil, errors.New("GITHUB_TOKEN is not set: give it a token that may write to the repository, such as the output of `gh auth token`")
	}
	if opts.Repository == "" {
		var onGitHub bool
		if opts.Repository, onGitHub = site.GitHubRepository(opts); !onGitHub {
			return nil, fmt.Errorf("the git remote is not on %s: pass --github-repo OWNER/NAME, or set GITHUB_API_URL", opts.Server())
		}
	}
	api, err := githubapi.New(opts.APIURL, opts.Repository, opts.Token, run.CAFile)
	if err != nil {
		return nil, err
	}
	batches, err := batchesOf(run, site.URL())
	if err != nil {
		return nil, err
	}
	return &destination{
		client: &client{api}, site: site, batches: batches, warn: run.Warn, alsoOnBranch: slices.Contains(run.Destinations, pages.Name),
	}, nil
}

// Check implements publish.Destination.
func (d *destination) Check(ctx context.Context, packages []*archive.Package) ([]publish.Placement, error) {
	found := placements{}
	for _, b := range d.batches {
		err := d.client.Do(ctx, func() error {
			release, _, err := d.inspect(ctx, b, found)
			if first := found[b.packages[0]]; err == nil && release == nil && !b.own && !first.Complete {
				first.Note = fmt.Sprintf("%s has no GitHub release yet, so chartpack makes and publishes it; if releases are immutable, "+
					"no other job can then add files to it: in that case pass --own-release, or set publish.ownRelease", b.Tag)
				found[b.packages[0]] = first
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return d.site.WithPullRequests(packages, found.inOrder(packages)), nil
}

// CheckAccess implements publish.Destination.
func (d *destination) CheckAccess(ctx context.Context, packages []*archive.Package) error {
	if err := d.client.Do(ctx, func() error { return d.client.checkAccess(ctx, d.batches[0].Tag) }); err != nil {
		return err
	}
	return d.site.CheckAccess(ctx, packages)
}

// Publish implements publish.Destination. The index comes last, and names only what can be downloaded.
func (d *destination) Publish(ctx context.Context, packages []*archive.Package) ([]publish.Placement, error) {
	found := placements{}
	for _, b := range d.batches {
		if err := d.client.Do(ctx, func() error { return d.complete(ctx, b, found) }); err != nil {
			return nil, err
		}
	}
	if err := d.holdBack(ctx, packages, found); err != nil {
		return nil, err
	}
	public := slices.DeleteFunc(slices.Clone(packages), func(pkg *archive.Package) bool { return found[pkg].Draft })
	urls := map[*archive.Package]string{}
	for _, pkg := range public {
		urls[pkg] = found[pkg].URL
	}
	if err := d.site.List(ctx, public, urls); err != nil {
		return nil, err
	}
	return d.site.WithPullRequests(packages, found.inOrder(packages)), nil
}

// holdBack keeps a chart out of the index while one of its CRD charts is on a draft, as nobody could install it.
func (d *destination) holdBack(ctx context.Context, packages []*archive.Package, found placements) error {
	for _, pkg := range packages {
		at := slices.IndexFunc(packages, func(other *archive.Package) bool { return pkg.Needs(other) && found[other].Warning != "" })
		if at < 0 || found[pkg].Draft {
			continue
		}
		listed, err := d.site.Listed(ctx, pkg)
		if err != nil {
			return err
		}
		if placement := found[pkg]; listed == "" {
			placement.Draft = true
			placement.Warning = fmt.Sprintf("%s stays out of the index until that names its CRD chart, %s", pkg, packages[at])
			found[pkg] = placement
		}
	}
	return nil
}

func (p placements) inOrder(packages []*archive.Package) []publish.Placement {
	ordered := make([]publish.Placement, len(packages))
	for i, pkg := range packages {
		ordered[i] = p[pkg]
	}
	return ordered
}

// inspect records in found where each package stands. The release is nil if there is none.
func (d *destination) inspect(ctx context.Context, b *batch, found placements) (*gh.RepositoryRelease, assets, error) {
	release, err := d.client.find(ctx, b.Tag)
	if err != nil {
		return nil, nil, err
	}
	present, err := d.inspectRelease(ctx, b, release, found)
	return release, present, err
}

func (d *destination) inspectRelease(ctx context.Context, b *batch, release *gh.RepositoryRelease, found placements) (present assets, err error) {
	if release != nil {
		if present, err = d.client.assets(ctx, release); err != nil {
			return nil, raced(err)
		}
	}
	for _, pkg := range b.packages {
		if found[pkg], err = d.locate(ctx, b.Tag, release, present, pkg); err != nil {
			return nil, err
		}
	}
	return present, nil
}

func (d *destination) locate(ctx context.Context, tag string, release *gh.RepositoryRelease, present assets, pkg *archive.Package) (publish.Placement, error) {
	placement := publish.Placement{Repository: d.site.URL(), Draft: release.GetDraft() && !ownDraft(release)}
	listed, err := d.site.Listed(ctx, pkg)
	if err != nil {
		return placement, err
	}
	asset := present.named(pkg.FileName())
	if other := releaseTag(listed); other != "" && other != tag && (!whole(asset) || placement.Draft) {
		return publish.Placement{Repository: d.site.URL(), URL: listed, Complete: true}, nil
	}
	if placement.Draft && listed == "" && !d.alsoOnBranch {
		placement.Warning = fmt.Sprintf("the release for %s is a draft that chartpack did not make, so the index cannot name it yet: "+
			"publish that release, then run again", pkg)
	}
	if !whole(asset) {
		if release.GetImmutable() && !release.Draft {
			return placement, fmt.Errorf("the release %s is immutable and lacks %s: publish the chart while the release is a draft, "+
				"or name a new one with --tag or --own-release",
				tag, pkg.FileName())
		}
		return placement, nil
	}
	digest, err := d.client.digest(ctx, asset)
	if err != nil {
		return placement, err
	}
	if digest != pkg.Digest && release.Draft {
		return placement, fmt.Errorf("the draft release %s has a different %s: delete that asset, or tag a new version", tag, pkg.FileName())
	}
	if digest != pkg.Digest {
		return placement, publish.Conflict(pkg, "the GitHub release "+tag, digest)
	}
	if !release.Draft { // A draft's URLs change when it is published.
		placement.URL, placement.Complete = asset.GetBrowserDownloadURL(), listed != ""
	}
	placement.Unsigned = !whole(present.named(pkg.ProvenanceName()))
	return placement, nil
}

// releaseTag returns the tag in an asset's download URL, or "" for any other URL.
func releaseTag(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	_, tag, _ := strings.Cut(path.Dir(parsed.Path), "/releases/download/")
	return tag
}

// complete takes a release from whatever state it is in to containing the batch.
func (d *destination) complete(ctx context.Context, b *batch, found placements) error {
	release, present, err := d.inspect(ctx, b, found)
	if err != nil || !slices.ContainsFunc(b.packages, func(pkg *archive.Package) bool { return !found[pkg].Complete }) {
		return err
	}
	if release == nil {
		if release, err = d.client.draft(ctx, b, d.warn); err != nil {
			return err
		}
		if present, err = d.inspectRelease(ctx, b, release, found); err != nil {
			return err
		}
	}
	for _, pkg := range b.packages {
		if found[pkg].Complete {
			continue
		}
		if err := d.client.attach(ctx, release, present, pkg); err != nil {
			return err
		}
	}
	if ownDraft(release) {
		if err := d.client.publishDraft(ctx, b, release); err != nil {
			return err
		}
	}
	return d.confirm(ctx, b, found)
}

// confirm reads the release back, so that the index gets the final URLs of checked bytes.
func (d *destination) confirm(ctx context.Context, b *batch, found placements) error {
	if _, _, err := d.inspect(ctx, b, found); err != nil {
		return err
	}
	for _, pkg := range b.packages {
		if found[pkg].URL == "" && !found[pkg].Draft {
			return retry.Transient(fmt.Errorf("the release %s does not show %s yet", b.Tag, pkg.FileName()), 0)
		}
	}
	return nil
}
