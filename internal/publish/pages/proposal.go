package pages

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/index"
	"github.com/chartpack/chartpack/internal/publish"
	"github.com/chartpack/chartpack/internal/remote/githubapi"
)

const pullRequestText = "Merge this to publish the charts that its commits name. Until then, chartpack adds later versions here.\n\n" +
	"To withdraw them, close this pull request."

// proposal is the branch and the pull request through which changes reach a protected branch.
// All runs share them, because two pull requests would conflict in the index.
type proposal struct {
	api *githubapi.Client
	// name is that of the proposal's branch, and tip its commit on the remote, if it exists.
	name, tip string
	// url is empty while no pull request is open.
	url string

	// base and baseIndex are what is published.
	base      *branch
	baseIndex *index.Index
}

// GitHubRepository returns OWNER/NAME of the site's remote, if that is on the server of the API.
func (s *Site) GitHubRepository(hub publish.GitHubOptions) (string, bool) {
	server, err := url.Parse(hub.Server())
	remote := s.remote()
	return remote.Path, err == nil && strings.TrimPrefix(remote.Host, "ssh.") == server.Hostname()
}

func (s *Site) newProposal(run *publish.Run) (*proposal, error) {
	if run.GitHub.Token == "" {
		return nil, errors.New("--pr needs GITHUB_TOKEN: give it a token that may open pull requests, such as the output of `gh auth token`")
	}
	repository, onGitHub := s.GitHubRepository(run.GitHub)
	if !onGitHub {
		if repository = run.GitHub.Repository; repository == "" {
			return nil, fmt.Errorf("--pr needs a git remote on %s: pass --github-repo OWNER/NAME, or set GITHUB_API_URL", run.GitHub.Server())
		}
	}
	api, err := githubapi.New(run.GitHub.APIURL, repository, run.GitHub.Token, run.CAFile)
	return &proposal{api: api, name: "chartpack-" + s.branch.name, base: s.branch}, err
}

// refreshProposal fetches the base, and sets the site to what the next commit builds on: the changes that wait, or else the base.
func (s *Site) refreshProposal(ctx context.Context) error {
	p := s.proposal
	published := &Site{branch: p.base, folder: s.folder}
	if err := published.refresh(ctx); err != nil {
		return err
	}
	if p.base.tip == "" {
		return fmt.Errorf("the branch %s does not exist, so no pull request can change it: create it, or publish once with --pr=false", p.base.name)
	}
	next := *p.base
	next.name = p.name
	if err := next.fetch(ctx); err != nil {
		return err
	}
	pull, err := p.api.FindPullRequest(ctx, p.name, p.base.name)
	if err != nil {
		return err
	}
	p.baseIndex, p.tip, p.url = published.index, next.tip, ""
	if pull.Open {
		p.url = pull.URL
	}
	// A branch that has moved since its pull request was closed is that of a run which has yet to open the next one.
	if closed := !pull.Open && pull.Commit == next.tip; closed || next.tip == "" {
		next = *p.base
	}
	s.branch = &next
	return s.readIndex(ctx)
}

// published is the site as consumers see it, or nil if that is s itself.
func (s *Site) published() *Site {
	if s.proposal == nil {
		return nil
	}
	return &Site{branch: s.proposal.base, folder: s.folder, url: s.url, index: s.proposal.baseIndex}
}

// staleProposal says so if the index was changed beside the pull request, which GitHub then cannot merge.
func (s *Site) staleProposal() string {
	if s.proposal == nil {
		return ""
	}
	for _, name := range slices.Sorted(maps.Keys(s.proposal.baseIndex.Entries)) {
		proposed := map[string]bool{}
		for _, entry := range s.index.Entries[name] {
			proposed[entry.Version] = true
		}
		for _, entry := range s.proposal.baseIndex.Entries[name] {
			if !proposed[entry.Version] {
				return fmt.Sprintf("the branch %s lists %s %s and %s does not, so its pull request will conflict: "+
					"close that, and publish its versions again", s.proposal.base.name, name, entry.Version, s.proposal.name)
			}
		}
	}
	return ""
}

// lacks reports whether a package has yet to reach the branch that consumers read.
func (p *proposal) lacks(pkg *archive.Package) bool {
	_, published := p.baseIndex.Find(pkg.Name, pkg.Version)
	return !published
}

// waits reports whether a package is in the proposal and not yet published.
func (s *Site) waits(pkg *archive.Package) bool {
	if s.proposal == nil {
		return false
	}
	_, proposed := s.index.Find(pkg.Name, pkg.Version)
	file := s.path(pkg.FileName())
	return proposed && s.proposal.lacks(pkg) || s.branch.has(file) && !s.proposal.base.has(file)
}

// WithPullRequests adds the pull request to the placements of the packages that wait for it. Without one they are not complete.
func (s *Site) WithPullRequests(packages []*archive.Package, placements []publish.Placement) []publish.Placement {
	for i, pkg := range packages {
		if s.waits(pkg) {
			placements[i].PullRequest = s.proposal.url
			placements[i].Complete = placements[i].Complete && s.proposal.url != ""
		}
	}
	return placements
}

// push replaces the proposal's branch only if that is still as it was fetched. Its old commits are dropped only once they are merged or withdrawn.
func (p *proposal) push(ctx context.Context, from *branch, message string, files map[string][]byte) error {
	err := from.push(ctx, message, files, p.name, "--force-with-lease=refs/heads/"+p.name+":"+p.tip)
	if err == nil {
		p.tip = from.tip
	}
	return err
}

// open looks again even if a pull request was open, as that may have been merged just before the push.
func (p *proposal) open(ctx context.Context) error {
	pull, err := p.api.OpenPullRequest(ctx, p.name, p.base.name, "Publish Helm charts", pullRequestText)
	if err != nil {
		return fmt.Errorf("the branch %s has the change, but no pull request for %s: %w", p.name, p.base.name, err)
	}
	p.url = pull.URL
	return nil
}
