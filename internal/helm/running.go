package helm

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
)

// runningEngine is Helm's engine, paused within a template that includes whichever file it is given next.
// A template's failure ends it.
type runningEngine struct {
	next    func() (string, bool)
	stop    func()
	context common.Values
	err     error
}

const driverText = `{{ $c := chartpackNext "" }}{{ range 1000000000 }}{{ $c = include $c.Template.Name $c | chartpackNext }}{{ end }}`

// startEngine takes a disposable chart.
func startEngine(c *chart.Chart, functions template.FuncMap) *runningEngine {
	// Helm runs the deepest path first.
	depth := 0
	for _, file := range (&Chart{chart: c}).Templates() {
		depth = max(depth, strings.Count(file.Path, "/"))
	}
	c.Templates = append(slices.Clip(c.Templates), &common.File{Name: strings.Repeat("x/", depth) + "driver", Data: []byte(driverText)})
	e := &runningEngine{}
	e.next, e.stop = iter.Pull(func(yield func(string) bool) {
		functions["chartpackNext"] = func(text string) (common.Values, error) {
			if !yield(text) {
				return nil, errors.New("stopped")
			}
			return e.context, nil
		}
		renderer := engine.Engine{CustomTemplateFuncs: functions}
		if _, e.err = renderer.RenderWithContext(context.Background(), c, common.Values{}); e.err == nil {
			e.err = errors.New("the chart renders nothing")
		}
	})
	e.next()
	return e
}

// run renders the file that the context names.
func (e *runningEngine) run(context common.Values) (string, error) {
	e.context = context
	text, _ := e.next()
	return text, e.err
}

// failure explains e.err without the driver's part in it. A limit is an error.
func (e *runningEngine) failure(file string) (*Failure, error) {
	text := e.err.Error()
	if _, message, found := strings.Cut(text, "): "); found && strings.HasPrefix(text, "execution error at (") {
		return &Failure{Template: file, Message: shorten(errors.New(message)).Error(), IsRefusal: true}, nil
	}
	if _, inner, found := strings.Cut(text, "error calling include:"); found {
		text = strings.TrimSpace(inner)
	}
	err := shorten(errors.New(text))
	if _, isLimit := errors.AsType[*LimitError](err); isLimit {
		return nil, err
	}
	return &Failure{Template: file, Message: err.Error()}, nil
}
