//go:build e2e

package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
	"github.com/chartpack/chartpack/internal/testenv/forge"
)

// publisherFor is a job with only a token, and the flags that name a forge's branch.
func publisherFor(t *testing.T, hub *forge.Forge) (*testenv.Env, []string) {
	env := testenv.New(t).With("GITHUB_API_URL="+hub.APIURL, "GITHUB_TOKEN="+hub.Token, "TMPDIR="+t.TempDir())
	return env, []string{"publish", "--remote", hub.GitURL, "--url", hub.PagesURL}
}

func TestSixteenRacingPublishersLeaveSixteenEntries(t *testing.T) {
	t.Parallel()
	hub := forge.New(t)
	testenv.Tool(t, "chartpack")
	var want []string
	var racers sync.WaitGroup
	for i := range 16 {
		env, publish := publisherFor(t, hub)
		version := fmt.Sprintf("1.%d.0", 10+i)
		want = append(want, "web-"+version)
		cmd := env.Command("chartpack", append(publish, smallPackage(t, env, version), "--to", []string{"pages", "github"}[i%2])...)
		racers.Go(func() {
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", version, err, out)
			}
		})
	}
	racers.Wait()
	expectListed(t, hub, want...)
	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		env.Run("helm", "repo", "add", "acme", hub.PagesURL)
		if found := env.Run("helm", "search", "repo", "acme", "--versions").Stdout; strings.Count(found, "acme/web") != 16 {
			t.Errorf("helm finds:\n%s", found)
		}
	})
}

// A kill before a write leaves what a kill after the previous one does, so this covers every state.
func TestARerunHealsAKillAfterEachWrite(t *testing.T) {
	t.Parallel()
	for step := 0; ; step++ {
		hub := forge.New(t)
		hub.Immutable = true
		env, publish := publisherFor(t, hub)
		testenv.WriteFile(t, env.Path("web-crds-1.0.0.tgz"), string(forge.Chart("web-crds", "1.0.0", "annotations: {chartpack/crd-chart-of: web}")))
		publish = append(publish, smallPackage(t, env, "1.0.0", "annotations: {chartpack/crd-chart: web-crds}"), "--plain-http", "--to", "github,"+hub.OCIURL)
		if step%2 == 1 {
			publish = append(publish, "--to", "pages")
		}

		started := make(chan *os.Process, 1)
		reached := hub.AtStep(step/2, forge.IsWrite, forge.LoseAnswer(func() { _ = (<-started).Kill() }))
		cmd := env.Command("chartpack", publish...)
		testenv.Must(t, cmd.Start())
		started <- cmd.Process
		if err := cmd.Wait(); (err != nil) != reached() || step == 0 && err == nil {
			t.Fatalf("step %d: killed %t, but the run gave %v", step, reached(), err)
		}
		hub.Listed()
		env.Run("chartpack", publish...)
		expectListed(t, hub, "web-1.0.0", "web-crds-1.0.0")
		if all := hub.Releases(); len(all) != 1 || all[0].Draft || len(all[0].Assets) != 2 {
			t.Fatalf("step %d: want one published release of two assets, got %+v", step, all)
		}
		env.WithHelm(testenv.Helms[step/2%2]).Run("helm", "pull", hub.OCIURL+"/web", "--version", "1.0.0", "--plain-http")
		if !reached() && step%2 == 1 {
			return
		}
	}
}

func TestPublishingOntoALargeIndexDownloadsOnlyTheNewestPackage(t *testing.T) {
	t.Parallel()
	const versions = 5000
	hub := forge.New(t)
	env, publish := publisherFor(t, hub)
	entries, mark := seedVersions(env, hub, versions)
	var downloaded atomic.Bool
	hub.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		answer := httptest.NewRecorder()
		next.ServeHTTP(answer, r)
		if bytes.Contains(answer.Body.Bytes(), mark) {
			downloaded.Store(true)
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
	})

	env.Run("chartpack", append(publish, smallPackage(t, env, "2.0.0"), "--to", "pages")...)
	env.Run("chartpack", append(publish, smallPackage(t, env, "2.1.0"), "--to", "github")...)
	if downloaded.Load() {
		t.Error("an old package was downloaded")
	}
	if index, _ := hub.File("index.yaml"); !strings.Contains(index, entries) {
		t.Error("the old entries changed")
	}
	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		env.Run("helm", "repo", "add", "acme", hub.PagesURL)
		if found := strings.Count(env.Run("helm", "search", "repo", "acme", "--versions").Stdout, "acme/web"); found != versions+2 {
			t.Errorf("helm finds %d versions", found)
		}
	})
	env.Run("git", "-c", "http.extraheader="+hub.AuthHeader(), "clone", "--quiet", "--bare", "--branch", "gh-pages", hub.GitURL)
	if !downloaded.Load() {
		t.Error("a full clone went unnoticed, so this test shows nothing")
	}
}

// seedVersions fills the branch. Each package but the newest is random, so git sends it uncompressed, and contains the returned mark.
func seedVersions(env *testenv.Env, hub *forge.Forge, count int) (entries string, mark []byte) {
	random := rand.NewChaCha8([32]byte{})
	noise := func(size int) []byte {
		data := make([]byte, size)
		_, _ = random.Read(data)
		return data
	}
	mark = noise(12)
	var index, commit strings.Builder
	commit.WriteString("commit refs/heads/gh-pages\ncommitter test <test@example.com> 0 +0000\ndata 0\n")
	for i := count; i > 0; i-- {
		data := slices.Concat(noise(200), mark, noise(200))
		if i == count {
			data = forge.Chart("web", fmt.Sprintf("1.%d.0", i))
		}
		fmt.Fprintf(&commit, "M 100644 inline web-1.%d.0.tgz\ndata %d\n%s\n", i, len(data), data)
		fmt.Fprintf(&index, "  - apiVersion: v2\n    created: \"2024-01-02T03:04:05Z\"\n    digest: %x\n    name: web\n"+
			"    urls:\n    - web-1.%d.0.tgz\n    version: 1.%[2]d.0\n", sha256.Sum256(data), i)
	}
	document := "apiVersion: v1\nentries:\n  web:\n" + index.String()
	fmt.Fprintf(&commit, "M 100644 inline index.yaml\ndata %d\n%s\n", len(document), document)
	env.WithStdin(commit.String()).Run("git", "--git-dir", hub.GitDir, "fast-import", "--quiet")
	return index.String(), mark
}
