// Package split is the slice command: it sorts YAML documents into files by kubectl-slice's rules.
// The documents keep their text, and need not be Kubernetes objects.
package split

import (
	"context"
	"slices"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/base/work"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
)

// Options says what to read, which documents to keep, and how to name their files.
type Options struct {
	Input      Input
	Filters    Filters
	Template   string
	SortByKind bool
}

// File is the documents that the template gave one name.
type File struct {
	// Name is a clean path within the output folder.
	Name string
	// Text lacks the last line break.
	Text []byte
	// kind is that of the last document, by which kubectl-slice sorts a file.
	kind string
}

// Result is what there is to write.
type Result struct {
	Files []File
	// Skipped gives the place of each document that was left out, and the reason.
	Skipped  []string
	Warnings []string
	// Inputs is all that was read.
	Inputs localfs.Inputs
}

// Splitter is a set of options that has been checked.
type Splitter struct {
	opts  Options
	namer namer
}

// New checks the options. It reads nothing.
func New(opts Options) (*Splitter, error) {
	if err := opts.Filters.check(); err != nil {
		return nil, err
	}
	namer, err := newNamer(opts.Template)
	if err != nil {
		return nil, err
	}
	return &Splitter{opts, namer}, nil
}

// Split reads the whole input, and writes nothing.
func (s *Splitter) Split(ctx context.Context) (*Result, error) {
	return work.Interruptibly(ctx, func() (*Result, error) {
		result := &Result{}
		documents, warnings, err := s.opts.Input.read(ctx, &result.Inputs)
		if err != nil {
			return nil, err
		}
		result.Warnings = warnings
		positions := map[string]int{}
		for _, doc := range documents {
			if err := s.place(doc, result, positions); err != nil {
				return nil, err
			}
		}
		if s.opts.SortByKind {
			slices.SortStableFunc(result.Files, func(a, b File) int { return kinds.Compare(a.kind, b.kind) })
		}
		return result, nil
	})
}

func (s *Splitter) place(doc document, result *Result, positions map[string]int) error {
	if err := doc.parse(); err != nil {
		return err
	}
	reason, err := s.opts.Filters.reasonToSkip(doc)
	if err != nil {
		return err
	}
	if reason != "" {
		result.Skipped = append(result.Skipped, doc.errorf("skipped, as %s", reason).Error())
		return nil
	}
	name, err := s.namer.name(doc)
	if err != nil {
		return err
	}
	at, seen := positions[name]
	if !seen {
		at, positions[name] = len(result.Files), len(result.Files)
		result.Files = append(result.Files, File{Name: name})
	}
	file := &result.Files[at]
	if seen {
		file.Text = append(file.Text, "\n---\n"...)
	}
	file.Text, file.kind = append(file.Text, doc.text...), doc.field("kind")
	return nil
}
