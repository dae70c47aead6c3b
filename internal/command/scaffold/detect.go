package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/source"
)

// Layout is the way that a project arranges its manifests.
type Layout string

// The layouts that Init tells apart.
const (
	Kubebuilder Layout = "kubebuilder"
	OperatorSDK Layout = "operator-sdk"
	Plain       Layout = "plain"
)

// usualFolders is where projects keep what they install, likeliest first.
var usualFolders = []string{"config/default", ".", "deploy", "manifests", "kustomize", "k8s", "kubernetes", "config"}

// detectLayout reads the PROJECT file, which both scaffolding tools write.
func detectLayout() Layout {
	project, err := textfile.ReadSettings("PROJECT")
	project = textfile.Decode(project)
	switch {
	case bytes.Contains(project, []byte(".operatorframework.io")), exists("watches.yaml") && exists("config/default"):
		return OperatorSDK
	case err == nil && bytes.Contains(project, []byte("domain:")), exists("config/default") && exists("config/manager"):
		return Kubebuilder
	}
	return Plain
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// survey is what lies below the working folder, as slashed paths.
type survey struct {
	kustomizations, components []string
	// used has the folders that a kustomization lists among its resources.
	used map[string]bool
}

func takeSurvey() survey {
	const deepest = 6
	found := survey{used: map[string]bool{}}
	// A folder that cannot be read is not a candidate.
	_ = filepath.WalkDir(".", func(name string, entry fs.DirEntry, _ error) error {
		if entry == nil {
			return nil
		}
		name = filepath.ToSlash(name)
		foreign := slices.Contains([]string{"vendor", "node_modules", "testdata"}, entry.Name()) || name != "." && entry.Name()[0] == '.'
		if entry.IsDir() && (foreign || strings.Count(name, "/") >= deepest) {
			return filepath.SkipDir
		}
		if !entry.IsDir() && strings.HasPrefix(strings.ToLower(entry.Name()), "kustomization") {
			found.add(name)
		}
		return nil
	})
	return found
}

func (s *survey) add(file string) {
	if _, ok := source.KustomizeDir(file); !ok {
		return
	}
	var k struct {
		Kind             string
		Resources, Bases []string
	}
	// The build reports a kustomization that cannot be read.
	data, _ := textfile.ReadSettings(file)
	_ = yaml.Unmarshal(textfile.Decode(data), &k)
	dir := path.Dir(file)
	if k.Kind == "Component" {
		s.components = append(s.components, dir)
		return
	}
	s.kustomizations = append(s.kustomizations, dir)
	for _, entry := range slices.Concat(k.Resources, k.Bases) {
		s.used[path.Join(dir, entry)] = true
	}
}

// source picks the folder to build, and refuses to guess between equals.
func (s survey) source() (string, error) {
	for _, dir := range usualFolders {
		if slices.Contains(s.kustomizations, dir) {
			return dir, nil
		}
	}
	tops := slices.DeleteFunc(slices.Clone(s.kustomizations), func(dir string) bool { return s.used[dir] })
	if len(tops) == 1 {
		return tops[0], nil
	}
	if len(s.kustomizations) > 0 {
		// Parts that other kustomizations use, or are meant to, come last.
		isPart := func(dir string) bool {
			return s.used[dir] || slices.ContainsFunc(strings.Split(dir, "/"),
				func(name string) bool { return name == "components" || name == "base" })
		}
		choices := slices.DeleteFunc(slices.Clone(s.kustomizations), isPart)
		choices = append(choices, slices.DeleteFunc(slices.Clone(s.kustomizations), func(dir string) bool { return !isPart(dir) })...)
		const mostListed = 15
		if len(choices) > mostListed {
			choices = append(choices[:mostListed], "...")
		}
		return "", fmt.Errorf("there are several kustomizations; name the one that installs the project, "+
			"as in \"chartpack init FOLDER\":\n  %s",
			strings.Join(choices, "\n  "))
	}
	// The working folder comes last, as it tends to contain other YAML.
	for _, dir := range slices.Concat(usualFolders[2:], []string{"."}) {
		if manifests, _ := filepath.Glob(filepath.Join(dir, "[^.]*.y*ml")); len(manifests) > 0 {
			return dir, nil
		}
	}
	return "", errors.New("found no kustomization or manifests here; run init in the project's own folder, or name its source")
}
