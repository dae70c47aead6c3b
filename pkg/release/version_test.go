package release_test

import (
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv/gittest"
	"github.com/chartpack/chartpack/pkg/release"
)

func TestDescribe(t *testing.T) {
	// A history is steps apart by commas: "commit", "edit", "add" (an untracked file) or a git command.
	tests := []struct{ name, history, prefix, revision, version, appVersion string }{
		{"tag", "tag v1.2.3", "", "", "1.2.3", "v1.2.3"},
		{"tag without v", "tag 1.2.3", "", "", "1.2.3", "1.2.3"},
		{"build metadata", "tag v1.2.3+k8s.1", "", "", "1.2.3+k8s.1", "v1.2.3+k8s.1"},
		{"later", "tag v1.2.3,commit,commit", "", "", "1.2.4-0.dev.2.gHASH", "v1.2.3-2-gHASH"},
		{"after a prerelease", "tag v1.3.0-rc.1,commit", "", "", "1.3.0-rc.1.0.dev.1.gHASH", "v1.3.0-rc.1-1-gHASH"},
		{"dirty", "tag v1.2.3,edit", "", "", "1.2.4-0.dev.0.gHASH.dirty", "v1.2.3"},
		{"untracked file", "tag v1.2.3,add", "", "", "1.2.3", "v1.2.3"},
		{"no tag", "commit", "", "", "0.0.0-0.dev.2.gHASH", "0.0.0-0.dev.2.gHASH"},
		{"tag only ahead", "commit,tag v1.0.0,checkout HEAD~", "", "", "0.0.0-0.dev.1.gHASH", "0.0.0-0.dev.1.gHASH"},
		{"highest on HEAD", "tag v2.0.0,tag -am x v2.0.0-rc.1", "", "", "2.0.0", "v2.0.0"},
		{"highest behind", "tag v2.0.0,tag -am x v2.0.0-rc.1,commit", "", "", "2.0.1-0.dev.1.gHASH", "v2.0.0-1-gHASH"},
		{"tag of a tag", "tag -am x v2.0.0-rc.1,tag -am x v2.0.0 v2.0.0-rc.1", "", "", "2.0.0", "v2.0.0"},
		{"renamed tag", "tag -am x next,tag v2.0.0 next,tag -d next,commit", "", "", "2.0.1-0.dev.1.gHASH", "v2.0.0-1-gHASH"},
		{"not SemVer", "tag v1.0.0,commit,tag v2,tag v2.0.0.1,tag 2024.01.02,tag app/v3.0.0", "", "", "1.0.1-0.dev.1.gHASH", "v1.0.0-1-gHASH"},
		{"prefix", "tag app/v1.0.0,tag v5.0.0", "app/", "", "1.0.0", "v1.0.0"},
		{"longer prefix", "tag app-1.0.0,commit,tag app-extra-2.0.0", "app-", "", "1.0.1-0.dev.1.gHASH", "1.0.0-1-gHASH"},
		{"revision", "tag v1.0.0,commit,tag v2.0.0,edit", "", "HEAD~", "1.0.0", "v1.0.0"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			repo := replay(t, test.history)
			got, err := release.Describe(t.Context(), repo.Dir, release.DescribeOptions{TagPrefix: test.prefix, Revision: test.revision})
			if err != nil {
				t.Fatal(err)
			}
			want := strings.ReplaceAll(test.version+" "+test.appVersion, "HASH", repo.Git("rev-parse", "HEAD")[:7])
			if both := got.Version + " " + got.AppVersion; both != want {
				t.Errorf("got %s, want %s", both, want)
			}
			if untagged := strings.HasPrefix(want, "0.0.0"); untagged != (got.Tag == "") || untagged != (len(got.Warnings) > 0) {
				t.Errorf("tag %q, warnings %q", got.Tag, got.Warnings)
			}
		})
	}
}

func replay(t *testing.T, history string) *gittest.Repo {
	t.Helper()
	repo := gittest.New(t)
	repo.Write("tracked", "one")
	repo.Commit()
	for step := range strings.SplitSeq(history, ",") {
		switch step {
		case "commit":
			repo.Commit()
		case "edit":
			repo.Write("tracked", "changed")
		case "add":
			repo.Write("untracked", "new")
		default:
			repo.Git(strings.Fields(step)...)
		}
	}
	return repo
}

func TestDescribeSaysHowToMend(t *testing.T) {
	shallow := gittest.Clone(t, replay(t, "tag v1.0.0,commit").URL(), "--depth=1", "--no-tags")
	for dir, want := range map[string]string{
		t.TempDir():        "no git repository",
		gittest.New(t).Dir: "no commit",
		shallow.Dir:        "git fetch --unshallow --tags",
	} {
		got, err := release.Describe(t.Context(), dir, release.DescribeOptions{})
		if err != nil || !strings.HasPrefix(got.Version, "0.0.0-0.dev") || !strings.Contains(strings.Join(got.Warnings, ""), want) {
			t.Errorf("got %+v, %v; want a warning with %q", got, err, want)
		}
	}
	_, err := release.Describe(t.Context(), shallow.Dir, release.DescribeOptions{Revision: "v1.0.0"})
	if err == nil || !strings.Contains(err.Error(), "fetch-depth: 0") {
		t.Errorf("a missing revision gave %v", err)
	}
}
