//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

func TestTheAction(t *testing.T) {
	t.Parallel()
	// The example's own config names paths and objects that this test changes.
	dir := testenv.Copy(t, testenv.Example())
	testenv.WriteFile(t, dir+"/chartpack.yaml", "apiVersion: chartpack/v1\ncharts: [{name: web-operator, accept: [{code: floating-image}]}]\n")
	runner, repo := actionRunner{temp: t.TempDir()}, host(t, dir, "v1.0.0")
	hub := repo.hub
	kustomization := repo.Path("config", "default", "kustomization.yaml")
	testenv.WriteFile(t, kustomization, strings.Replace(testenv.ReadFile(t, kustomization), "namePrefix: web-operator-", "namePrefix: renamed-", 1))
	repo.Git("checkout", "--quiet", "-b", "rename")
	head := repo.Commit("Rename everything")
	repo.Git("push", "--quiet", "origin", "rename")
	expectExit := func(t *testing.T, run actionRun, code int) {
		t.Helper()
		if run.Code != code {
			t.Fatalf("want exit %d, got %s", code, run.Result)
		}
	}

	t.Run("publishes a tag", func(t *testing.T) {
		job, registry, keys := repo.checkout(t, "refs/tags/v1.0.0"), testenv.StartRegistry(t), newGPGKeys(t)
		run := runner.run(t, job.Env, hub.Token, map[string]string{
			"targets":  "github,\noci://" + registry.Host + "/charts",
			"username": registry.Username, "password": registry.Password,
			"sign-key": testenv.ReadFile(t, keys.armored), "passphrase": keyPassphrase,
			"args": "--url " + hub.PagesURL + "\n--ca-file '" + registry.CAFile + "'",
		})
		expectExit(t, run, 0)
		expectListed(t, hub, "web-operator-1.0.0")
		digest := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(testenv.ReadFile(t, run.outputs["package"]))))
		expectData(t, run.outputs["version"]+" "+run.outputs["digest"], "1.0.0 "+digest)
		expectText(t, run.outputs["reference"], registry.Host+"/charts/web-operator@sha256:")
		expectText(t, run.summary, digest, "helm install web-operator oci://")
		job.Run("helm", "pull", "web-operator", "--repo", hub.PagesURL, "--verify", "--keyring", keys.public)

		left, _ := filepath.Glob(runner.temp + "/*.asc")
		visible := run.Output() + run.summary + run.outputs["json"] + testenv.ReadFile(t, job.Path(".git", "config"))
		for _, secret := range []string{hub.Token, registry.Password, keyPassphrase} {
			if strings.Contains(visible, secret) || len(left) > 0 {
				t.Errorf("a secret is in %q or:\n%s", left, visible)
			}
		}
	})

	t.Run("proposes the index and signs with a key's text", func(t *testing.T) {
		job := offline(t, repo.checkout(t, "refs/tags/v1.0.0").Env)
		job.With("COSIGN_PASSWORD="+keyPassphrase).Run("cosign", "generate-key-pair")
		repo.Git("push", "--quiet", "origin", "main:refs/heads/site")
		run := runner.run(t, job, hub.Token, map[string]string{
			"targets": "github " + hub.OCIURL, "own-release": "true", "pr": "true", "args": "--plain-http --branch site --url " + hub.PagesURL,
			"cosign-key": testenv.ReadFile(t, job.Path("cosign.key")), "cosign-password": keyPassphrase, "cosign-offline": "true",
		})
		expectExit(t, run, 0)
		expectData(t, run.outputs["pull-request"], hub.OpenPullRequests()[0].URL)
		expectText(t, run.outputs["json"], `"cosigned":true`, "/chart-web-operator-1.0.0/")
	})

	t.Run("finds the tag behind a shallow checkout that kept no credentials", func(t *testing.T) {
		job := repo.checkout(t, "refs/heads/rename")
		testenv.Must(t, os.Remove(job.Home+"/credentials.config"))
		run := runner.run(t, job.With("GITHUB_SERVER_URL="+hub.URL), hub.Token, map[string]string{"command": "build"})
		expectExit(t, run, 0)
		expectData(t, run.outputs["version"], "1.0.1-0.dev.1.g"+head[:7])
	})

	t.Run("keeps inputs as text", func(t *testing.T) {
		job, description := repo.checkout(t, "refs/tags/v1.0.0"), "Costs $HOME; `date` & *"
		testenv.Must(t, os.Rename(job.Path("config"), job.Path("my $config")))
		run := runner.run(t, job.Env, hub.Token, map[string]string{
			"command": "build", "source": "my $config/default", "version": "v2.0.0", "args": `--description "` + description + `"`,
		})
		expectExit(t, run, 0)
		chart := testenv.ParseMap(t, job.Run("helm", "show", "chart", run.outputs["package"]).Stdout)
		if chart.Text("description") != description || chart.Text("version") != "2.0.0" {
			t.Errorf("got %v", chart)
		}
	})

	t.Run("summarises a diff that fails the step", func(t *testing.T) {
		job := repo.checkout(t, "refs/heads/rename").With("GITHUB_BASE_REF=main")
		run := runner.run(t, job, hub.Token, map[string]string{"command": "diff", "fail-on": "breaking"})
		expectExit(t, run, 3)
		expectText(t, run.summary, "reaking", "renamed-controller-manager")
		expectText(t, testenv.ReadFile(t, run.outputs["report"]), run.summary)
	})

	t.Run("fails with the reason", func(t *testing.T) {
		run := runner.run(t, repo.checkout(t, "refs/heads/rename").Env, hub.Token, map[string]string{"targets": "pages"})
		expectExit(t, run, 1)
		expectText(t, run.Stderr, "HEAD has no version tag")
	})
}

var actionReference = regexp.MustCompile(`chartpack/chartpack@\S+`)

// The workflows of this project use the action as ./, so actionlint checks action.yml and their inputs too.
func TestActionlintPassesOurWorkflowsAndThoseInTheDocs(t *testing.T) {
	t.Parallel()
	project := t.TempDir()
	testenv.Must(t, os.CopyFS(project+"/.github", os.DirFS(testenv.Root(".github"))))
	testenv.WriteFile(t, project+"/action.yml", testenv.ReadFile(t, testenv.Root("action.yml")))
	examples := strings.Split(testenv.ReadFile(t, testenv.Root("docs", "action.md")), "```yaml\nname:")[1:]
	if len(examples) == 0 {
		t.Fatal("docs/action.md shows no workflow")
	}
	for i, example := range examples {
		workflow, _, _ := strings.Cut(example, "```")
		testenv.WriteFile(t, fmt.Sprintf("%s/.github/workflows/docs-%d.yml", project, i), "name:"+actionReference.ReplaceAllString(workflow, "./"))
	}
	env := testenv.New(t).NewRepo(project)
	testenv.Tool(t, "shellcheck")
	env.Run("actionlint")
	env.Run("shellcheck", ".github/download.sh")
}
