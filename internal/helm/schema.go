package helm

import (
	"bytes"
	"errors"
	"path"
	"regexp"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

const schemaFile = "values.schema.json"

// mayLeave finds the keywords that may lead out of a schema, which is far cheaper than compiling it.
var mayLeave = regexp.MustCompile(`(?i)ref"\s*:\s*"[^#]`)

var namesDialect = regexp.MustCompile(`"\$schema"\s*:\s*"(https?://json-schema\.org/)?`)

// CheckSchemas refuses a chart whose schema, or that of any subchart, needs another document.
// Helm would fetch that document or, since 3.22.2 and 4.3.3, refuse the chart.
func (c *Chart) CheckSchemas() error { return checkSchemas(c.chart) }

func checkSchemas(c *chart.Chart) error {
	if address := externalReference(c.Schema); address != "" {
		return textfile.Errorf(path.Join(c.ChartFullPath(), schemaFile), 0,
			"it refers to %s, which Helm refuses to load; copy that schema into this one's definitions, "+
				"or use a version of the chart that has no such reference", address)
	}
	for _, subchart := range c.Dependencies() {
		if err := checkSchemas(subchart); err != nil {
			return err
		}
	}
	return nil
}

// externalReference compiles a schema as Helm does, and returns the first document that this asks for.
func externalReference(text []byte) string {
	dialect := namesDialect.FindSubmatch(text)
	if !mayLeave.Match(text) && (dialect == nil || len(dialect[1]) > 0) {
		return ""
	}
	const own = "file:///" + schemaFile
	var asked refusingLoader
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(&asked)
	// Helm reports a broken schema when it checks values.
	if schema, err := jsonschema.UnmarshalJSON(bytes.NewReader(text)); err == nil && compiler.AddResource(own, schema) == nil {
		_, _ = compiler.Compile(own)
	}
	return strings.TrimPrefix(asked.address, "file:///")
}

type refusingLoader struct{ address string }

func (l *refusingLoader) Load(address string) (any, error) {
	// Helm takes a URN for a schema that allows anything.
	if strings.HasPrefix(address, "urn:") {
		return true, nil
	}
	l.address = address
	return nil, errors.New("nothing is loaded")
}
