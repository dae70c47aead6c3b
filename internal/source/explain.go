package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/base/textfile"
)

// explain gives a failed build the file, line and remedy that kustomize's errors lack.
func (d *buildDisk) explain(err error) error {
	if d.refusal != nil {
		return d.refusal
	}
	message := withoutCredentials(err.Error())
	if unwritable := checkTempDir(message); unwritable != nil {
		return fmt.Errorf("kustomize cannot build %s: %w", displayPath(d.project.root), unwritable)
	}
	if strings.Contains(message, "already registered id") {
		if twin := d.findTwin(message); twin != nil {
			return twin
		}
	}
	if found := cmp.Or(d.errorInLastFile(message), d.errorInEntries(message), d.strayPatch(message)); found != nil {
		return found
	}
	if containsAny(message, "already defined", "unsupported value", "map merge") {
		if found := d.errorInObjects(func(error) bool { return true }); found != nil {
			return found
		}
	}
	return fmt.Errorf("kustomize cannot build %s: %s; %s", displayPath(d.project.root), d.tidy(message), remedyFor(message))
}

// checkTempDir looks at the temporary folder if kustomize failed to clone a base or run Helm there.
func checkTempDir(message string) error {
	if !containsAny(message, filepath.Join(os.TempDir(), "kustomize-"), "tmp dir", "stat "+os.TempDir()+":") {
		return nil
	}
	dir, err := localfs.TempDir("chartpack-check-")
	if err == nil {
		_ = os.Remove(dir)
	}
	return err
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func remedyFor(message string) string {
	switch {
	case strings.Contains(message, "is not in or below"):
		return "move the file there, or pass --load-restrictor LoadRestrictionsNone"
	case strings.Contains(message, "--enable-helm"):
		return "pass --enable-helm, or set enableHelm in chartpack.yaml"
	case strings.Contains(message, "external plugins disabled"):
		return `for plugins, pipe "kustomize build" into "chartpack build -"`
	case containsAny(message, "no matches for Id", "no resource matches"):
		return "give the patch the kind, name and namespace of an object in the resources"
	}
	return `fix the kustomization so that "kustomize build" accepts it`
}

// tidy drops the attempts to read a folder as a file, which kustomize reports for each level above an error.
func (d *buildDisk) tidy(message string) string {
	const lastLevel = "recursed accumulation of path "
	if at := strings.LastIndex(message, lastLevel); at >= 0 {
		message = "in " + message[at+len(lastLevel):]
	}
	if cwd, err := os.Getwd(); err == nil && filepath.Dir(cwd) != cwd {
		message = strings.ReplaceAll(message, localfs.RealPath(cwd)+string(filepath.Separator), "")
	}
	return strings.TrimRight(message, ". \n")
}

// errorInLastFile checks the file that kustomize read last, as it parses each one at once.
func (d *buildDisk) errorInLastFile(message string) error {
	if len(d.readings) == 0 {
		return nil
	}
	last := d.readings[len(d.readings)-1]
	if last.role == asData {
		return nil
	}
	cleaned, _ := last.cleaned()
	blamed := last.role == asObjects && strings.Contains(message, filepath.Base(last.path)+"'")
	for _, doc := range cleaned.docs {
		if _, err := doc.parse(&budget{}); err != nil {
			return err
		}
		if !blamed {
			continue
		}
		if _, err := doc.manifests(&budget{}); err != nil {
			return err
		}
	}
	file := displayPath(last.path)
	switch _, unknown, found := strings.Cut(message, `unknown field "`); {
	case blamed && strings.Contains(message, "empty item at "):
		return textfile.Errorf(file, last.lineWith("-\n"), "a list has an empty item; remove it or fill it in")
	case last.role != asKustomization || last.kustomization() != nil:
		return nil
	case found:
		key := strings.TrimRight(strings.Split(unknown, `"`)[0], `\`)
		return textfile.Errorf(file, last.lineWith(key+":"), "a kustomization has no key %q; check its spelling and indentation", key)
	}
	_, problem, _ := strings.Cut(message, "invalid Kustomization: ")
	_, field, _ := strings.Cut(problem, "Kustomization.")
	field, _, _ = strings.Cut(strings.ReplaceAll(field, ".", " "), " ")
	return textfile.Errorf(file, last.lineWith(field+":"), "this is not a valid kustomization: %s; fix that field", cmp.Or(problem, message))
}

// errorInEntries finds a resource or component that does not exist, or that kustomize may not load.
func (d *buildDisk) errorInEntries(message string) error {
	for _, r := range slices.Backward(d.readings) {
		if r.role != asKustomization || r.kustomization() == nil {
			continue
		}
		k := r.kustomization()
		for _, entry := range slices.Concat(k.Resources, k.Bases, k.Components) { //nolint:staticcheck // Sources still use bases.
			if strings.Contains(message, "from '"+entry+"': security; ") && strings.Contains(message, "file is not directory") {
				return textfile.Errorf(displayPath(r.path), r.lineWith(entry), "%s is outside this folder; %s", entry, remedyFor(message))
			}
			path := filepath.Join(filepath.Dir(r.path), entry)
			remote := containsAny(entry, ":", "?", "github.com/")
			if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) && !remote && d.project.virtual[path] == nil && strings.Contains(message, filepath.Base(path)) {
				return textfile.Errorf(displayPath(r.path), r.lineWith(entry), "%s does not exist; fix the path, or remove the entry", entry)
			}
		}
	}
	return nil
}

// strayPatch finds the patch file whose object is not among the resources.
func (d *buildDisk) strayPatch(message string) error {
	_, id, found := strings.Cut(message, "no matches for Id ")
	for _, r := range slices.Backward(d.readings) {
		if !found || r.role != asSettings {
			continue
		}
		cleaned, _ := r.cleaned()
		for _, doc := range cleaned.docs {
			patches, _ := doc.manifests(&budget{})
			for _, m := range patches {
				if strings.HasPrefix(id, m.Kind+".") && strings.Contains(id, "/"+m.Name+".") {
					return textfile.Errorf(m.file, m.line, "there is no %s to patch; %s", m.ID, remedyFor(message))
				}
			}
		}
	}
	return nil
}

func (in *input) lineWith(needle string) int {
	text := textfile.Decode(in.raw)
	number := 0
	for line := range bytes.Lines(text) {
		if number++; hasContent(line) && bytes.Contains(line, []byte(needle)) {
			return number
		}
	}
	return 0
}

// objectDocuments returns the documents of the resources that the build read.
func (d *buildDisk) objectDocuments() []document {
	var docs []document
	for _, r := range d.readings {
		if r.role == asObjects {
			cleaned, _ := r.cleaned()
			docs = append(docs, cleaned.docs...)
		}
	}
	return docs
}

func (d *buildDisk) findTwin(message string) error {
	var named []manifest
	for _, doc := range d.objectDocuments() {
		manifests, _ := doc.manifests(&budget{})
		for _, m := range manifests {
			if strings.Contains(message, "id: "+m.Kind+".") && strings.Contains(message, m.Name+".") {
				named = append(named, m)
			}
		}
	}
	return findTwins(named)
}

func (d *buildDisk) errorInObjects(fits func(error) bool) error {
	for _, doc := range d.objectDocuments() {
		if _, err := doc.manifests(&budget{}); err != nil && fits(err) {
			return err
		}
	}
	return nil
}

// locate traces an error in kustomize's output back to the file that has it, if one does.
func (d *buildDisk) locate(err error) error {
	invalid, ok := errors.AsType[*outputError](err)
	if !ok {
		return err
	}
	// The object's name may have changed on the way, so it is left out of the comparison.
	before, after, _ := strings.Cut(invalid.problem, invalid.object)
	return cmp.Or(d.errorInObjects(func(found error) bool {
		return strings.Contains(found.Error(), before) && strings.HasSuffix(found.Error(), after)
	}), err)
}
