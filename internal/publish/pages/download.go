package pages

import (
	"context"
	"fmt"
	"path"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/index"
	"github.com/chartpack/chartpack/internal/remote/fetch"
)

// Versions implements publish.Destination. Those that wait in a pull request count too.
func (s *Site) Versions(_ context.Context, name string) ([]string, error) {
	var versions []string
	for site := s; site != nil; site = site.published() {
		for _, entry := range site.index.Entries[name] {
			versions = append(versions, entry.Version)
		}
	}
	return versions, nil
}

// Download implements publish.Destination.
func (s *Site) Download(ctx context.Context, name, version string) ([]byte, error) {
	return s.DownloadBy(ctx, name, version, s.Get)
}

// DownloadBy reads a package from the branch, or else has get fetch the address that the index gives.
func (s *Site) DownloadBy(ctx context.Context, name, version string,
	get func(ctx context.Context, address string) ([]byte, error),
) ([]byte, error) {
	entry, found := s.index.Find(name, version)
	if published := s.published(); !found && published != nil {
		return published.DownloadBy(ctx, name, version, get)
	}
	if len(entry.URLs) == 0 || entry.URLs[0] == "" {
		return nil, fmt.Errorf("%s gives no URL for %s %s", s.indexName(), name, version)
	}
	address := entry.URLs[0]
	// An index may name its own files by an address that has changed since, or that this run does not know.
	for _, file := range []string{s.ownFile(address), path.Base(address)} {
		if file == "" || !s.branch.has(s.path(file)) {
			continue
		}
		data, err := s.branch.read(ctx, s.path(file), archive.MaxSize)
		if err != nil || isListed(entry, data) {
			return data, err
		}
	}
	if file := s.ownFile(address); file != "" {
		return nil, fmt.Errorf("the branch %s lacks %s, or it differs from the digest in the index", s.branch.name, s.path(file))
	}
	data, err := get(ctx, s.absolute(address))
	if err == nil && !isListed(entry, data) && !fetch.InRegistry(address) {
		return nil, fmt.Errorf("%s differs from the digest in the index", address)
	}
	return data, err
}

func isListed(entry index.Entry, data []byte) bool {
	return entry.Digest == "" || entry.Digest == archive.Digest(data)
}

// Get downloads a package that the index lists on another server.
func (s *Site) Get(ctx context.Context, address string) ([]byte, error) {
	return fetch.Listed(ctx, s.url, address, s.fetch)
}
