package release_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chartpack/chartpack/internal/testenv/forge"
	"github.com/chartpack/chartpack/pkg/release"
)

// assetNames lists TAG/NAME of the assets that consumers can download.
func (w *fixture) assetNames() []string {
	var names []string
	for _, one := range w.Releases() {
		for _, asset := range one.Assets {
			if !one.Draft && asset.Data != nil {
				names = append(names, one.Tag+"/"+asset.Name)
			}
		}
	}
	return names
}

func isAPI(request string) bool { return strings.Contains(request, "/api/") }

func TestGitHubNamesAndMarksANewRelease(t *testing.T) {
	w := newFixture(t, "github")
	w.publish(
		release.Package{Data: forge.Chart("web", "1.0.0", "annotations: {chartpack/crd-chart: web-crds}"), Commit: "abc"},
		release.Package{Data: forge.Chart("web-crds", "1.0.0", "annotations: {chartpack/crd-chart-of: web}"), Commit: "abc"},
		release.Package{Data: forge.Chart("db", "2.0.0+a-b"), Tag: "db/v2.0.0+a-b"},
		packaged("cache", "3.0.0-rc.1"))
	var got []string
	for _, one := range w.Releases() {
		got = append(got, fmt.Sprintf("%s at=%s assets=%d draft=%t pre=%t latest=%s", one.Tag, one.Commitish, len(one.Assets), one.Draft, one.Prerelease, one.MakeLatest))
	}
	equal(t, "releases", got, []string{
		"chart-web-1.0.0 at=abc assets=2 draft=false pre=false latest=false",
		"db/v2.0.0+a-b at= assets=1 draft=false pre=false latest=legacy",
		"v3.0.0-rc.1 at= assets=1 draft=false pre=true latest=false",
	})
	equal(t, "entries", len(w.Listed()), 4)
	equal(t, "branch", w.branchFiles(), []string{".nojekyll", "index.html", "index.yaml"})
}

func TestGitHubCompletesAnExistingRelease(t *testing.T) {
	w := newFixture(t, "github")
	existing := forge.Release{Tag: "v1.0.0", Body: "Our notes"}
	for i := range 120 {
		existing.Assets = append(existing.Assets, forge.Asset{Name: fmt.Sprint("binary-", i), Data: []byte("x")})
	}
	existing.Assets = append(existing.Assets, forge.Asset{Name: "web-1.0.0.tgz"}, forge.Asset{Name: "web-1.0.0.tgz.prov", Data: []byte("of other bytes")})
	w.AddRelease(existing)
	w.publish(packaged("web", "1.0.0"))
	equal(t, "index", w.Listed(), []string{"web-1.0.0"})
	equal(t, "new assets", w.assetNames()[120:], []string{"v1.0.0/web-1.0.0.tgz"})
	equal(t, "notes", w.Releases()[0].Body, "Our notes")
}

func TestGitHubComparesAnAssetThatHasNoDigest(t *testing.T) {
	w, pkg := newFixture(t, "github"), packaged("web", "1.0.0")
	w.NoDigests = true
	w.AddRelease(forge.Release{Tag: "v1.0.0", Assets: []forge.Asset{{Name: "web-1.0.0.tgz", Data: pkg.Data}}})
	w.refuse("GitHub release v1.0.0", packaged("web", "1.0.0", "description: changed"))
	w.publish(pkg)
	equal(t, "index", w.Listed(), []string{"web-1.0.0"})
}

func TestGitHubLeavesAnothersDraftUnpublishedAndUnlisted(t *testing.T) {
	w := newFixture(t, "github")
	w.AddRelease(forge.Release{Tag: "v1.0.0", Draft: true})
	for i := range 150 {
		w.AddRelease(forge.Release{Tag: fmt.Sprint("v0.0.", i)})
	}
	result := w.publish(packaged("web", "1.0.0"))
	equal(t, "status", statuses(result), []release.Status{release.Drafted})
	contains(t, strings.Join(result.Warnings, "\n"), "publish that release")
	if draft := w.Releases()[0]; !draft.Draft || len(draft.Assets) != 1 || len(w.Listed()) != 0 {
		t.Errorf("draft %+v, index %q", draft, w.Listed())
	}
}

func TestGitHubListsNoChartWhoseCRDChartIsOnADraft(t *testing.T) {
	w := newFixture(t, "github")
	w.AddRelease(forge.Release{Tag: "crds", Draft: true})
	crds := release.Package{Data: forge.Chart("web-crds", "1.0.0"), Tag: "crds"}
	result := w.publish(crds, packaged("web", "1.0.0", "annotations: {chartpack/crd-chart: web-crds}"))
	contains(t, fmt.Sprint(result.Warnings), "web 1.0.0 stays out of the index")
	equal(t, "index", w.Listed(), nil)
}

func TestGitHubYieldsToAReleaseMadeMeanwhile(t *testing.T) {
	w := newFixture(t, "github")
	w.AtStep(0, func(request string) bool { return strings.HasPrefix(request, "PATCH") }, func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
		w.AddRelease(forge.Release{Tag: "v1.0.0", Body: "Theirs"})
		next.ServeHTTP(rw, r)
	})
	w.publish(packaged("web", "1.0.0"))
	if all := w.Releases(); len(all) != 1 || all[0].Body != "Theirs" || len(w.Listed()) != 1 {
		t.Errorf("releases %+v", all)
	}
}

func TestGitHubRefusesAnImmutableReleaseEarly(t *testing.T) {
	w := newFixture(t, "oci", "github")
	w.AddRelease(forge.Release{Tag: "v1.0.0", Immutable: true})
	w.refuse("name a new one with --tag", packaged("web", "1.0.0"))
}

func TestGitHubMakesNoSecondReleaseOfAListedVersion(t *testing.T) {
	w, pkg := newFixture(t, "github"), packaged("web", "1.0.0")
	w.publish(release.Package{Data: pkg.Data, Tag: "web-1.0.0"})
	equal(t, "status", statuses(w.publish(pkg)), []release.Status{release.Unchanged})
	equal(t, "assets", w.assetNames(), []string{"web-1.0.0/web-1.0.0.tgz"})
}

func TestGitHubHonoursRateLimits(t *testing.T) {
	inAnHour := fmt.Sprint(time.Now().Add(time.Hour).Unix())
	for name, test := range map[string]struct {
		status  int
		headers map[string]string
		want    string
	}{
		"retry-after":      {http.StatusForbidden, map[string]string{"Retry-After": "1"}, "trying again in 1s"},
		"secondary as 403": {http.StatusForbidden, nil, "trying again in 200ms"}, // The tests' minute.
		"secondary as 429": {http.StatusTooManyRequests, nil, "trying again in 200ms"},
		"primary as 403":   {http.StatusForbidden, map[string]string{"X-Ratelimit-Remaining": "0", "X-Ratelimit-Reset": inAnHour}, "run again in 1h"},
		"primary as 429":   {http.StatusTooManyRequests, map[string]string{"X-Ratelimit-Remaining": "0", "X-Ratelimit-Reset": inAnHour}, "run again in 1h"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFixture(t, "github")
			w.AtStep(0, isAPI, func(rw http.ResponseWriter, _ *http.Request, _ http.Handler) {
				for key, value := range test.headers {
					rw.Header().Set(key, value)
				}
				rw.WriteHeader(test.status)
				_, _ = io.WriteString(rw, `{"message": "You have exceeded a rate limit."}`)
			})
			var said strings.Builder
			w.opts.DryRun, w.opts.Progress = true, func(step string) { said.WriteString(step + "\n") }
			_, err := release.Publish(t.Context(), []release.Package{packaged("web", "1.0.0")}, w.opts)
			contains(t, fmt.Sprint(said.String(), err), test.want)
			equal(t, "failed", err != nil, strings.HasPrefix(name, "primary"))
		})
	}
}

func TestGitHubDeletesNothingOfARivalThatHasJustFinished(t *testing.T) {
	w, theirs := newFixture(t, "github"), forge.Chart("web", "1.0.0", "description: theirs")
	w.AddRelease(forge.Release{Tag: "v1.0.0", Assets: []forge.Asset{{Name: "web-1.0.0.tgz.prov", Data: []byte("their signature")}}})
	readsSignature := func(request string) bool { return strings.Contains(request, "/releases/assets/") }
	w.AtStep(0, readsSignature, func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
		uploads, _, _ := strings.Cut(w.Releases()[0].UploadURL, "{")
		upload := httptest.NewRequest(http.MethodPost, uploads+"?name=web-1.0.0.tgz", bytes.NewReader(theirs))
		upload.Header = http.Header{"Authorization": {"Bearer " + w.Token}, "Content-Type": {"application/gzip"}}
		next.ServeHTTP(httptest.NewRecorder(), upload)
		next.ServeHTTP(rw, r)
	})
	_, err := release.Publish(t.Context(), []release.Package{packaged("web", "1.0.0")}, w.opts)
	contains(t, fmt.Sprint(err), "never changes")
	equal(t, "assets", w.assetNames(), []string{"v1.0.0/web-1.0.0.tgz.prov", "v1.0.0/web-1.0.0.tgz"})
}

func TestAnothersDraftNeedsNoRerunIfPagesListsTheChart(t *testing.T) {
	w := newFixture(t, "github", "pages")
	w.AddRelease(forge.Release{Tag: "v1.0.0", Draft: true})
	result := w.publish(packaged("web", "1.0.0"))
	equal(t, "statuses", statuses(result), []release.Status{release.Published, release.Drafted})
	equal(t, "index", w.Listed(), []string{"web-1.0.0"})
	equal(t, "warnings", result.Warnings, nil)
}

func TestAnothersDraftGetsNoWarningOnceTheIndexListsTheChart(t *testing.T) {
	for want, list := range map[release.Status]func(w *fixture){
		release.Drafted:   func(w *fixture) { w.to("pages") },
		release.Unchanged: func(w *fixture) { w.opts.GitHub.OwnRelease = true },
	} {
		w := newFixture(t, "github")
		w.AddRelease(forge.Release{Tag: "v1.0.0", Draft: true})
		first := w.opts
		w.publish(packaged("web", "1.0.0"))
		list(w)
		w.publish(packaged("web", "1.0.0"))
		w.opts = first
		result := w.publish(packaged("web", "1.0.0"))
		equal(t, "statuses", statuses(result), []release.Status{want})
		equal(t, "warnings", result.Warnings, nil)
	}
}
