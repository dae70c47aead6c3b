package helm

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// A Repeater renders one chart many times, with the same result for the same options. The chart goes to each worker
// once, and its templates and schemas are parsed once. A checksum takes the place of each CRD's spec, which is
// larger than all else together. It is safe for concurrent use.
type Repeater struct{ job job }

// RepeatOptions is what a Repeater takes besides RenderOptions.
type RepeatOptions struct {
	// Version and AppVersion replace those of Chart.yaml, if they are set.
	Version, AppVersion string
	// WithoutAPIVersions are taken from the capabilities.
	WithoutAPIVersions []string
	// Skip lists templates that do not run, by their paths below the chart's folder. Others can still include them.
	Skip []string
	// Live are the objects that lookup finds by name, and Seed chooses what random functions give.
	Live []map[string]any
	Seed int
}

// Failure says why a chart does not render with some values.
type Failure struct {
	// Template is the file that failed, below the chart's folder, if one did.
	Template, Message string
	// IsRefusal marks the chart's own will: fail, required or its schema.
	IsRefusal bool
	// Keys are the values that a schema refuses or lacks.
	Keys []ValueKey
}

var repeaters atomic.Uint64

// Repeater prepares the chart for many renders.
func (c *Chart) Repeater() *Repeater {
	t := treeOf(c.chart, true)
	r := &Repeater{job{
		Task: repeating, Repeater: repeaters.Add(1), Chart: t, Size: sizeOf(c.chart),
		trusted: c.trusted, loaded: &loadedChart{tree: t},
	}}
	runtime.AddCleanup(r, (*loadedChart).close, r.job.loaded)
	return r
}

// Render returns the output, or why there is none. An error means that no further render is of use, as after a limit.
func (r *Repeater) Render(opts RenderOptions, more RepeatOptions) (*Rendered, *Failure, error) {
	defer runtime.KeepAlive(r)
	j := r.job
	j.Options, j.Repeat = opts, more
	result, err := perform(&j)
	if err != nil {
		return nil, nil, err
	}
	return result.Rendered, result.Failure, nil
}

// loadedChart is what a process keeps of a Repeater's chart between renders.
//
// Helm's engine parses every template on every render. So it is given an outline of the chart, in which each template
// only passes its context to an engine that has parsed the real ones and stays running. Helm still makes the contexts
// and chooses the order.
type loadedChart struct {
	tree *chartTree

	mutex   sync.Mutex
	outline *chart.Chart
	// engines has one for each set of enabled subcharts, as a disabled one defines nothing.
	engines map[string]*runningEngine
	schemas compiledSchemas
	outputs map[string]fileOutput
	opts    RepeatOptions
}

// fileOutput is what a file last gave, which is most often what it gives next.
type fileOutput struct {
	text      string
	documents []Document
}

func (l *loadedChart) close() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.stopEngines()
}

func (l *loadedChart) stopEngines() {
	for _, e := range l.engines {
		e.stop()
	}
	clear(l.engines)
}

func outlineOf(t *chartTree) *chart.Chart {
	outline := *t.Chart
	outline.Templates = nil
	for _, file := range t.Chart.Templates {
		if !IsPartial(file.Name) {
			outline.Templates = append(outline.Templates, &common.File{Name: file.Name, Data: []byte("{{run .Template.Name .}}")})
		}
	}
	outline.SetDependencies()
	for _, subchart := range t.Subcharts {
		outline.AddDependency(outlineOf(subchart))
	}
	return &outline
}

func (l *loadedChart) render(j *job) (*outcome, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.outline == nil {
		l.outline, l.engines = outlineOf(l.tree), map[string]*runningEngine{}
		l.schemas, l.outputs = compiledSchemas{}, map[string]fileOutput{}
	}
	l.opts = j.Repeat
	opts := j.Options
	opts.SkipSchema = true
	resolved, values, err := resolve(l.outline, opts)
	if err != nil {
		return &outcome{Failure: &Failure{Message: err.Error()}}, nil // The values are at fault.
	}
	if own, _ := values["Values"].(common.Values); !j.Options.SkipSchema {
		if failure := l.schemas.check(resolved, own); failure != nil {
			return &outcome{Failure: failure}, nil
		}
	}
	metadata := resolved.Metadata
	metadata.Version, metadata.AppVersion = cmp.Or(l.opts.Version, metadata.Version), cmp.Or(l.opts.AppVersion, metadata.AppVersion)
	if capabilities, ok := values["Capabilities"].(*common.Capabilities); ok && opts.Capabilities == nil {
		capabilities.APIVersions = slices.DeleteFunc(capabilities.APIVersions, func(version string) bool {
			return slices.Contains(l.opts.WithoutAPIVersions, version)
		})
	}
	files, failure, err := l.runTemplates(j, resolved, values)
	if failure != nil || err != nil {
		return &outcome{Failure: failure}, err
	}
	rendered, err := l.collect(j, resolved, files)
	return &outcome{Rendered: rendered}, err
}

func (l *loadedChart) runTemplates(j *job, resolved *chart.Chart, values common.Values) (map[string]string, *Failure, error) {
	const mostEngines = 8
	subcharts := fmt.Sprint(keysBelow(resolved, nil))
	if l.engines[subcharts] == nil {
		if len(l.engines) == mostEngines {
			l.stopEngines()
		}
		whole, err := withoutDisabled(l.tree.link(false), j.Options.Values)
		if err != nil {
			return nil, nil, err
		}
		functions := repeatableFunctions(&l.opts.Seed)
		functions["lookup"] = l.lookup
		l.engines[subcharts] = startEngine(whole, functions)
	}
	running, files, last := l.engines[subcharts], map[string]string{}, ""
	run := func(file string, context common.Values) (_ string, err error) {
		if _, last, _ = strings.Cut(file, "/"); !slices.Contains(l.opts.Skip, last) {
			if j.starting != nil {
				j.starting(file)
			}
			files[file], err = running.run(context)
		}
		return "", err
	}
	renderer := engine.Engine{CustomTemplateFuncs: template.FuncMap{"run": run}}
	_, err := renderer.RenderWithContext(context.Background(), resolved, values)
	if running.err == nil {
		return files, nil, err
	}
	delete(l.engines, subcharts)
	failure, err := running.failure(last)
	return nil, failure, err
}

func (l *loadedChart) lookup(apiVersion, kind, namespace, name string) (map[string]any, error) {
	for _, live := range l.opts.Live {
		metadata, _ := live["metadata"].(map[string]any)
		if live["apiVersion"] == apiVersion && live["kind"] == kind && metadata["namespace"] == namespace && metadata["name"] == name {
			copied, err := tree.FromValue(live) // A template may change it.
			return AsValues(copied), err
		}
	}
	return map[string]any{}, nil
}

func (l *loadedChart) collect(j *job, resolved *chart.Chart, files map[string]string) (*Rendered, error) {
	if err := j.checkSize(files); err != nil {
		return nil, err
	}
	var unchecked []Document
	documentsOf := func(source, text string) []Document {
		if last, known := l.outputs[source]; known && last.text == text {
			return last.documents
		}
		documents := appendDocuments(nil, source, strings.ReplaceAll(text, noValue, ""))
		for i := range documents {
			documents[i].Text = withoutCRDSpec(documents[i].Text)
		}
		l.outputs[source], unchecked = fileOutput{text, documents}, append(unchecked, documents...)
		return documents
	}
	rendered := &Rendered{Notes: strings.ReplaceAll(files[path.Join(resolved.Name(), "templates", "NOTES.txt")], noValue, "")}
	for _, source := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasSuffix(source, "NOTES.txt") {
			rendered.Documents = append(rendered.Documents, documentsOf(source, files[source])...)
		}
	}
	for _, crd := range resolved.CRDObjects() {
		last, known := l.outputs[crd.Filename]
		if !known {
			last.documents = documentsOf(crd.Filename, string(crd.File.Data))
		}
		rendered.CRDFiles = append(rendered.CRDFiles, last.documents...)
	}
	err := j.checkDocuments(new(textfile.Budget), unchecked)
	if err != nil {
		clear(l.outputs)
	}
	return rendered, err
}

// noValue is what a template prints for a missing key, and Helm removes.
const noValue = "<no value>"

var crdKind = regexp.MustCompile(`^ +["']?CustomResourceDefinition\b`)

// withoutCRDSpec puts a checksum in the place of a CRD's spec, if that is written as a block.
func withoutCRDSpec(document string) string {
	before, spec, found := strings.Cut(document, "\nspec:\n")
	if _, kind, _ := strings.Cut("\n"+before, "\nkind:"); !found || !crdKind.MatchString(kind[:min(len(kind), 80)]) {
		return document
	}
	end := 0
	for line := range strings.Lines(spec) {
		if !strings.ContainsAny(line[:1], " #\r\n") {
			break
		}
		end += len(line)
	}
	return fmt.Sprintf("%s\nspec: %d\n%s", before, crc32.ChecksumIEEE([]byte(spec[:end])), spec[end:])
}
