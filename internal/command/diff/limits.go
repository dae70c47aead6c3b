package diff

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// compareLimits reports each limit on one field that allows, or may allow, less than it did.
func (w schemaWalk) compareLimits(path string, old, current *tree.Node) {
	for _, limit := range slices.Concat(narrowerEnum(old, current), narrowerBounds(old, current), narrowerShape(old, current)) {
		w.report(fieldNarrowed, path+": "+limit)
	}
	w.comparePatterns(path, old, current)
	for _, key := range []string{"format", "multipleOf", "allOf", "anyOf", "oneOf", "not"} {
		after := current.Get(key)
		switch {
		case after == nil || tree.Equal(old.Get(key), after):
		case key == "format" && (after.Text == "int64" || after.Text == "double"): // Every number fits.
		case key == "anyOf" && typeOf(current) == intOrString: // It only writes that type out.
		case after.Kind < tree.Map:
			w.report(limitChanged, path+": "+key+" "+after.Text)
		default:
			w.report(limitChanged, path+": "+key)
		}
	}
}

func narrowerEnum(old, current *tree.Node) []string {
	allowed := current.List("enum")
	if allowed != nil && old.Get("enum") == nil {
		return []string{"enum added"}
	}
	for _, value := range old.List("enum") {
		if allowed != nil && !contains(allowed, value) {
			return []string{"enum lost " + value.JSON()}
		}
	}
	return nil
}

func narrowerBounds(old, current *tree.Node) []string {
	var limits []string
	for _, key := range []string{"maximum", "maxLength", "maxItems", "maxProperties", "minimum", "minLength", "minItems", "minProperties"} {
		before, after := old.Get(key), current.Get(key)
		exclusive := map[string]string{"maximum": "exclusiveMaximum", "minimum": "exclusiveMinimum"}[key]
		switch {
		case after == nil || (before == nil && key != "minimum" && key[:3] == "min" && after.Text == "0"):
		case before != nil && number(after) == number(before):
			if isTrue(current.Get(exclusive)) && !isTrue(old.Get(exclusive)) {
				limits = append(limits, exclusive+" "+after.Text)
			}
		case before == nil || (number(after) < number(before)) == (key[:3] == "max"):
			limits = append(limits, key+" "+after.Text)
		}
	}
	return limits
}

// narrowerShape finds a null, or a repeat in a list, that is no longer taken.
func narrowerShape(old, current *tree.Node) []string {
	var limits []string
	if isTrue(old.Get("nullable")) && !isTrue(current.Get("nullable")) {
		limits = append(limits, "no longer nullable")
	}
	const listType, listKeys = "x-kubernetes-list-type", "x-kubernetes-list-map-keys"
	from, to := cmp.Or(old.Str(listType), "atomic"), current.Str(listType)
	lostKey := slices.ContainsFunc(old.List(listKeys), func(key *tree.Node) bool { return !contains(current.List(listKeys), key) })
	switch {
	case to == "set" && from == "atomic":
		limits = append(limits, "items must differ")
	case to == "map" && (from != "map" || lostKey):
		limits = append(limits, "items must differ in "+tree.Flow(current.Get(listKeys)))
	}
	return limits
}

func (w schemaWalk) comparePatterns(path string, old, current *tree.Node) {
	from, to := old.Str("pattern"), current.Str("pattern")
	if to == "" || from == to || typeOf(old) == "integer" {
		return
	}
	text, found, decided := refusedByPattern(old, to)
	switch {
	case !decided:
		w.report(limitChanged, path+": pattern "+to)
	case found:
		w.report(fieldNarrowed, path+": pattern now refuses "+strconv.Quote(text))
	}
}

// refusedByPattern looks for a string that a schema allows and a pattern does not.
func refusedByPattern(schema *tree.Node, pattern string) (text string, found, decided bool) {
	if values := schema.List("enum"); values != nil {
		compiled, err := regexp.Compile(pattern)
		for _, value := range values {
			if err == nil && value.Is(tree.String) && !compiled.MatchString(value.Text) {
				return value.Text, true, true
			}
		}
		return "", false, err == nil
	}
	least, most := 0, math.MaxInt
	if bound := schema.Get("minLength"); bound != nil {
		least = int(number(bound))
	}
	if bound := schema.Get("maxLength"); bound != nil {
		most = int(number(bound))
	}
	text, found, decided = refusedText(schema.Str("pattern"), pattern, least, most)
	// A format may have ruled that string out already.
	return text, found, decided && (!found || schema.Get("format") == nil)
}

func number(n *tree.Node) float64 {
	if whole, ok := n.Value().(int64); ok {
		return float64(whole)
	}
	fraction, _ := n.Value().(float64)
	return fraction
}
