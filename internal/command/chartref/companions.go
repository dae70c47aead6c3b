package chartref

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/helm/needs"
	"github.com/chartpack/chartpack/internal/remote/fetch"
	"github.com/chartpack/chartpack/internal/remote/git"
)

// companions opens the CRD charts of a bundle's members, each once and only when a member is on.
type companions struct {
	// local looks where the bundle came from, and remote at an address.
	local  func(name, version string) (*helm.Chart, error)
	remote func(address, name, version string) (*helm.Chart, error)

	mu     sync.Mutex
	opened map[string]*helm.Chart
}

func newCompanions(ctx context.Context, opts fetch.Options, local func(name, version string) (*helm.Chart, error)) *companions {
	return &companions{local: local, opened: map[string]*helm.Chart{}, remote: func(address, name, version string) (*helm.Chart, error) {
		return loadCompanion(ctx, address, name, version, opts)
	}}
}

// of gives a member's companion, or nil if it has none. Another project's may be only in the member's own repository.
func (c *companions) of(member needs.Member) (companion *helm.Chart, err error) {
	name, version := member.CRDChart(), member.Metadata().Version
	if name == "" || c == nil {
		return nil, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	key := chartmeta.PackageName(name, version)
	if c.opened[key] != nil {
		return c.opened[key], nil
	}
	if companion, err = c.local(name, version); err != nil && fetch.IsRemote(member.Repository) {
		companion, err = c.remote(strings.TrimRight(member.Repository, "/")+"/"+name, name, version)
	}
	if err != nil {
		return nil, fmt.Errorf("the member %s keeps its CRDs in the chart %s %s, which belongs beside the bundle: %w", member.Metadata().Name, name, version, err)
	}
	c.opened[key] = companion
	return companion, nil
}

// loadCompanion checks that place holds the chart that is wanted. An empty name wants any.
func loadCompanion(ctx context.Context, place, name, version string, opts fetch.Options) (*helm.Chart, error) {
	found, err := load(ctx, place, version, opts)
	if err == nil && name != "" && (found.Metadata().Name != name || found.Metadata().Version != version) {
		err = fmt.Errorf("%s holds %s %s", git.Redact(place), found.Metadata().Name, found.Metadata().Version)
	}
	return found, err
}

// beside gives the place of a chart that lies next to another, preferring the same form.
func beside(reference, name, version string) string {
	if remote, err := fetch.Parse(reference); err == nil {
		return remote.Repository + "/" + name + "@" + version
	}
	parent, name := filepath.Join(reference, ".."), filepath.Base(name)
	preferred, other := filepath.Join(parent, chartmeta.PackageName(name, version)), filepath.Join(parent, name)
	if localfs.IsDir(reference) {
		preferred, other = other, preferred
	}
	if !exists(preferred) && exists(other) {
		return other
	}
	return preferred
}
