// Package pages keeps a Helm repository on a git branch, as GitHub Pages serves it.
package pages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/helm/index"
	"github.com/chartpack/chartpack/internal/publish"
	"github.com/chartpack/chartpack/internal/remote/fetch"
	"github.com/chartpack/chartpack/internal/remote/git"
	"github.com/chartpack/chartpack/internal/remote/web"
)

// Site is the Helm repository on a branch. As a publish.Destination it stores packages there too.
type Site struct {
	branch *branch
	folder string
	url    string
	index  *index.Index
	// fetch reaches the packages that the index lists on other servers.
	fetch fetch.Options
	// proposal is nil unless changes go through a pull request. The branch and the index then include those that wait.
	proposal *proposal
	// mayPush reports that CheckAccess has passed.
	mayPush bool
}

// SiteOf returns the site that a run's destinations share. The first call fetches its index.
func SiteOf(ctx context.Context, run *publish.Run) (*Site, error) {
	return publish.Shared(run, func() (*Site, error) { return openSite(ctx, run) })
}

func openSite(ctx context.Context, run *publish.Run) (*Site, error) {
	run.Progress("fetching the index")
	opts := run.Pages
	opts.Remote, opts.Branch = cmp.Or(opts.Remote, "origin"), cmp.Or(opts.Branch, "gh-pages")
	folder, err := cleanFolder(opts.Dir)
	if err != nil {
		return nil, err
	}
	if address, err := url.Parse(opts.URL); opts.URL != "" &&
		(err != nil || address.Host == "" || address.User != nil || address.Scheme != "https" && address.Scheme != "http") {
		return nil, fmt.Errorf("--url %q must be an https:// or http:// address without a login", web.RedactAddress(opts.URL))
	}
	if opts.GitTimeout < 0 {
		return nil, fmt.Errorf("--git-timeout %s must be a time such as 5m", opts.GitTimeout)
	}
	branch, err := openBranch(ctx, opts, run.GitHub)
	if err != nil {
		return nil, err
	}
	site := &Site{branch: branch, folder: folder, url: opts.URL}
	site.fetch = fetch.Options{CAFile: run.CAFile, PlainHTTP: run.Registry.PlainHTTP}
	if err := site.load(ctx, run); err != nil {
		site.Close()
		return nil, err
	}
	return site, nil
}

// load reads the index, and settles the repository's address.
func (s *Site) load(ctx context.Context, run *publish.Run) (err error) {
	if run.Pages.PullRequest {
		if s.proposal, err = s.newProposal(run); err != nil {
			return err
		}
	}
	err = s.refresh(ctx)
	if err == nil && s.url == "" {
		s.url, err = s.defaultURL(ctx)
	}
	if err == nil && s.url == "" {
		s.url, err = s.recordedURL(ctx)
	}
	if err == nil {
		err = s.checkIndexNotLost(run.Packages)
	}
	if err != nil {
		return err
	}
	if conflict := s.staleProposal(); conflict != "" {
		// What joins that pull request could never be installed.
		if slices.ContainsFunc(run.Packages, s.proposal.lacks) {
			return errors.New(conflict)
		}
		run.Warn(conflict)
	}
	// The address goes into the landing page and release notes, which anyone may read.
	s.url = strings.TrimRight(textfmt.WithoutCredentials(s.url), "/")
	if s.url == "" {
		run.Warn("the remote is not on github.com, so the install commands say " + publish.UnknownRepository +
			": pass --url with the address that serves the branch")
	}
	return nil
}

func cleanFolder(given string) (string, error) {
	folder := path.Clean(strings.TrimLeft(strings.ReplaceAll(given, `\`, "/"), "/"))
	odd := strings.ContainsFunc(folder, func(r rune) bool { return r == '"' || unicode.IsControl(r) })
	if odd || !filepath.IsLocal(folder) || strings.Contains("/"+strings.ToLower(folder)+"/", "/.git/") {
		return "", fmt.Errorf("--pages-dir %q must be a folder inside the branch, such as charts", given)
	}
	return folder, nil
}

// Close removes the site's temporary files.
func (s *Site) Close() { s.branch.close() }

// URL is the repository's address, or empty if that is unknown.
func (s *Site) URL() string { return s.url }

func (s *Site) remote() git.Remote { return git.ParseRemote(s.branch.access.address) }

func (s *Site) path(name string) string { return path.Join(s.folder, name) }

func (s *Site) indexName() string {
	return s.path(index.FileName) + " on the branch " + s.branch.name
}

func (s *Site) refresh(ctx context.Context) error {
	if s.proposal != nil {
		return s.refreshProposal(ctx)
	}
	if err := s.branch.fetch(ctx); err != nil {
		return err
	}
	return s.readIndex(ctx)
}

func (s *Site) readIndex(ctx context.Context) error {
	for folder := s.folder; folder != "."; folder = path.Dir(folder) {
		if found, ok := s.branch.files[folder]; ok && found.mode != "040000" {
			return fmt.Errorf("%s on the branch %s is not a folder: choose another --pages-dir", folder, s.branch.name)
		}
	}
	if !s.branch.has(s.path(index.FileName)) {
		s.index = index.New()
		return nil
	}
	data, err := s.branch.read(ctx, s.path(index.FileName), index.MaxSize)
	if err != nil {
		return fmt.Errorf("reading %s: %w", s.indexName(), err)
	}
	if s.index, err = index.Parse(data); err != nil {
		return fmt.Errorf("%s is unreadable, so it was left alone; fix it or restore it from the branch's history: %w", s.indexName(), err)
	}
	return nil
}

// defaultURL is where GitHub Pages serves the folder.
func (s *Site) defaultURL(ctx context.Context) (string, error) {
	remote := s.remote()
	owner, repository, _ := strings.Cut(remote.Path, "/")
	if remote.Host != "github.com" && remote.Host != "ssh.github.com" {
		return "", nil
	}
	// Pages serves either the branch's root or its docs folder.
	root, below := ".", s.folder
	if first, rest, _ := strings.Cut(s.folder, "/"); first == "docs" {
		root, below = first, rest
	}
	site := url.URL{Scheme: "https", Host: strings.ToLower(owner) + ".github.io"}
	if !strings.EqualFold(repository, site.Host) {
		site.Path = repository
	}
	if cname := path.Join(root, "CNAME"); s.branch.has(cname) {
		data, err := s.branch.read(ctx, cname, 1<<20)
		if err != nil {
			return "", err
		}
		if domains := strings.Fields(string(data)); len(domains) > 0 {
			site.Host, site.Path = domains[0], ""
		}
	}
	return strings.TrimRight(site.JoinPath(below).String(), "/"), nil
}
