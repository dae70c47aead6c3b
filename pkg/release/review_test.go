package release_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/testenv/forge"
	"github.com/chartpack/chartpack/pkg/release"
)

// downloads stops a run in its review, and returns what that gets for web 1.0.0.
func (w *fixture) downloads() (digest string, err error) {
	w.t.Helper()
	w.opts.Review = func(ctx context.Context, destinations []release.Destination) error {
		var data []byte
		versions, _ := destinations[0].Versions(ctx, "web")
		data, err = destinations[0].Download(ctx, "web", "1.0.0")
		digest = archive.Digest(data)
		return errors.New("stopped after " + versions[0])
	}
	w.refuse("stopped after 1.0.0", packaged("web", "2.0.0"))
	return digest, err
}

func TestAReviewReadsAPackageWhereverTheIndexPutsIt(t *testing.T) {
	t.Parallel()
	old := packaged("web", "1.0.0")
	for name, prepare := range map[string]func(w *fixture){
		"an asset, for pages": func(w *fixture) { w.to("github").publish(old); w.to("pages") },
		"an asset of a private repository": func(w *fixture) {
			w.to("github").publish(old)
			w.Intercept(func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
				if strings.Contains(r.URL.Path, "/releases/download/") {
					http.NotFound(rw, r)
					return
				}
				next.ServeHTTP(rw, r)
			})
		},
		"a file under a former address": func(w *fixture) {
			w.seed("web-1.0.0.tgz", string(old.Data), "index.yaml", indexOf(old, "http://127.0.0.1:1/web-1.0.0.tgz"))
		},
		"a pull request": func(w *fixture) {
			w.seed("index.yaml", "apiVersion: v1\n")
			w.opts.Pages.PullRequest = true
			w.publish(old)
		},
	} {
		w := newFixture(t, "pages")
		prepare(w)
		if digest, err := w.downloads(); err != nil || digest != archive.Digest(old.Data) {
			t.Errorf("%s: got %s, %v", name, digest, err)
		}
	}
}

func TestAReviewGetsNoPackageThatDiffersFromTheIndex(t *testing.T) {
	t.Parallel()
	w := newFixture(t, "pages")
	w.seed("web-1.0.0.tgz", string(forge.Chart("web", "1.0.0", "description: other")),
		"index.yaml", indexOf(packaged("web", "1.0.0"), "web-1.0.0.tgz"))
	_, err := w.downloads()
	contains(t, fmt.Sprint(err), "differs from the digest")
}

func indexOf(pkg release.Package, url string) string {
	return fmt.Sprintf("apiVersion: v1\nentries:\n  web:\n  - {name: web, version: 1.0.0, digest: %q, urls: [%q]}\n",
		strings.TrimPrefix(archive.Digest(pkg.Data), "sha256:"), url)
}
