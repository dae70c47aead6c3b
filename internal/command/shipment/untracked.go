package shipment

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/command/project"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/remote/git"
)

// untrackedFiles finds what goes into a package and git ignores. A starter is packed whole, so git must also track its files.
func (g *gate) untrackedFiles(ctx context.Context, c candidate, owners []*project.Chart) []findings.Finding {
	if g.checkedFiles[c.owner] && g.built[c.owner] != nil {
		return nil // The chart that a CRD chart serves has the same.
	}
	g.checkedFiles[c.owner] = true
	// inStarter has every file to check, and says which are a starter's.
	inStarter := map[string]bool{}
	for _, owner := range owners {
		if b := g.built[owner]; b != nil {
			for _, file := range g.project.Shipped(b) {
				inStarter[file] = false
			}
			// It decides whether the build passes, so a checkout must have it too.
			if drift := owner.Settings.Drift; drift != "" {
				inStarter[localfs.RealPath(drift)], g.driftFiles = true, append(g.driftFiles, localfs.RealPath(drift))
			}
		}
	}
	for _, owner := range owners {
		if name, packed := g.packedFor(owner, c); owner.Settings.Starter != "" && packed != nil {
			for _, file := range starterFiles(localfs.RealPath(owner.Settings.Starter), "", name, packed) {
				inStarter[file] = true
			}
		}
	}
	byRepository := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(inStarter)) {
		// A remote base is gone by now, and a folder has no content of its own.
		if info, err := os.Lstat(file); err == nil && !info.IsDir() {
			root := repositoryOf(filepath.Dir(file))
			byRepository[root] = append(byRepository[root], file)
		}
	}
	delete(byRepository, "")
	var found []findings.Finding
	for _, root := range slices.Sorted(maps.Keys(byRepository)) {
		found = append(found, g.askGit(ctx, root, byRepository[root], inStarter)...)
	}
	return found
}

// packedFor returns the name and the files of the chart that owner's starter went into: the candidate, or one that it embeds.
func (g *gate) packedFor(owner *project.Chart, c candidate) (name string, paths []string) {
	if b := g.built[owner]; b != nil {
		for _, file := range b.Chart.Files {
			paths = append(paths, file.Path)
		}
		return b.Chart.Name, paths
	}
	for _, chart := range append([]*helm.Chart{c.chart}, slices.Collect(maps.Values(c.chart.Subcharts()))...) {
		name = chart.Metadata().Name
		if name == owner.Name || owner.Name == "" && chart == c.chart && !c.isCRDChart() {
			for _, file := range chart.Files() {
				paths = append(paths, file.Path)
			}
			return name, paths
		}
	}
	return "", nil
}

// starterFiles lists the files of the folder dir that became one of a chart's, whose paths start with prefix.
// A link gives the file that it leads to as well.
func starterFiles(dir, prefix, name string, packed []string) []string {
	var files []string
	entries, _ := os.ReadDir(dir) // What cannot be listed was not packed.
	for _, entry := range entries {
		file, inChart := filepath.Join(dir, entry.Name()), path.Join(prefix, strings.ReplaceAll(entry.Name(), "<CHARTNAME>", name))
		var found []string
		switch {
		case slices.ContainsFunc(packed, func(p string) bool { return strings.HasPrefix(p, inChart+"/") }):
			found = starterFiles(localfs.RealPath(file), inChart, name, packed)
		case inChart == "requirements.yaml", slices.ContainsFunc(packed, func(p string) bool { return strings.EqualFold(p, inChart) }):
			found = []string{localfs.RealPath(file)}
		}
		if files = append(files, found...); len(found) > 0 && entry.Type()&os.ModeSymlink != 0 {
			files = append(files, file)
		}
	}
	return files
}

// repositoryOf returns the top of the innermost work tree that has dir, or "".
func repositoryOf(dir string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

func (g *gate) askGit(ctx context.Context, root string, files []string, inStarter map[string]bool) []findings.Finding {
	repo, names := git.Repo{Dir: root}, make([]string, len(files))
	for i, file := range files {
		names[i], _ = filepath.Rel(root, file) // It lies below.
	}
	var tracked map[string]bool
	ignored, err := repo.Ignored(ctx, names)
	if err == nil && slices.ContainsFunc(files, func(file string) bool { return inStarter[file] }) {
		tracked, err = repo.Tracked(ctx)
	}
	about := func(file, sentence, remedy string) findings.Finding {
		if relative, err := filepath.Rel(localfs.RealPath(g.project.Dir), file); err == nil {
			file = filepath.ToSlash(relative)
		}
		return findings.UntrackedFile.About(nil, file, sentence).InFile(file).Fix(remedy)
	}
	switch {
	case errors.Is(err, git.ErrNoRepository) && !errors.Is(err, exec.ErrNotFound):
		return nil
	case err != nil:
		sentence := "git cannot read %s to say which files it ignores: " + oneLine(err.Error())
		return []findings.Finding{about(filepath.Join(root, ".git"), sentence, "")}
	}
	var found []findings.Finding
	for i, file := range files {
		switch {
		case slices.Contains(g.driftFiles, file) && !tracked[names[i]]:
			found = append(found, about(file, "git does not track the drift file %s, so the tag would not build", "commit it"))
		case inStarter[file] && !tracked[names[i]]:
			found = append(found, about(file, "git does not track %s, which the starter would publish",
				"commit it, or list it in the starter's .helmignore"))
		case ignored[names[i]]:
			found = append(found, about(file, "git ignores %s, whose content would be published",
				"commit it, or take it out of the source"))
		}
	}
	return found
}
