package gittest

import (
	"cmp"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// inherited matches the variables that tests still see: those that find programs and temporary folders,
// the Go toolchain's, and those that say where the test tools and the corpus are.
// A list of what to hide instead would miss the next variable that git or Helm learns.
var inherited = regexp.MustCompile(`(?i)^(PATH|PATHEXT|PWD|TMPDIR|TMP|TEMP|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|LOCALAPPDATA|` +
	`(DY)?LD_LIBRARY_PATH|GO[A-Z0-9]+|CGO_\w+|CHARTPACK_TOOLS|CORPUS)$`)

// closedPort is on loopback, and nothing listens there.
const closedPort = "http://127.0.0.1:1"

// Main runs a package's tests apart from the caller's environment, logins and git configuration, and returns
// the exit code. Every package whose tests run git or read the environment calls it from TestMain.
func Main(m *testing.M) int {
	home, err := os.MkdirTemp("", "chartpack-home-")
	if err == nil {
		defer os.RemoveAll(home)
		err = isolate(home)
	}
	if err != nil {
		panic(fmt.Errorf("isolating the tests: %w", err))
	}
	return m.Run()
}

func isolate(home string) error {
	// The caches stay where they are, though the home folder moves.
	cache, _ := os.UserCacheDir()
	config, _ := os.UserConfigDir()
	settings := map[string]string{
		"XDG_CACHE_HOME": cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache")),
		"GOCACHE":        cmp.Or(os.Getenv("GOCACHE"), filepath.Join(cache, "go-build")),
		"GOENV":          cmp.Or(os.Getenv("GOENV"), filepath.Join(config, "go", "env")),
		"GOPATH":         build.Default.GOPATH,

		"HOME": home, "USERPROFILE": home, "APPDATA": home, "XDG_CONFIG_HOME": home, "XDG_RUNTIME_DIR": home,
		"HELM_CACHE_HOME": filepath.Join(home, "helm-cache"),

		"GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1", "GIT_TERMINAL_PROMPT": "0",
		// The temporary folder may itself be inside a repository.
		"GIT_CEILING_DIRECTORIES": os.TempDir(),

		// A test that names no server of its own reaches none.
		"KUBECONFIG": filepath.Join(home, "no-cluster.yaml"), "GITHUB_API_URL": closedPort,
		"https_proxy": closedPort, "http_proxy": closedPort, "no_proxy": "127.0.0.1,localhost,::1",
	}
	for _, variable := range os.Environ() {
		// Windows has variables whose names start with "=".
		if name, _, _ := strings.Cut(variable, "="); name != "" && !inherited.MatchString(name) {
			if err := os.Unsetenv(name); err != nil {
				return err
			}
		}
	}
	for name, value := range settings {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}
