package testenv

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Env runs commands with a home folder and configuration of their own. It inherits nothing
// from the caller's environment but PATH and Go's caches. Its kubeconfig and GitHub API address
// name a loopback server that refuses everything, until a test names its own. That server is also
// the proxy for every other host, so a slip cannot reach the network.
//
// The With methods return a changed copy that shares the home folder.
type Env struct {
	// Home is $HOME, and Dir the working folder: at first an empty one.
	Home, Dir string
	// Helm says what the command "helm" is: helm3, or helm4 (the default).
	Helm string

	t     testing.TB
	vars  []string
	stdin string
}

// New makes an isolated Env that lasts until the test ends.
func New(t testing.TB) *Env {
	t.Helper()
	home := t.TempDir()
	kubeconfig := filepath.Join(home, "no-cluster.yaml")
	WriteFile(t, kubeconfig, kubeconfigFor(suite.refusing, "", "none"))
	WriteFile(t, filepath.Join(home, ".gitconfig"), "[init]\n\tdefaultBranch = main\n[user]\n\tuseConfigOnly = true\n")
	vars := []string{
		"HOME=" + home,
		"TMPDIR=" + os.TempDir(),
		"LC_ALL=C",
		"KUBECONFIG=" + kubeconfig,
		"GITHUB_API_URL=" + suite.refusing,
		"https_proxy=" + suite.refusing,
		"http_proxy=" + suite.refusing,
		"no_proxy=127.0.0.1,localhost",
		"HELM_CACHE_HOME=" + filepath.Join(home, "helm", "cache"),
		"HELM_CONFIG_HOME=" + filepath.Join(home, "helm", "config"),
		"HELM_DATA_HOME=" + filepath.Join(home, "helm", "data"),
		"DOCKER_CONFIG=" + filepath.Join(home, ".docker"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_TERMINAL_PROMPT=0",
	}
	return &Env{Home: home, Dir: t.TempDir(), Helm: "helm4", t: t, vars: append(vars, suite.goVars...)}
}

func (e *Env) changed(change func(*Env)) *Env {
	clone := *e
	change(&clone)
	return &clone
}

// For reports failures to t, which is usually a subtest.
func (e *Env) For(t testing.TB) *Env { return e.changed(func(c *Env) { c.t = t }) }

// In runs commands in dir.
func (e *Env) In(dir string) *Env { return e.changed(func(c *Env) { c.Dir = dir }) }

// With sets variables, each given as NAME=value.
func (e *Env) With(vars ...string) *Env {
	return e.changed(func(c *Env) { c.vars = slices.Concat(e.vars, vars) })
}

// WithHelm makes "helm" one of Helms.
func (e *Env) WithHelm(helm string) *Env { return e.changed(func(c *Env) { c.Helm = helm }) }

// WithStdin feeds text to each command.
func (e *Env) WithStdin(text string) *Env { return e.changed(func(c *Env) { c.stdin = text }) }

// WithCluster points kubectl, Helm and chartpack at cluster.
func (e *Env) WithCluster(cluster *Cluster) *Env { return e.With("KUBECONFIG=" + cluster.Kubeconfig) }

// Path joins elem to the working folder.
func (e *Env) Path(elem ...string) string {
	return filepath.Join(append([]string{e.Dir}, elem...)...)
}

// Command prepares a command without starting it. The name is as for Tool, or "helm".
func (e *Env) Command(name string, args ...string) *exec.Cmd {
	e.t.Helper()
	if name == "helm" {
		name = e.Helm
	}
	path := []string{helmDir(e.Helm), binDir(), filepath.Join(suite.goRoot, "bin"), os.Getenv("PATH")}
	cmd := exec.Command(Tool(e.t, name), args...)
	cmd.Dir = e.Dir
	cmd.Env = append([]string{"PATH=" + strings.Join(path, string(os.PathListSeparator))}, e.vars...)
	// The tests start these thousands of times, and they spend a fifth of a short run collecting garbage.
	if slices.Contains(Helms, name) || name == "kubectl" {
		cmd.Env = append(cmd.Env, "GOGC=600")
	}
	if e.stdin != "" {
		cmd.Stdin = strings.NewReader(e.stdin)
	}
	return cmd
}

// Result is what a finished command left.
type Result struct {
	Command        string
	Stdout, Stderr string
	// Code is the exit code, or -1 after a signal.
	Code int
}

// Output is stdout followed by stderr.
func (r Result) Output() string { return r.Stdout + r.Stderr }

// String describes the run for a failure message.
func (r Result) String() string {
	return fmt.Sprintf("%s: exit %d\nstdout: %s\nstderr: %s", r.Command, r.Code, clip(r.Stdout, 4000), clip(r.Stderr, 4000))
}

// Try runs a command, which may fail.
func (e *Env) Try(name string, args ...string) Result {
	e.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := e.Command(name, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	var exit *exec.ExitError
	if err := cmd.Run(); err != nil && !errors.As(err, &exit) {
		e.t.Fatalf("%s: %v", name, err)
	}
	return Result{Command: name + " " + strings.Join(args, " "), Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// Run runs a command that must succeed.
func (e *Env) Run(name string, args ...string) Result {
	e.t.Helper()
	result := e.Try(name, args...)
	if result.Code != 0 {
		e.t.Fatal(result)
	}
	return result
}

// Fail runs a command that must fail and mention want.
func (e *Env) Fail(want, name string, args ...string) Result {
	e.t.Helper()
	result := e.Try(name, args...)
	if result.Code == 0 || !strings.Contains(result.Output(), want) {
		e.t.Fatalf("want a failure that mentions %q, got %s", want, result)
	}
	return result
}

// Shell runs a bash script that must succeed, with chartpack and the pinned tools on PATH.
func (e *Env) Shell(script string) Result {
	e.t.Helper()
	Tool(e.t, "chartpack")
	return e.Run("bash", "-euo", "pipefail", "-c", script)
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:limit/2] + " … " + text[len(text)-limit/2:]
}
