package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/publish"
	"github.com/chartpack/chartpack/internal/publish/pages"
	"github.com/chartpack/chartpack/internal/remote/retry"
)

// Options says which releases get the packages.
type Options struct {
	// Repository is OWNER/NAME. Empty means that of the site's remote.
	Repository            string
	Token, APIURL, CAFile string
	// Refs gives each package's release.
	Refs map[*archive.Package]Ref
}

// Ref is a release's tag, and the commit to put it on if GitHub lacks it. An empty Tag means chart-NAME-VERSION.
type Ref struct{ Tag, Commit string }

// Target attaches packages to releases, and then lists them in a site's index.
type Target struct {
	client *client
	site   *pages.Site
	refs   map[*archive.Package]Ref
}

// batch is the packages of one release.
type batch struct {
	Ref
	// invented reports that the tag is of chartpack's making.
	invented bool
	packages []*archive.Package
}

type placements map[*archive.Package]publish.Placement

// New prepares the target. It sends nothing.
func New(site *pages.Site, opts Options) (*Target, error) {
	if opts.Token == "" {
		return nil, errors.New("GITHUB_TOKEN is not set: give it a token that may write to the repository, such as the output of `gh auth token`")
	}
	if remote := site.Remote(); opts.Repository == "" {
		server, err := url.Parse(Server(opts.APIURL))
		if err != nil || strings.TrimPrefix(remote.Host, "ssh.") != server.Hostname() {
			return nil, fmt.Errorf("the git remote is not on %s: pass --github-repo OWNER/NAME, or set GITHUB_API_URL", Server(opts.APIURL))
		}
		opts.Repository = remote.Path
	}
	client, err := newClient(opts)
	if err != nil {
		return nil, err
	}
	return &Target{client: client, site: site, refs: opts.Refs}, nil
}

// Check implements publish.Target.
func (t *Target) Check(ctx context.Context, packages []*archive.Package) ([]publish.Placement, error) {
	found := placements{}
	for _, b := range t.batches(packages) {
		err := t.client.do(ctx, func() error {
			_, _, err := t.inspect(ctx, b, found)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return found.inOrder(packages), nil
}

// Publish implements publish.Target. The index comes last, and names only what can be downloaded.
func (t *Target) Publish(ctx context.Context, packages []*archive.Package) ([]publish.Placement, error) {
	found := placements{}
	for _, b := range t.batches(packages) {
		if err := t.client.do(ctx, func() error { return t.complete(ctx, b, found) }); err != nil {
			return nil, err
		}
	}
	public := slices.DeleteFunc(slices.Clone(packages), func(pkg *archive.Package) bool { return found[pkg].Draft })
	urls := map[*archive.Package]string{}
	for _, pkg := range public {
		urls[pkg] = found[pkg].URL
	}
	if err := t.site.List(ctx, public, urls); err != nil {
		return nil, err
	}
	return found.inOrder(packages), nil
}

func (p placements) inOrder(packages []*archive.Package) []publish.Placement {
	ordered := make([]publish.Placement, len(packages))
	for i, pkg := range packages {
		ordered[i] = p[pkg]
	}
	return ordered
}

func (t *Target) batches(packages []*archive.Package) []*batch {
	var all []*batch
	for _, pkg := range packages {
		next := &batch{Ref: t.refs[pkg], invented: t.refs[pkg].Tag == ""}
		if next.invented {
			next.Tag = "chart-" + cmp.Or(pkg.Annotations[chartmeta.CRDChartOf], pkg.Name) + "-" + pkg.Version
		}
		if at := slices.IndexFunc(all, func(b *batch) bool { return b.Tag == next.Tag }); at >= 0 {
			next = all[at]
		} else {
			all = append(all, next)
		}
		next.packages = append(next.packages, pkg)
	}
	return all
}

// inspect records in found where each package stands. The release is nil if there is none.
func (t *Target) inspect(ctx context.Context, b *batch, found placements) (*gh.RepositoryRelease, assets, error) {
	release, err := t.client.find(ctx, b.Tag)
	if err != nil {
		return nil, nil, err
	}
	present, err := t.inspectRelease(ctx, b, release, found)
	return release, present, err
}

func (t *Target) inspectRelease(ctx context.Context, b *batch, release *gh.RepositoryRelease, found placements) (present assets, err error) {
	if release != nil {
		if present, err = t.client.assets(ctx, release); err != nil {
			return nil, raced(err)
		}
	}
	for _, pkg := range b.packages {
		if found[pkg], err = t.locate(ctx, b.Tag, release, present, pkg); err != nil {
			return nil, err
		}
	}
	return present, nil
}

func (t *Target) locate(ctx context.Context, tag string, release *gh.RepositoryRelease, present assets, pkg *archive.Package) (publish.Placement, error) {
	placement := publish.Placement{Repository: t.site.URL(), Draft: release.GetDraft() && !ownDraft(release)}
	listed, err := t.site.Listed(ctx, pkg)
	if err != nil {
		return placement, err
	}
	asset := present.named(pkg.FileName())
	if !whole(asset) {
		if other := releaseTag(listed); other != "" && other != tag {
			return publish.Placement{Repository: t.site.URL(), URL: listed, Complete: true}, nil
		}
		if release.GetImmutable() && !release.Draft {
			return placement, fmt.Errorf("the release %s is immutable and lacks %s: publish the chart while the release is a draft, or name a new one with --tag",
				tag, pkg.FileName())
		}
		return placement, nil
	}
	digest, err := t.client.digest(ctx, asset)
	if err != nil {
		return placement, err
	}
	if digest != pkg.Digest && release.Draft {
		return placement, fmt.Errorf("the draft release %s holds another %s: delete that asset, or tag a new version", tag, pkg.FileName())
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

// complete takes a release from whatever state it is in to holding the batch.
func (t *Target) complete(ctx context.Context, b *batch, found placements) error {
	release, present, err := t.inspect(ctx, b, found)
	if err != nil || !slices.ContainsFunc(b.packages, func(pkg *archive.Package) bool { return !found[pkg].Complete }) {
		return err
	}
	if release == nil {
		if release, err = t.client.draft(ctx, b, t.site.URL()); err != nil {
			return err
		}
		if present, err = t.inspectRelease(ctx, b, release, found); err != nil {
			return err
		}
	}
	for _, pkg := range b.packages {
		if found[pkg].Complete {
			continue
		}
		if err := t.client.attach(ctx, release, present, pkg); err != nil {
			return err
		}
	}
	if ownDraft(release) {
		if err := t.client.publishDraft(ctx, b, release); err != nil {
			return err
		}
	}
	return t.confirm(ctx, b, found)
}

// confirm reads the release back, so that the index gets the final URLs of checked bytes.
func (t *Target) confirm(ctx context.Context, b *batch, found placements) error {
	if _, _, err := t.inspect(ctx, b, found); err != nil {
		return err
	}
	for _, pkg := range b.packages {
		if found[pkg].URL == "" && !found[pkg].Draft {
			return retry.Transient(fmt.Errorf("the release %s does not show %s yet", b.Tag, pkg.FileName()), 0)
		}
	}
	return nil
}

// notes is a new release's text. Indented lines keep the commands literal in Markdown.
func notes(packages []*archive.Package, repository string) string {
	var text strings.Builder
	text.WriteString("Install with Helm:\n\n")
	for _, pkg := range packages {
		if !slices.ContainsFunc(packages, func(other *archive.Package) bool { return other.Needs(pkg) }) {
			commands := publish.InstallOf(repository, pkg).After(pkg.CRDCharts)
			text.WriteString("    " + strings.ReplaceAll(commands, "\n", "\n    ") + "\n\n")
		}
	}
	return text.String() + ownMark + "\n"
}
