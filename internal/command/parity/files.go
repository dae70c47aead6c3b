package parity

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

var (
	testFolder = regexp.MustCompile(`^(ci|tests?|unit-?tests?)(/|$)`)
	valuesName = regexp.MustCompile(`^(values[-._].+|.+[-._]values)\.ya?ml$`)
	yamlName   = regexp.MustCompile(`\.ya?ml$`)
)

// ownTrials returns a trial for each of the chart's own values files, and for each test of its helm-unittest suites.
// It reads the folder if there is one, as .helmignore often hides them.
func ownTrials(chart *helm.Chart, folder string) (trials []trial, err error) {
	isWanted := func(file string) bool {
		return testFolder.MatchString(file) && yamlName.MatchString(file) || !strings.Contains(file, "/") && valuesName.MatchString(file)
	}
	files := chart.Files()
	if folder != "" {
		files, err = helm.ReadFolder(os.DirFS(folder), func(file string, entry fs.DirEntry) bool {
			return !isWanted(file) && (!entry.IsDir() || !testFolder.MatchString(file))
		})
		if err != nil {
			return nil, fmt.Errorf("reading the test values in %s: %w", folder, err)
		}
	}
	// What Helm could not read either, such as a template of a values file, is no trial.
	contents := map[string]*tree.Node{}
	var limits textfile.Budget
	for _, file := range files {
		if isWanted(file.Path) && limits.CheckSettings(file.Path, file.Data) == nil {
			contents[file.Path], _ = helm.ReadValues(file.Data)
		}
	}
	for _, file := range files {
		switch content := contents[file.Path]; {
		case len(content.List("tests")) > 0 && content.List("tests")[0].Get("asserts") != nil:
			for _, test := range content.List("tests") {
				if t := unitTest(file.Path, contents, content, test); len(t.file) > 0 {
					trials = append(trials, t)
				}
			}
		case len(content.Entries()) > 0 && (content.Get("kind") == nil || content.Get("apiVersion") == nil):
			trials = append(trials, trial{name: file.Path, file: valuesOf(content)})
		}
	}
	return trials, nil
}

func valuesOf(content *tree.Node) map[string]any {
	values, _ := asInFile(content).(map[string]any)
	return values
}

// unitTest takes the values and capabilities of a suite, and then those of one of its tests.
func unitTest(file string, contents map[string]*tree.Node, suite, test *tree.Node) trial {
	t, values := trial{name: fmt.Sprintf("%s (%s)", file, test.Str("it"))}, tree.NewMap()
	for _, level := range []*tree.Node{suite, test} {
		for _, name := range level.List("values") {
			values = tree.Overlay(values, contents[path.Join(path.Dir(file), name.Text)])
		}
		for _, api := range level.List("capabilities", "apiVersions") {
			t.apis = append(t.apis, api.Text)
		}
	}
	for _, field := range slices.Concat(suite.Entries("set"), test.Entries("set")) {
		if at, err := tree.ParsePath(field.Key); err == nil {
			values = withItem(values, at, field.Value)
		}
	}
	t.file = valuesOf(values)
	return t
}

// withItem lays content over a path, and lengthens the lists on the way, as --set does.
func withItem(n *tree.Node, at tree.Path, content *tree.Node) *tree.Node {
	const longestList = 100
	switch {
	case len(at) == 0:
		return tree.Overlay(n, content)
	case !at[0].InList:
		return n.With(withItem(n.Get(at[0].Key), at[1:], content), at[0].Key)
	}
	index := min(at[0].Index, longestList)
	items := slices.Clone(n.List())
	for len(items) <= index {
		items = append(items, tree.NewNull())
	}
	items[index] = withItem(items[index], at[1:], content)
	return tree.NewList(items...)
}
