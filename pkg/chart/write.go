package chart

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
)

// Write puts each chart in dir, as the folder NAME and the package NAME-VERSION.tgz.
//
// Everything is staged and then swapped in, so no stale file stays in a folder and a killed
// process leaves no half-written chart. If a folder or file that chartpack did not write is
// in the way, nothing is written. Packages of other versions are left alone.
func Write(dir string, charts ...*Chart) error {
	var entries []localfs.Entry
	written := map[string]bool{}
	for _, c := range charts {
		if err := checkWritable(dir, c); err != nil {
			return err
		}
		if written[strings.ToLower(c.Name)] {
			return fmt.Errorf("two charts are called %s; rename one", c.Name)
		}
		written[strings.ToLower(c.Name)] = true
		files := make(map[string][]byte, len(c.Files))
		for _, file := range c.Files {
			files[file.Path] = file.Data
		}
		entries = append(entries, localfs.Entry{Name: c.Name, Files: files}, localfs.Entry{Name: c.PackageName(), Data: c.Package})
	}
	// A CRD chart from a build with another CRD layout would be taken for part of this one.
	for _, c := range charts {
		if crdChart := chartmeta.CRDChartName(c.Name); !written[strings.ToLower(crdChart)] {
			for _, name := range []string{crdChart, chartmeta.PackageName(crdChart, c.Version)} {
				if chartmeta.OnDisk(filepath.Join(dir, name))[chartmeta.CRDChartOf] == c.Name {
					entries = append(entries, localfs.Entry{Name: name, Remove: true})
				}
			}
		}
	}
	return localfs.Replace(dir, entries)
}

func checkWritable(dir string, c *Chart) error {
	for _, name := range []string{c.Name, c.PackageName()} {
		if !filepath.IsLocal(name) || name[0] == '.' || strings.ContainsAny(name, `/\`) {
			return fmt.Errorf("%q cannot be the name of a chart's folder or package", name)
		}
		path := filepath.Join(dir, name)
		if !localfs.IsVacant(path) && chartmeta.OnDisk(path)[chartmeta.Format] == "" {
			return fmt.Errorf("%s was not written by chartpack, so it stays; move it away, or choose another output folder", path)
		}
	}
	if repository := filepath.Join(dir, c.Name, ".git"); !localfs.IsVacant(repository) {
		return fmt.Errorf("%s would be lost; move it away, or choose another output folder", repository)
	}
	for _, file := range c.Files {
		if !fs.ValidPath(file.Path) || !filepath.IsLocal(filepath.FromSlash(file.Path)) {
			return fmt.Errorf("the chart %s cannot have a file at %q", c.Name, file.Path)
		}
	}
	return nil
}
