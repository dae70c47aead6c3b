//go:build e2e && linux

package e2e

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/chartpack/chartpack/internal/testenv"
	"github.com/chartpack/chartpack/internal/testenv/forge"
)

const (
	largeIndexCharts   = 100
	largeIndexVersions = 500
	// indexEntry is as Helm writes it. It takes the chart's name, the version and the digest.
	indexEntry = `  - annotations:
      artifacthub.io/images: |
        - name: manager
          image: registry.example.com/acme/%[1]s:v%[2]s
      artifacthub.io/license: Apache-2.0
    apiVersion: v2
    appVersion: v%[2]s
    created: "2024-01-02T03:04:05.678901234Z"
    dependencies:
    - name: common
      repository: https://charts.example.com
      version: 2.0.0
    description: An operator that runs web sites, with their certificates and their
      storage
    digest: %[3]x
    home: https://example.com/%[1]s
    keywords:
    - operator
    - web
    maintainers:
    - email: charts@example.com
      name: Charts
    name: %[1]s
    sources:
    - https://example.com/acme/%[1]s
    type: application
    urls:
    - https://charts.example.com/%[1]s-%[2]s.tgz
    version: %[2]s
`
)

// writeLargeIndex streams, because Linux counts this process's size in the peak of those that it starts.
func writeLargeIndex(b *testing.B, path string, asJSON bool) {
	file, err := os.Create(path)
	testenv.Must(b, err)
	defer file.Close()
	out := bufio.NewWriter(file)
	write := func(inYAML, inJSON string) { fmt.Fprint(out, map[bool]string{false: inYAML, true: inJSON}[asJSON]) }
	entryJSON, err := yaml.YAMLToJSON([]byte(strings.NewReplacer("%[3]x", "'%[3]x'", ": %[1]s", ": '%[1]s'", ": %[2]s", ": '%[2]s'").Replace(indexEntry)))
	testenv.Must(b, err)
	write("apiVersion: v1\nentries:\n", `{"apiVersion":"v1","entries":{`)
	for chart := range largeIndexCharts {
		name := fmt.Sprintf("chart-%02d", chart)
		write("  "+name+":\n", strings.Repeat(",", min(chart, 1))+`"`+name+`":[`)
		for minor := largeIndexVersions - 1; minor >= 0; minor-- {
			version := fmt.Sprintf("1.%d.0", minor)
			fields := []any{name, version, sha256.Sum256([]byte(name + version))}
			write(fmt.Sprintf(indexEntry, fields...), fmt.Sprintf(string(bytes.Trim(entryJSON, "[]")), fields...)+strings.Repeat(",", min(minor, 1)))
		}
		write("", "]")
	}
	write("generated: \"2024-01-02T03:04:05Z\"\n", `},"generated":"2024-01-02T03:04:05Z"}`)
	testenv.Must(b, out.Flush())
}

// measure reports the peak size of a command or of its largest child, such as git, and its processor time.
func measure(b *testing.B, env *testenv.Env, name string, args ...string) (megabytes float64) {
	cmd := env.Command(name, args...)
	cmd.Env = append(cmd.Env, "GOGC=") // The tests' own setting would make Helm look larger.
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v: %s", name, err, out)
	}
	megabytes = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
	b.ReportMetric(megabytes, name+"-MB")
	b.ReportMetric(float64(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())/float64(time.Second), name+"-cpu-s")
	return megabytes
}

// BenchmarkLargeIndex adds one version to an index of 50,000, with chartpack and with each Helm.
func BenchmarkLargeIndex(b *testing.B) {
	b.Run("yaml", func(b *testing.B) { addToLargeIndex(b, false) })
	b.Run("json", func(b *testing.B) { addToLargeIndex(b, true) })
}

func addToLargeIndex(b *testing.B, asJSON bool) {
	for range b.N {
		env := testenv.New(b)
		site := env.NewRepo(b.TempDir())
		writeLargeIndex(b, site.Path("index.yaml"), asJSON)
		site.Git("add", "index.yaml")
		site.Git("commit", "--quiet", "--message", "Index")
		remote := filepath.Join(b.TempDir(), "remote.git")
		site.Git("init", "--quiet", "--bare", remote)
		site.Git("push", "--quiet", remote, "HEAD:refs/heads/gh-pages")
		pkg := testenv.WriteFile(b, filepath.Join(b.TempDir(), "chart-50-2.0.0.tgz"), string(forge.Chart("chart-50", "2.0.0")))

		ours := measure(b, site.Env, "chartpack", "publish", pkg, "--to", "pages", "--remote", remote, "--url", "https://charts.example.com",
			"--accept", "not-compared") // The branch has only the index.
		// Of the old lines of YAML, only the time stamp changes.
		if changed := strings.Fields(site.Git("--git-dir", remote, "diff", "--numstat", "gh-pages~", "gh-pages", "--", "index.yaml")); !asJSON && changed[1] != "1" {
			b.Errorf("%s lines were added and %s removed", changed[0], changed[1])
		}
		for _, helm := range testenv.Helms {
			theirs := measure(b, site.Env, helm, "repo", "index", filepath.Dir(pkg), "--merge", site.Path("index.yaml"), fmt.Sprint("--json=", asJSON))
			if b.ReportMetric(ours/theirs, "memory/"+helm); ours >= theirs {
				b.Errorf("chartpack takes %.0f MB and %s %.0f", ours, helm, theirs)
			}
		}
	}
}
