//go:build e2e

package e2e

import (
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// actionRunner runs the steps of action.yml as GitHub's runner would. Of the other actions
// that it uses, setup-go gives way to the Go at hand, and the cache is the runner's temp folder.
type actionRunner struct {
	temp string
	// repository and ref are what "uses" names. Both are empty for a local action.
	repository, ref string
}

// actionRun is what a job sees of the action.
type actionRun struct {
	testenv.Result
	outputs map[string]string
	summary string
	// steps are the names of the scripts that ran.
	steps []string
}

var runnerOS = map[string]string{"linux": "Linux", "darwin": "macOS"}[runtime.GOOS]

var runnerArch = map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH]

var actionExpression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)

func (r actionRunner) run(t *testing.T, job *testenv.Env, token string, inputs map[string]string) actionRun {
	t.Helper()
	action := testenv.ParseMap(t, testenv.ReadFile(t, testenv.Root("action.yml")))
	context := map[string]string{"github.action_path": testenv.Root(), "github.token": token, "runner.temp": r.temp}
	context["github.action_repository"], context["github.action_ref"] = r.repository, r.ref
	expand := func(text string) string {
		return actionExpression.ReplaceAllStringFunc(text, func(match string) string { return context[strings.Fields(match)[1]] })
	}
	for name := range action.Map("inputs") {
		context["inputs."+name] = expand(action.Text("inputs", name, "default"))
	}
	for name, value := range inputs {
		if action.Get("inputs", name) == nil {
			t.Fatalf("action.yml has no input %q", name)
		}
		context["inputs."+name] = value
	}
	if _, err := os.Stat(r.temp + "/chartpack-bin"); err == nil {
		context["steps.cache.outputs.cache-hit"] = "true"
	}

	summary := testenv.WriteFile(t, t.TempDir()+"/summary", "")
	run := actionRun{outputs: map[string]string{}}
	for _, step := range action.Maps("runs", "steps") {
		if !isTrue(t, step.Text("if"), context) || step.Text("uses") != "" || run.Code != 0 {
			continue
		}
		outputs := testenv.WriteFile(t, t.TempDir()+"/outputs", "")
		env := job.With("RUNNER_TEMP="+r.temp, "GITHUB_OUTPUT="+outputs, "GITHUB_STEP_SUMMARY="+summary, "CI=true")
		env = env.With("RUNNER_OS="+runnerOS, "RUNNER_ARCH="+runnerArch)
		run.steps = append(run.steps, step.Text("name"))
		run.Result = runActionStep(t, env, step, expand)
		for name, value := range readOutputs(testenv.ReadFile(t, outputs)) {
			context["steps."+step.Text("id")+".outputs."+name] = value
		}
	}
	for name := range action.Map("outputs") {
		run.outputs[name] = expand(action.Text("outputs", name, "value"))
	}
	run.summary = testenv.ReadFile(t, summary)
	return run
}

// isTrue judges comparisons that are joined by &&.
func isTrue(t *testing.T, condition string, context map[string]string) bool {
	t.Helper()
	if condition == "" {
		return true
	}
	for comparison := range strings.SplitSeq(condition, " && ") {
		words := strings.Fields(comparison)
		if len(words) != 3 || words[1] != "==" && words[1] != "!=" {
			t.Fatalf("this runner cannot judge %q", condition)
		}
		if equal := "'"+context[words[0]]+"'" == words[2]; equal != (words[1] == "==") {
			return false
		}
	}
	return true
}

func runActionStep(t *testing.T, env *testenv.Env, step testenv.Object, expand func(string) string) testenv.Result {
	t.Helper()
	script := step.Text("run")
	if strings.Contains(script, "${{") || step.Text("shell") != "bash" {
		t.Fatalf("a step must be bash, and take inputs through env alone:\n%s", script)
	}
	for name := range step.Map("env") {
		env = env.With(name + "=" + expand(step.Text("env", name)))
	}
	if dir := expand(step.Text("working-directory")); strings.HasPrefix(dir, "/") {
		env = env.In(dir)
	} else {
		env = env.In(env.Path(dir))
	}
	return env.Try("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
}

// readOutputs reads NAME=VALUE and NAME<<DELIMITER records.
func readOutputs(text string) map[string]string {
	outputs := map[string]string{}
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if name, delimiter, multiline := strings.Cut(line, "<<"); multiline {
			outputs[name], text, _ = strings.Cut(text, "\n"+delimiter+"\n")
		} else if name, value, found := strings.Cut(line, "="); found {
			outputs[name] = value
		}
	}
	return outputs
}
