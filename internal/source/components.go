package source

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/base/textfile"
)

// inclusion is an entry of a kustomization's components. Both folders are real paths.
type inclusion struct{ host, component string }

func inclusionOf(host, entry string) inclusion {
	return inclusion{host, localfs.RealPath(filepath.Join(host, entry))}
}

// componentChange is what one build does to the components that the kustomizations list.
type componentChange struct {
	// host is the folder of the kustomization that gains the added entries.
	host    string
	added   []string
	removed []inclusion
}

// WithComponents builds the source again with the Components in dirs after its own.
// Nothing is written, and several calls may run at once.
func (s *Set) WithComponents(ctx context.Context, dirs []string) (*Set, error) {
	return s.rebuild(ctx, "", dirs, nil)
}

// Overlay is a set that builds on a base, or stands beside it, and that can be built with some of a list of Components.
type Overlay struct {
	*Set
	components []string
	// host is the base's folder, or "" if the overlay does not contain the base.
	host string
	// included has, for each component, the entries by which the overlay already includes it.
	included [][]inclusion
}

// Over returns s as an overlay of base, for the Components in dirs.
func (s *Set) Over(base *Set, dirs []string) *Overlay {
	o := &Overlay{Set: s, components: dirs, included: make([][]inclusion, len(dirs))}
	if base.project != nil && slices.Contains(s.folders, base.project.root) {
		o.host = base.project.root
	}
	folders := make([]string, len(dirs))
	for i, dir := range dirs {
		folders[i] = localfs.RealPath(dir)
	}
	for _, entry := range s.inclusions {
		// What the base or another of the components includes is a part of that.
		if i := slices.Index(folders, entry.component); i >= 0 && !slices.Contains(base.inclusions, entry) && !slices.Contains(folders, entry.host) {
			o.included[i] = append(o.included[i], entry)
		}
	}
	return o
}

// Includes reports whether the overlay's own kustomizations list the component with that index.
func (o *Overlay) Includes(index int) bool { return len(o.included[index]) > 0 }

// With builds the overlay with just the components that have those indexes. One that it includes stays in its place.
// The others follow the base's own components or, if it does not contain the base, its own.
func (o *Overlay) With(ctx context.Context, indexes []int) (*Set, error) {
	var added []string
	var removed []inclusion
	for i, dir := range o.components {
		if !slices.Contains(indexes, i) {
			removed = append(removed, o.included[i]...)
		} else if !o.Includes(i) {
			added = append(added, dir)
		}
	}
	return o.rebuild(ctx, o.host, added, removed)
}

// rebuild adds dirs to the kustomization in host, or to the top one if host is "".
func (s *Set) rebuild(ctx context.Context, host string, dirs []string, removed []inclusion) (*Set, error) {
	if len(dirs)+len(removed) == 0 {
		return s, nil
	}
	return loading(ctx, func() (*Set, error) {
		next := &Set{label: s.label, opts: s.opts, filters: s.filters, home: s.home, project: s.project, components: slices.Concat(s.components, dirs)}
		next.opts.AllowUnmatched = true
		if next.project == nil {
			next.project = projectOfObjects(s.all, dirs[0], s.opts)
		}
		if host == "" {
			host = next.project.root
		}
		added, err := entriesFor(host, next.components)
		if err != nil {
			return nil, err
		}
		if next.built, err = next.project.build(ctx, componentChange{host, added, removed}); err != nil {
			return nil, err
		}
		if err := next.finish(); err != nil {
			return nil, err
		}
		return next, nil
	})
}

// entriesFor spells dirs as the kustomization in host would list them.
func entriesFor(host string, dirs []string) ([]string, error) {
	entries := make([]string, len(dirs))
	for i, dir := range dirs {
		if kustomizationFile(dir) == "" {
			return nil, fmt.Errorf("%s has no kustomization.yaml; name the folder of a kustomize Component", displayPath(dir))
		}
		path, err := filepath.Rel(host, localfs.RealPath(dir))
		if err != nil {
			return nil, fmt.Errorf("the component %s must be on the same drive as the source: %w", dir, err)
		}
		// The dot keeps kustomize from taking a folder such as github.com/x/y for a repository.
		entries[i] = "./" + filepath.ToSlash(path)
	}
	return entries, nil
}

// changeComponents notes the components of k, which is read from in for the folder dir, and makes the build's change to them.
func (d *buildDisk) changeComponents(in *input, dir string, k *types.Kustomization) (changed bool, err error) {
	var added, kept []string
	if dir == d.change.host {
		added = d.change.added
	}
	d.visited = append(d.visited, dir)
	for _, entry := range k.Components {
		own := inclusionOf(dir, entry)
		if slices.ContainsFunc(added, func(other string) bool { return filepath.Join(dir, other) == own.component }) {
			return false, textfile.Errorf(displayPath(in.path), in.lineWith(entry),
				"the component %s is always on here; remove it from components to make it a feature", entry)
		}
		if !slices.Contains(d.change.removed, own) {
			kept, d.inclusions = append(kept, entry), append(d.inclusions, own)
		}
	}
	changed = len(added) > 0 || len(kept) < len(k.Components)
	k.Components = slices.Concat(kept, added)
	return changed, nil
}
