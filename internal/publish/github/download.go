package github

import (
	"context"
	"net/url"
	"path"
	"strings"
)

// Versions implements publish.Destination.
func (d *destination) Versions(ctx context.Context, name string) ([]string, error) {
	return d.site.Versions(ctx, name)
}

// Download implements publish.Destination.
func (d *destination) Download(ctx context.Context, name, version string) ([]byte, error) {
	return d.site.DownloadBy(ctx, name, version, d.get)
}

// get asks the API for the repository's own assets, as their addresses do not take a token.
func (d *destination) get(ctx context.Context, address string) (data []byte, err error) {
	parsed, err := url.Parse(address)
	own := strings.ToLower("/" + d.client.Owner + "/" + d.client.Name + "/releases/download/")
	if err != nil || !strings.Contains(strings.ToLower(parsed.Path), own) {
		return d.site.Get(ctx, address)
	}
	err = d.client.Do(ctx, func() error {
		release, err := d.client.find(ctx, releaseTag(address))
		if err != nil || release == nil {
			return err
		}
		present, err := d.client.assets(ctx, release)
		if asset := present.named(path.Base(parsed.Path)); whole(asset) {
			data, err = d.client.download(ctx, asset)
		}
		return err
	})
	if err == nil && data == nil {
		return d.site.Get(ctx, address)
	}
	return data, err
}
