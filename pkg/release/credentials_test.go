package release_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv/forge"
	"github.com/chartpack/chartpack/pkg/release"
)

const secret = "hunter2"

func withLogin(address, login string) string {
	return strings.Replace(address, "//", "//"+login+"@", 1)
}

func TestNothingThatPublishReportsContainsACredential(t *testing.T) {
	t.Parallel()
	pkg := packaged("web", "1.0.0")
	remote := func(w *fixture, address string) {
		w.checkout.Git("config", "--unset", "http."+w.URL+"/.extraheader")
		w.opts.Pages.Remote = address
	}
	listAt := func(w *fixture, address string) {
		w.seed("index.yaml", fmt.Sprintf("apiVersion: v1\nentries: {web: [{version: 1.0.0, digest: %x, urls: [%q]}]}", sha256.Sum256(pkg.Data), address))
	}
	// Each case's want shows that the run got as far as the text that could leak.
	for name, c := range map[string]struct {
		want string
		set  func(w *fixture)
	}{
		"a remote's password":          {"refused access", func(w *fixture) { remote(w, withLogin(w.GitURL, "me:"+secret)) }},
		"a remote's token as its user": {"refused access", func(w *fixture) { remote(w, withLogin(w.GitURL, secret)) }},
		"a remote's query":             {"fetching the branch", func(w *fixture) { remote(w, w.GitURL+"?access_token="+secret) }},
		"a password with a slash":      {"fetching the branch", func(w *fixture) { remote(w, withLogin(w.GitURL, "127.0.0.1:x/"+secret)) }},
		"a remote that is retried": {"trying again", func(w *fixture) {
			remote(w, withLogin(w.GitURL, secret)+"?token="+secret)
			w.Intercept(forge.Refuse)
		}},
		"a login in --url":          {"without a login", func(w *fixture) { w.opts.Pages.URL = withLogin(w.PagesURL, secret) }},
		"--url without its scheme":  {"without a login", func(w *fixture) { w.opts.Pages.URL = "me:" + secret + "@127.0.0.1" }},
		"a token in --url":          {"/pages --version", func(w *fixture) { w.to("github").opts.Pages.URL += "?sig=" + secret }},
		"a registry's login":        {"keep the login out", func(w *fixture) { w.to(withLogin(w.OCIURL, secret)) }},
		"a registry's query":        {"keep the login out", func(w *fixture) { w.to(w.OCIURL + "?token=" + secret) }},
		"a registry without oci://": {"unknown destination", func(w *fixture) { w.to("me:" + secret + "@127.0.0.1:1") }},
		"a URL as --github-repo":    {"must be OWNER/NAME", func(w *fixture) { w.to("github").opts.GitHub.Repository = withLogin(w.GitURL, secret) }},
		"the API's address": {"refused access", func(w *fixture) {
			w.to("github").opts.GitHub = release.GitHubOptions{APIURL: withLogin(w.APIURL, secret), Token: secret}
		}},
		"a URL in the index": {"/web-1.0.0.tgz", func(w *fixture) { listAt(w, withLogin(w.URL, "me:"+secret)+"/web-1.0.0.tgz?sig="+secret) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newFixture(t, "pages")
			c.set(w)
			var steps []string
			w.opts.Progress = func(step string) { steps = append(steps, step) }
			result, err := release.Publish(t.Context(), []release.Package{pkg}, w.opts)
			page, _ := w.File("index.html")
			shown := fmt.Sprintln(err, w.opts.Validate(), result, steps, page)
			for _, one := range w.Releases() {
				shown += one.Body
			}
			if contains(t, shown, c.want); strings.Contains(shown, secret) {
				t.Errorf("the credential is in:\n%s", shown)
			}
		})
	}
}
