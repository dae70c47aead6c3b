// Package chart turns a source's objects into a Helm chart, proves that the
// chart renders them back, and packages it.
package chart

import (
	"context"
	"fmt"

	"github.com/chartpack/chartpack/internal/base/work"
	"github.com/chartpack/chartpack/internal/generate/chartdir"
	"github.com/chartpack/chartpack/internal/source"
	"github.com/chartpack/chartpack/pkg/slice"
)

// Build makes the chart of a source, in memory; Write puts it on disk. It
// fails unless Helm's engine renders the source's objects from the chart, by
// default and with each feature and profile. A nil source gives a bundle: a
// chart of nothing but its dependencies and its starter. Build returns as soon as ctx ends.
func Build(ctx context.Context, set *slice.Set, opts Options) (*Result, error) {
	return work.Interruptibly(ctx, func() (*Result, error) { return build(ctx, source.Unwrap(set), opts) })
}

func build(ctx context.Context, set *source.Set, opts Options) (*Result, error) {
	b, err := newBuilder(ctx, set, opts)
	if err != nil {
		return nil, err
	}
	b.step(ctx, "writing templates")
	parts, err := b.layOut(ctx)
	if err != nil {
		return nil, err
	}
	b.step(ctx, "verifying")
	for _, p := range parts {
		built, err := p.prove(ctx)
		if err != nil {
			return nil, err
		}
		if p.companion {
			b.result.CRDChart = built
		} else {
			b.result.Chart = built
		}
	}
	b.report(parts)
	return b.result, nil
}

// builder holds what the charts of one build share.
type builder struct {
	opts    Options
	set     *source.Set
	starter *chartdir.Starter
	members []member
	model
	result *Result
}

func newBuilder(ctx context.Context, set *source.Set, opts Options) (*builder, error) {
	if err := opts.check(set != nil); err != nil {
		return nil, err
	}
	b := &builder{opts: opts, set: set, result: &Result{}}
	var err error
	if b.starter, err = chartdir.LoadStarter(opts.Starter, opts.Name); err != nil {
		return nil, err
	}
	if err := b.loadMembers(); err != nil {
		return nil, err
	}
	return b, b.readSource(ctx)
}

func (b *builder) step(ctx context.Context, name string) {
	if b.opts.Progress != nil && ctx.Err() == nil {
		b.opts.Progress(name)
	}
}

func (b *builder) notef(format string, arguments ...any) {
	b.result.Notes = append(b.result.Notes, fmt.Sprintf(format, arguments...))
}

func (b *builder) warnf(format string, arguments ...any) {
	b.result.Warnings = append(b.result.Warnings, fmt.Sprintf(format, arguments...))
}
