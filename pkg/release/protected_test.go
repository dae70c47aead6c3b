package release_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv/forge"
	"github.com/chartpack/chartpack/pkg/release"
)

// newProtectedFixture has an empty index on a branch that takes only pull requests.
func newProtectedFixture(t *testing.T, destinations ...string) *fixture {
	w := newFixture(t, destinations...)
	w.seed("index.yaml", "apiVersion: v1\nentries: {}\n")
	w.RequirePullRequests()
	w.opts.Pages.PullRequest = true
	return w
}

func opensPullRequest(request string) bool {
	return forge.IsWrite(request) && strings.HasSuffix(request, "/pulls")
}

func TestAProtectedBranchGetsAPullRequest(t *testing.T) {
	t.Parallel()
	for _, destination := range []string{"pages", "github"} {
		t.Run(destination, func(t *testing.T) {
			t.Parallel()
			w, first := newProtectedFixture(t, destination), packaged("web", "1.0.0")
			proposed := w.publish(first).Publications[0]
			equal(t, "status", proposed.Status, release.Proposed)
			equal(t, "pull request", proposed.PullRequest, w.OpenPullRequests()[0].URL)
			equal(t, "index before the merge", w.Listed(), nil)

			w.Requests()
			equal(t, "rerun", w.publish(first).Publications[0], proposed)
			w.wantNoWrites()
			w.refuse("never changes", packaged("web", "1.0.0", "description: changed"))

			equal(t, "the next version's", w.publish(packaged("web", "1.1.0")).Publications[0].PullRequest, proposed.PullRequest)
			w.Squash()
			equal(t, "index", w.Listed(), []string{"web-1.0.0", "web-1.1.0"})
			equal(t, "rerun after the merge", statuses(w.publish(first)), []release.Status{release.Unchanged})

			// Neither the merged commits nor the withdrawn one come back.
			w.publish(packaged("web", "1.2.0"))
			w.Close()
			w.publish(packaged("web", "1.3.0"))
			w.refuse("never changes", packaged("web", "1.0.0", "description: changed"))
			w.Squash()
			equal(t, "index", w.Listed(), []string{"web-1.0.0", "web-1.1.0", "web-1.3.0"})
		})
	}
}

func TestRefusalsOfAProtectedBranchNameTheirRemedy(t *testing.T) {
	t.Parallel()
	w, packages := newProtectedFixture(t, "github", "pages"), []release.Package{packaged("web", "1.0.0")}
	w.opts.Pages.PullRequest = false
	_, err := release.Publish(t.Context(), packages, w.opts)
	contains(t, fmt.Sprint(err), "the branch is protected: pass --pr", "GH006")
	if strings.Contains(fmt.Sprint(err), "objects:") {
		t.Errorf("the error has git's progress: %v", err)
	}

	w.opts.Pages.PullRequest, w.NoPullRequests = true, true
	_, err = release.Publish(t.Context(), packages, w.opts)
	contains(t, fmt.Sprint(err), "nothing was published", "`pull-requests: write`")
	equal(t, "branches", w.onRemote("branch"), "  gh-pages")

	// The server may refuse only a pull request that is valid.
	w.AtStep(0, opensPullRequest, func(rw http.ResponseWriter, _ *http.Request, _ http.Handler) {
		rw.WriteHeader(http.StatusUnprocessableEntity)
	})
	_, err = release.Publish(t.Context(), packages, w.opts)
	contains(t, fmt.Sprint(err), "chartpack-gh-pages has the change", "`pull-requests: write`")

	w.NoPullRequests = false
	equal(t, "statuses", statuses(w.publish(packages...)), []release.Status{release.Proposed})
	w.Squash()
	equal(t, "index", w.Listed(), []string{"web-1.0.0"})
	equal(t, "assets", w.assetNames(), []string{"v1.0.0/web-1.0.0.tgz"})
}

func TestAVersionPushedBesideThePullRequestIsKnown(t *testing.T) {
	t.Parallel()
	w := newFixture(t, "pages")
	w.seed("index.yaml", "apiVersion: v1\n")
	w.opts.Pages.PullRequest = true
	w.publish(packaged("web", "1.0.0"))
	w.opts.Pages.PullRequest = false
	w.publish(packaged("web", "2.0.0"))
	w.opts.Pages.PullRequest = true
	w.refuse("never changes", packaged("web", "2.0.0", "description: changed"))
	result := w.publish(packaged("web", "2.0.0"))
	equal(t, "status", statuses(result), []release.Status{release.Unchanged})
	contains(t, fmt.Sprint(result.Warnings), "will conflict")
	w.refuse("will conflict", packaged("web", "3.0.0"))
}

func TestRacingProposalsShareOnePullRequest(t *testing.T) {
	t.Parallel()
	w := newProtectedFixture(t, "pages")
	w.publish(packaged("web", "0.1.0"))
	w.Squash() // The rivals all find a branch to replace.
	var group sync.WaitGroup
	for _, version := range []string{"1.0.0", "1.0.0", "1.1.0", "1.2.0"} {
		group.Go(func() {
			if _, err := release.Publish(t.Context(), []release.Package{packaged("web", version)}, w.opts); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	w.Squash()
	equal(t, "index", w.Listed(), []string{"web-0.1.0", "web-1.0.0", "web-1.1.0", "web-1.2.0"})
}

func TestAKilledProposalIsNotLost(t *testing.T) {
	t.Parallel()
	w := newProtectedFixture(t, "pages")
	w.publish(packaged("web", "0.1.0"))
	w.Squash()
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	w.AtStep(0, func(request string) bool { return strings.HasSuffix(request, "/git-receive-pack") }, forge.LoseAnswer(kill))
	if _, err := release.Publish(ctx, []release.Package{packaged("web", "1.0.0")}, w.opts); err == nil {
		t.Fatal("the run was not killed")
	}
	w.AtStep(1, opensPullRequest, forge.LoseAnswer(func() {})) // The first only tests the right.
	w.publish(packaged("web", "2.0.0"))
	w.Squash()
	equal(t, "index", w.Listed(), []string{"web-0.1.0", "web-1.0.0", "web-2.0.0"})
}

func TestCommitsAreSignedAsTheCheckoutsAre(t *testing.T) {
	t.Parallel()
	w, key := newFixture(t, "pages"), filepath.Join(t.TempDir(), "key")
	w.RequireSignatures()
	_, err := release.Publish(t.Context(), []release.Package{packaged("web", "1.0.0")}, w.opts)
	contains(t, fmt.Sprint(err), "only signed commits: set commit.gpgSign")

	for name, value := range map[string]string{
		"commit.gpgSign": "yes", "gpg.format": "ssh", "user.signingKey": key, "user.name": "Release bot", "user.email": "bot@example.com",
	} {
		w.checkout.Git("config", name, value)
	}
	w.to("oci", "pages").refuseAccess("git cannot sign", packaged("web", "1.0.0"))

	if out, err := exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).CombinedOutput(); err != nil {
		t.Fatalf("ssh-keygen: %v: %s", err, out)
	}
	public, err := os.ReadFile(key + ".pub")
	if err != nil {
		t.Fatal(err)
	}
	w.checkout.Write("signers", "bot@example.com "+string(public))
	w.publish(packaged("web", "1.0.0"))
	w.publish(packaged("web", "1.1.0"))
	equal(t, "history", w.onRemote("-c", "gpg.ssh.allowedSignersFile=signers", "log", "--format=%G? %cn <%ce>: %s", "gh-pages"),
		"G Release bot <bot@example.com>: Publish web 1.1.0\nG Release bot <bot@example.com>: Publish web 1.0.0")
	equal(t, "index", w.Listed(), []string{"web-1.0.0", "web-1.1.0"})
}
