//go:build e2e

package e2e

import (
	"bufio"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chartpack/chartpack/internal/testenv"
)

func TestSIGTERMStopsATemplateThatNeverEnds(t *testing.T) {
	t.Parallel()
	// The build's own render ends, so that the commands reach the render with the user's values.
	const endless = `{{ if .Values.spin }}{{ $many := until 100000 }}{{ range $many }}{{ range $many }}{{ range $many }}{{ end }}{{ end }}{{ end }}{{ end }}`
	env := testenv.New(t).WithCluster(testenv.StartCluster(t))
	testenv.WriteFile(t, env.Path("in.yaml"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}")
	for starter, spin := range map[string]string{"always": "true", "asked": "false"} {
		testenv.WriteFile(t, env.Path(starter, "templates", "endless.yaml"), endless)
		testenv.WriteFile(t, env.Path(starter, "values.yaml"), "spin: "+spin+"\n")
	}
	testenv.WriteFile(t, env.Path("spin.yaml"), "spin: true\n")
	const source = " in.yaml --name=a --version=1.0.0 --starter="
	env.Run("chartpack", strings.Fields("build"+source+"asked")...)

	for _, command := range []string{
		"build" + source + "always",
		"publish --to=oci://127.0.0.1:1/charts" + source + "always",
		"gitops flux --repo=oci://127.0.0.1:1/charts -f spin.yaml" + source + "asked",
		"diff dist/a dist/a -f spin.yaml",
		"adopt a dist/a -n default -f spin.yaml",
	} {
		t.Run(strings.Fields(command)[0], func(t *testing.T) {
			temp := t.TempDir()
			cmd := env.For(t).With("TMPDIR="+temp).Command("chartpack", strings.Fields(command)...)
			pipe, err := cmd.StderrPipe()
			if err == nil {
				err = cmd.Start()
			}
			if err != nil {
				t.Fatal(err)
			}
			defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
			// The first line of progress comes once the run has taken a second.
			stderr := bufio.NewReader(pipe)
			first, _ := stderr.ReadString('\n')
			_ = cmd.Process.Signal(syscall.SIGTERM)
			rest, _ := io.ReadAll(stderr)
			_ = cmd.Wait()
			if cmd.ProcessState.ExitCode() != 1 || !strings.HasSuffix(string(rest), "error: interrupted\n") {
				t.Errorf("%s, with stderr:\n%s%s", cmd.ProcessState, first, rest)
			}
			if left, _ := os.ReadDir(temp); len(left) > 0 {
				t.Errorf("it left %v behind", left)
			}
		})
	}
}
