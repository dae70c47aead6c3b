package helm

import (
	"bytes"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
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
	var asked refusingLoader
	_, _ = compileSchema(text, &asked) // Helm reports a broken schema when it checks values.
	return strings.TrimPrefix(asked.address, "file:///")
}

func compileSchema(text []byte, loader *refusingLoader) (*jsonschema.Schema, error) {
	const own = "file:///" + schemaFile
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(loader)
	schema, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	if err := compiler.AddResource(own, schema); err != nil {
		return nil, err
	}
	return compiler.Compile(own)
}

// compiledSchemas checks values as Helm does, but compiles each schema once. It knows one by its first byte's address.
type compiledSchemas map[*byte]*jsonschema.Schema

func (s compiledSchemas) check(c *chart.Chart, values map[string]any, above ...string) *Failure {
	if len(c.Schema) > 0 {
		if s[&c.Schema[0]] == nil {
			compiled, err := compileSchema(c.Schema, &refusingLoader{})
			if err != nil {
				return &Failure{Message: path.Join(c.ChartFullPath(), schemaFile) + ": " + shorten(err).Error()}
			}
			s[&c.Schema[0]] = compiled
		}
		if refusal, refused := errors.AsType[*jsonschema.ValidationError](s[&c.Schema[0]].Validate(values)); refused {
			// The library goes through maps in no order.
			failure, lines := &Failure{IsRefusal: true}, []string(nil)
			eachCause(refusal, func(cause *jsonschema.ValidationError) {
				key := ValueKey(slices.Concat(above, cause.InstanceLocation))
				lines = append(lines, cause.Error())
				if required, ok := cause.ErrorKind.(*kind.Required); ok {
					key = key.Child(required.Missing[0])
				}
				failure.Keys = append(failure.Keys, key)
			})
			slices.Sort(lines)
			slices.SortFunc(failure.Keys, slices.Compare)
			failure.Message = shorten(errors.New("the schema refuses the values " + strings.Join(lines, "; "))).Error()
			return failure
		}
	}
	for _, subchart := range c.Dependencies() {
		if own, isMap := values[subchart.Name()].(map[string]any); isMap {
			if failure := s.check(subchart, own, ValueKey(above).Child(subchart.Name())...); failure != nil {
				return failure
			}
		}
	}
	return nil
}

func eachCause(err *jsonschema.ValidationError, visit func(*jsonschema.ValidationError)) {
	if len(err.Causes) == 0 {
		visit(err)
	}
	for _, cause := range err.Causes {
		eachCause(cause, visit)
	}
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
