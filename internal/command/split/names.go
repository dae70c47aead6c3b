package split

import (
	"fmt"
	"path/filepath"
	"strings"
	"text/template"
)

// DefaultTemplate gives kubectl-slice's default file names.
const DefaultTemplate = "{{.kind | lower}}-{{.metadata.name}}.yaml"

// namer gives each document the name of its file.
type namer struct{ template *template.Template }

func newNamer(text string) (namer, error) {
	parsed, err := template.New("--template").Funcs(functions()).Parse(text)
	if err != nil {
		return namer{}, fmt.Errorf("the name template is not valid: %s", withoutPrefix(err))
	}
	return namer{parsed}, nil
}

func withoutPrefix(err error) string { return strings.TrimPrefix(err.Error(), "template: ") }

func (n namer) name(doc document) (string, error) {
	var out strings.Builder
	if err := n.template.Execute(&out, doc.value); err != nil {
		return "", doc.errorf("cannot name the document's file: %s; change the template, or filter the document out", withoutPrefix(err))
	}
	// A field that the document lacks is empty, and a template may be written on several lines.
	given := strings.NewReplacer("<no value>", "", "\n", "", "\r", "").Replace(strings.TrimSpace(out.String()))
	if _, base := filepath.Split(given); base == "" || given == filepath.Ext(given) || base == "." {
		return "", doc.errorf("the template gives %q, which has no file name; use its function default, or leave the document out with --skip-non-k8s", given)
	}
	// An empty first folder, such as the namespace of a cluster-wide object, leaves a leading slash.
	name := filepath.Clean(strings.TrimLeft(filepath.ToSlash(given), "/"))
	if !filepath.IsLocal(name) || name == "." || strings.ContainsRune(name, 0) {
		return "", doc.errorf("the template gives %q, which is not a valid file name inside the output folder; change the template, or clean the field with alphanumdash or replace", given)
	}
	return name, nil
}
