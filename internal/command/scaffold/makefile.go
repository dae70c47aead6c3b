package scaffold

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/base/textfile"
)

// planMakefile adds the target helm-chart to the end of the makefile that make would read.
func (r *Result) planMakefile() error {
	name, old, err := readMakefile()
	if err != nil {
		return err
	}
	if hasTarget(old, "helm-chart") {
		r.keep(name)
		return nil
	}
	// Kubebuilder's target manifests generates the CRDs and RBAC that the chart must carry.
	target, err := render("Makefile", hasTarget(old, "manifests"))
	if err != nil {
		return err
	}
	if name == "" {
		r.create("Makefile", target)
		return nil
	}
	addition := append([]byte("\n"), target...)
	if len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
		addition = append([]byte("\n"), addition...)
	}
	if bytes.Contains(old, []byte("\r\n")) {
		addition = bytes.ReplaceAll(addition, []byte("\n"), []byte("\r\n"))
	}
	r.Files = append(r.Files, File{name, Extended, localfs.Addition{Path: name, Data: addition, Append: true}})
	return nil
}

// readMakefile returns no name if there is no makefile.
func readMakefile() (name string, data []byte, err error) {
	// The listing has the true spelling on a case-insensitive disk.
	entries, err := os.ReadDir(".")
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == name }) {
			data, err = os.ReadFile(name)
			return name, data, err
		}
	}
	return "", nil, err
}

func hasTarget(makefile []byte, target string) bool {
	for line := range strings.Lines(string(textfile.Decode(makefile))) {
		line, _, _ = strings.Cut(line, "#")
		targets, rest, isRule := strings.Cut(line, ":")
		if isRule && line[0] != '\t' && !strings.HasPrefix(rest, "=") && !strings.Contains(targets, "=") &&
			slices.Contains(strings.Fields(targets), target) {
			return true
		}
	}
	return false
}
