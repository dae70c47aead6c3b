//go:build e2e || corpus

package e2e

import (
	"path"
	"path/filepath"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

func TestFeaturesAndProfilesTogether(t *testing.T) {
	t.Parallel()
	three := map[string]string{"worker": "c/worker", "sidecar": "c/sidecar", "mirror": "c/mirror"}
	for _, c := range []struct {
		input, config, profile string
		features               []string
		components             map[string]string
		want                   string
	}{
		{"three-features", "five.yaml", "", []string{"worker", "sidecar", "mirror"}, three, "mirror.example.com/logs:1"},
		{"three-features", "six.yaml", "", []string{"worker", "sidecar", "mirror"}, three, "mirror.example.com/logs:1"},
		{"three-features", "six-conflicts.yaml", "", []string{"worker", "sidecar", "mirror"}, three, "mirror.example.com/logs:1"},
		{"profile-drops-feature-arg", "chartpack.yaml", "prod", []string{"tls"}, map[string]string{"tls": "tls"}, "--require-tls"},
		{"profile-plus-feature", "chartpack.yaml", "prod", []string{"backup"}, map[string]string{"backup": "extra"}, "kind: CronJob"},
	} {
		t.Run(c.input+"/"+c.config, func(t *testing.T) {
			t.Parallel()
			env, dir := testenv.New(t), testenv.Copy(t, filepath.Join("..", "testdata", "faults", "proof", c.input))
			chart := env.Build("shop", "--config="+filepath.Join(dir, c.config))
			root, flags := "base", featureFlags(c.features...)
			if c.profile != "" {
				root, flags = c.profile, append(flags, "--values="+chart.File("values-"+c.profile+".yaml"))
			}
			for _, name := range c.features {
				env.AppendToKustomization(filepath.Join(dir, "base"), "components", path.Join("..", c.components[name]))
			}
			want := env.Kustomize(filepath.Join(dir, root))
			expectText(t, env.Run("kustomize", "build", filepath.Join(dir, root)).Stdout, c.want)
			testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
				testenv.Faithful(t, want, env.Render(chart, "shop", flags...), "shop")
			})
		})
	}
}
