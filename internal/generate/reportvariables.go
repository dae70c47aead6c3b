package generate

import (
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/variables"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// reportVariables points out the placeholders that would reach the cluster as text, or with the wrong type.
func (r reporter) reportVariables() {
	objects := r.allObjects()
	unfilled, telling := r.variables.Unfilled(objects), map[string]variables.Place{}
	for _, place := range unfilled {
		if first, known := telling[place.Name]; !known || first.Kind == tree.String && place.Kind != tree.String {
			telling[place.Name] = place
		}
	}
	for _, place := range unfilled {
		declaration := "{}"
		if kind := telling[place.Name].Kind; kind != tree.String {
			declaration = typed(kind)
		}
		r.add(findings.UnfilledPlaceholder.About(place.Object, "${"+place.Name+"} in "+fieldOf(telling[place.Name]),
			"these placeholders would reach the cluster as text: %s").
			Fix("list each under variables to make it a value, or accept this if a program expands it").
			Settle("variables", place.Name, declaration))
	}
	for _, place := range r.variables.Untyped(objects) {
		r.add(findings.VariableWithoutType.About(place.Object, fieldOf(place),
			"${"+place.Name+"} has no type, so it fills %s with a string").
			Fix("declare its type under variables, or the type string if that is right").Settle("variables", place.Name, typed(place.Kind)))
	}
}

func typed(kind tree.Kind) string { return "{type: " + kind.String() + "}" }

func fieldOf(place variables.Place) string {
	return place.Object.Kind + "/" + place.Object.BaseName + " " + place.Path
}
