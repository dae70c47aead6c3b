package helm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

// A job is work for Helm that a chart's templates or schema can make endless. Its exported fields travel to a worker.
type job struct {
	Task    task
	Chart   *chartTree
	Options RenderOptions
	// LintDir is the chart's folder, for the task of linting.
	LintDir string
	// Size is the bytes of the chart's files, unpacked.
	Size int
	// HasCluster says that lookup is to be asked.
	HasCluster bool
	// Seed, if it is set, makes random functions repeatable.
	Seed *int
	// Repeater identifies a chart that a worker keeps, so that only its first job has Chart. Forget is one to drop.
	Repeater, Forget uint64
	Repeat           RepeatOptions

	loaded  *loadedChart
	trusted bool
	lookup  lookupFunc
	// starting hears of each template file just before it runs.
	starting func(file string)
}

type task int

const (
	rendering task = iota
	checkingValues
	linting
	repeating
)

type lookupFunc = func(apiVersion, kind, namespace, name string) (map[string]any, error)

// outcome is a job's result.
type outcome struct {
	// Files are the rendered templates, by path.
	Files    map[string]string
	Warnings []LintWarning
	// A Repeater gets one of these.
	Rendered *Rendered
	Failure  *Failure
}

// chartTree is a chart with its subcharts in the open, where an encoder finds them.
type chartTree struct {
	Chart     *chart.Chart
	Subcharts []*chartTree
	// Kept are the files that Chart lacks on its way to a worker.
	Kept []keptFile
}

func treeOf(c *chart.Chart, withSchemas bool) *chartTree {
	copied := *c
	if !withSchemas {
		copied.Schema = nil
	}
	t := &chartTree{Chart: &copied}
	for _, subchart := range c.Dependencies() {
		t.Subcharts = append(t.Subcharts, treeOf(subchart, withSchemas))
	}
	return t
}

// sizeOf returns the bytes that a chart's templates can draw on.
func sizeOf(c *chart.Chart) (size int) {
	for _, file := range slices.Concat(c.Templates, c.Files) {
		size += len(file.Data)
	}
	for _, subchart := range c.Dependencies() {
		size += sizeOf(subchart)
	}
	return size
}

// link returns the chart. With markers, each template that is rendered gets one that Helm runs just before it.
func (t *chartTree) link(markers bool) *chart.Chart {
	linked := *t.Chart
	linked.Templates = slices.Clip(linked.Templates)
	for _, file := range t.Chart.Templates {
		if markers && !IsPartial(file.Name) {
			linked.Templates = append(linked.Templates, &common.File{Name: file.Name + markerSuffix, Data: markerText})
		}
	}
	linked.SetDependencies()
	for _, subchart := range t.Subcharts {
		linked.AddDependency(subchart.link(markers))
	}
	return &linked
}

// Helm runs templates in the reverse order of their paths, and no path sorts between a name and that name with this suffix.
const markerSuffix = "\x00"

var markerText = []byte("{{ chartpackStarting .Template.Name }}")

// run does the job in this process.
func (j *job) run() (*outcome, error) {
	if j.Task == repeating {
		return j.loaded.render(j)
	}
	if j.Task == linting {
		warnings, err := lintFolder(j.LintDir, true, j.Options)
		return &outcome{Warnings: warnings}, shorten(err)
	}
	resolved, values, err := resolve(j.Chart.link(j.starting != nil), j.Options)
	if err != nil || j.Task == checkingValues {
		return &outcome{}, shorten(err)
	}
	renderer := engine.Engine{CustomTemplateFuncs: template.FuncMap{}}
	if j.Seed != nil {
		renderer.CustomTemplateFuncs = repeatableFunctions(j.Seed)
	}
	if j.HasCluster {
		renderer.CustomTemplateFuncs["lookup"] = j.lookup
	}
	if j.starting != nil {
		renderer.CustomTemplateFuncs["chartpackStarting"] = func(marker string) string {
			j.starting(strings.TrimSuffix(marker, markerSuffix))
			return ""
		}
	}
	files, err := renderer.RenderWithContext(context.Background(), resolved, values)
	if err != nil {
		return nil, shorten(err)
	}
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, markerSuffix) })
	if !j.trusted {
		err = j.checkOutput(resolved, files)
	}
	return &outcome{Files: files}, err
}

// checkOutput refuses output that would take too much memory to parse.
func (j *job) checkOutput(resolved *chart.Chart, files map[string]string) error {
	if err := j.checkSize(files); err != nil {
		return err
	}
	var budget textfile.Budget
	for _, crd := range resolved.CRDObjects() {
		if err := j.checkText(&budget, crd.Filename, crd.File.Data); err != nil {
			return err
		}
	}
	return j.checkDocuments(&budget, templateDocuments(files))
}

func (j *job) checkSize(files map[string]string) error {
	size, most := 0, baseOutput+2*j.Size
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if size += len(files[name]); size > most {
			return &LimitError{fmt.Sprintf("with the template %s, the output passes the limit of %d MiB; make it render less",
				name, most>>20)}
		}
	}
	return nil
}

func (j *job) checkDocuments(budget *textfile.Budget, documents []Document) error {
	for _, document := range documents {
		if err := j.checkText(budget, document.Source, []byte(document.Text)); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) checkText(budget *textfile.Budget, name string, text []byte) error {
	// Parsing so much may itself pass a limit.
	if j.starting != nil && len(text) > 1<<20 {
		j.starting(name)
	}
	if err := budget.CheckOutput("", text); err != nil {
		return &LimitError{fmt.Sprintf("in what %s renders, %v", name, err)}
	}
	return nil
}

var (
	tooManyIncludes = regexp.MustCompile(`nested reference name: (.*): unable to execute template$`)
	firstPlace      = regexp.MustCompile(`[^\s(]+:\d+:\d+`)
)

// shorten cuts Helm's error, which repeats each call that led to it and quotes whole templates.
func shorten(err error) error {
	const longest = 4000
	if err == nil {
		return nil
	}
	text := err.Error()
	end := text[max(0, len(text)-longest/2):]
	switch found := tooManyIncludes.FindStringSubmatch(end); {
	case found != nil:
		return &LimitError{fmt.Sprintf("%s: the template %q includes itself past the limit of 1,000 levels; end the recursion",
			firstPlace.FindString(text), found[1])}
	case strings.Contains(end, "exceeded maximum template depth"):
		return &LimitError{firstPlace.FindString(text) + ": a template calls itself past the limit of 100,000 levels; end the recursion"}
	case len(text) > longest:
		return errors.New(strings.ToValidUTF8(text[:longest/2]+" [...] "+end, ""))
	}
	return err
}

// LimitError says that a chart's templates or schema passed a limit, which no value that is missing explains.
type LimitError struct{ message string }

func (e *LimitError) Error() string { return e.message }
