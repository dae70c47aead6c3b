package release

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/publish"
	"github.com/chartpack/chartpack/internal/publish/github"
	"github.com/chartpack/chartpack/internal/publish/pages"
	"github.com/chartpack/chartpack/internal/remote/git"
	"github.com/chartpack/chartpack/internal/remote/oci"
)

const (
	pagesTarget  = "pages"
	githubTarget = "github"
	targetForms  = "pages, github or oci://HOST/PATH"
)

// Validate reports a missing or unknown target. Publish does so too; call it to fail before a long build.
func (o Options) Validate() error {
	_, err := targetNames(o)
	return err
}

// targetNames returns the targets in the order of writing, each once.
func targetNames(opts Options) ([]string, error) {
	var names []string
	hosts := map[string]bool{}
	for _, name := range opts.Targets {
		name = strings.TrimRight(strings.TrimSpace(name), "/")
		if address, isRegistry := strings.CutPrefix(name, oci.Scheme); isRegistry {
			if err := oci.CheckAddress(name); err != nil {
				return nil, err
			}
			hosts[strings.Split(address, "/")[0]] = true
		} else if name != pagesTarget && name != githubTarget {
			return nil, fmt.Errorf("unknown target %q: use %s", git.Redact(name), targetForms)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, errors.New("there is no target: pass --to " + targetForms + ", or set publish.to in chartpack.yaml")
	}
	if opts.Registry.Username != "" && len(hosts) > 1 {
		return nil, errors.New("--username would send one password to several registries: use `helm registry login` for each instead")
	}
	// These two share an index, which then names the copy on the branch.
	if p, g := slices.Index(names, pagesTarget), slices.Index(names, githubTarget); g >= 0 && p > g {
		names[p], names[g] = names[g], names[p]
	}
	return names, nil
}

func (p *publisher) open(ctx context.Context, names []string, refs map[*archive.Package]github.Ref) (targets []publish.Target, closeAll func(), err error) {
	closeAll = func() {}
	var site *pages.Site
	if slices.Contains(names, pagesTarget) || slices.Contains(names, githubTarget) {
		if site, err = p.openSite(ctx); err != nil {
			return nil, nil, err
		}
		closeAll = site.Close
	}
	registry, hub := p.opts.Registry, p.opts.GitHub
	for _, name := range names {
		var target publish.Target
		switch name {
		case pagesTarget:
			target = site
		case githubTarget:
			target, err = github.New(site, github.Options{
				Repository: hub.Repository, Token: hub.Token, APIURL: hub.APIURL, CAFile: p.opts.CAFile, Refs: refs,
			})
		default:
			target = oci.Target{Address: name, Options: oci.Options{
				Username: registry.Username, Password: registry.Password, PlainHTTP: registry.PlainHTTP, CAFile: p.opts.CAFile,
			}}
		}
		if err != nil {
			closeAll()
			return nil, nil, err
		}
		targets = append(targets, target)
	}
	return targets, closeAll, nil
}

func (p *publisher) openSite(ctx context.Context) (*pages.Site, error) {
	p.opts.Progress("fetching the index")
	branch := p.opts.Pages
	site, err := pages.Open(ctx, pages.Options{
		Dir: branch.Checkout, Remote: branch.Remote, Branch: branch.Branch, Folder: branch.Dir, URL: branch.URL,
		Token: p.opts.GitHub.Token, TokenServer: github.Server(p.opts.GitHub.APIURL),
	})
	if err != nil {
		return nil, err
	}
	if err := site.CheckIndexNotLost(p.packages); err != nil {
		site.Close()
		return nil, err
	}
	if site.URL() == "" {
		p.warn("the remote is not on github.com, so the install commands say %s: pass --url with the address that serves the branch",
			publish.UnknownRepository)
	}
	return site, nil
}
