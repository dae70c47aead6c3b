package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/command/chartref"
	"github.com/chartpack/chartpack/internal/command/project"
	"github.com/chartpack/chartpack/internal/remote/git"
	"github.com/chartpack/chartpack/internal/source"
	"github.com/chartpack/chartpack/pkg/chart"
)

const revisionScheme = "git:"

// IsSource reports whether a side names a path to build, rather than a revision or a finished chart.
func IsSource(reference string) bool {
	return !strings.HasPrefix(reference, revisionScheme) && !chartref.IsChart(reference)
}

// Load opens a finished chart, or builds git:REV, a source or, given "", the work tree. It also returns what it built.
func Load(ctx context.Context, reference string, opts project.Options) (Side, []*project.Built, error) {
	side := Side{Label: cmp.Or(textfmt.WithoutCredentials(reference), "work tree")}
	opts.OnlyLook, opts.OnDrift = true, chart.IgnoreDrift
	if revision, ok := strings.CutPrefix(reference, revisionScheme); ok {
		built, err := side.buildRevision(ctx, revision, opts)
		if err != nil {
			err = fmt.Errorf("building %s: %w", reference, err)
		}
		return side, built, err
	}
	if reference != "" && chartref.IsChart(reference) {
		pair, err := chartref.Open(ctx, reference, chartref.Options{Fetch: opts.Fetch})
		side.Charts = []chartref.Pair{pair}
		return side, nil, err
	}
	if _, err := os.Stat(reference); errors.Is(err, os.ErrNotExist) && reference != "" && reference != source.Stdin {
		return side, nil, fmt.Errorf("%s does not exist; for a git revision, write git:%[1]s", reference)
	}
	opts.Source = cmp.Or(reference, opts.Source)
	p, err := project.Open(ctx, opts)
	if err != nil {
		return side, nil, err
	}
	built, err := side.build(ctx, p, opts)
	return side, built, err
}

func (s *Side) build(ctx context.Context, p *project.Project, opts project.Options) ([]*project.Built, error) {
	built, err := p.Build(ctx)
	if err != nil {
		return nil, err
	}
	s.FromSource = true
	results := make([]*chart.Result, len(built))
	for i, b := range built {
		results[i] = b.Result
	}
	for _, b := range built {
		if !b.Planned.Selected {
			continue
		}
		pair, err := chartref.FromBuild(ctx, b.Result, results, opts.Fetch)
		if err != nil {
			return nil, err
		}
		s.Charts = append(s.Charts, pair)
	}
	return built, nil
}

func (s *Side) buildRevision(ctx context.Context, name string, opts project.Options) ([]*project.Built, error) {
	repo, commit, err := findCommit(ctx, name, cmp.Or(opts.Config, opts.Source, "."))
	if err != nil {
		return nil, err
	}
	scratch, err := localfs.TempDir("chartpack-revision-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	// The copy is as deep as the work tree, so that a path that climbs out of it finds nothing.
	scratch = localfs.RealPath(scratch)
	exported := filepath.Join(scratch, strings.TrimPrefix(repo.Dir, filepath.VolumeName(repo.Dir)))
	missing, err := repo.Export(ctx, commit, exported)
	if err != nil {
		return nil, err
	}
	opts.Revision = &project.Revision{Name: commit, Root: repo.Dir, Tree: exported}
	built, err := s.buildExported(ctx, opts)
	if _, misused := errors.AsType[project.UsageError](err); err == nil || misused {
		return built, err
	}
	return nil, explainRevision(err, scratch, exported, missing)
}

// findCommit resolves a revision in the repository that contains the path near.
func findCommit(ctx context.Context, name, near string) (repo git.Repo, commit string, err error) {
	if name == "" {
		return repo, "", project.Usagef("git: names no revision; write it like git:v1.2.3 or git:origin/main")
	}
	repo.Dir = localfs.NearestDir(near)
	// A source within a submodule belongs to the revision of the repository that the user is in.
	if here, err := (git.Repo{}).Root(ctx); err == nil && within(here, repo.Dir) {
		repo.Dir = here
	}
	if repo.Dir, err = repo.Root(ctx); err != nil {
		return repo, "", err
	}
	found, err := repo.Resolve(ctx, name)
	switch {
	case err != nil || found.Hash != "":
		return repo, found.Hash, err
	case found.Shallow:
		return repo, "", errors.New("this shallow clone lacks that revision; run `git fetch --unshallow --tags`, or give actions/checkout `fetch-depth: 0`")
	}
	return repo, "", errors.New("git has no such revision; check its spelling, or run `git fetch --tags`")
}

func (s *Side) buildExported(ctx context.Context, opts project.Options) ([]*project.Built, error) {
	p, err := project.Open(ctx, opts)
	if err != nil {
		return nil, err
	}
	charts, err := p.Plan(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range charts {
		// To read today's files in the revision's name would hide every change.
		if path := c.Settings.Source; !c.Settings.IsBundle() && !within(opts.Revision.Tree, path) {
			return nil, fmt.Errorf("the source %s is not part of the revision; name it by a relative path, from a config within the repository", path)
		}
	}
	return s.build(ctx, p, opts)
}

// explainRevision puts an error in terms of the repository, as the copy is gone by the time anyone reads it.
func explainRevision(err error, scratch, exported string, missing []string) error {
	text := strings.NewReplacer(exported+string(filepath.Separator), "", exported, ".").Replace(err.Error())
	absent := strings.Contains(text, scratch) || strings.Contains(text, "does not exist")
	if text = strings.ReplaceAll(text, scratch, ""); absent && len(missing) == 0 {
		text += "\nA revision contains only what is in the repository. If the source needs other files, compare packages built from each state"
	}
	if len(missing) > 0 {
		text += fmt.Sprintf("\nThis clone lacks the revision's commit of the submodule %s; run `git submodule update --init --recursive`, and `git fetch` within it",
			strings.Join(missing, ", "))
	}
	return errors.New(text)
}

func within(dir, path string) bool {
	_, inside := localfs.Below(dir, path)
	return inside
}
