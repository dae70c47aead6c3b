package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/testenv/gittest"
)

func TestMain(m *testing.M) {
	testscript.Main(isolated{m}, map[string]func(){"chartpack": main})
}

// isolated isolates only the tests. When a script runs this binary as chartpack, it keeps the script's environment.
type isolated struct{ *testing.M }

func (i isolated) Run() int { return gittest.Main(i.M) }

// TestScripts runs each testdata/*.txtar against the whole program.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata",
		Setup: isolate,
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "resave": resave, "snapshot": snapshot},
	})
}

// isolate hides the user's git settings, and points every default address at a closed loopback port.
func isolate(env *testscript.Env) error {
	kubeconfig := filepath.Join(env.WorkDir, ".kubeconfig")
	env.Vars = append(env.Vars,
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
		"GITHUB_API_URL=http://127.0.0.1:1", "KUBECONFIG="+kubeconfig,
	)
	return os.WriteFile(kubeconfig, []byte(`{"apiVersion": "v1", "kind": "Config", "current-context": "closed",
		"contexts": [{"name": "closed", "context": {"cluster": "closed"}}],
		"clusters": [{"name": "closed", "cluster": {"server": "https://127.0.0.1:1"}}]}`), 0o600)
}

// exits CODE PROGRAM ARGS... runs a program that must fail with that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// resave utf-8|utf-16 FILE... saves files again as Windows does, with CRLF and a byte order mark.
func resave(ts *testscript.TestScript, _ bool, args []string) {
	for _, file := range args[1:] {
		text := "\uFEFF" + strings.ReplaceAll(strings.NewReplacer("\r", "", "\uFEFF", "").Replace(ts.ReadFile(file)), "\n", "\r\n")
		data := []byte(text)
		if args[0] == "utf-16" {
			data, _ = binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
		}
		ts.Check(os.WriteFile(ts.MkAbs(file), data, 0o644))
	}
}

// snapshot DIR FILE lists in FILE the name, mode and digest of everything below DIR.
func snapshot(ts *testscript.TestScript, _ bool, args []string) {
	var listing strings.Builder
	files := os.DirFS(ts.MkAbs(args[0]))
	ts.Check(fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		info, err := entry.Info()
		ts.Check(err)
		data, _ := fs.ReadFile(files, name) // A folder has no content.
		fmt.Fprintln(&listing, name, info.Mode(), archive.Digest(data))
		return nil
	}))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(listing.String()), 0o644))
}
