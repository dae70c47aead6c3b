package helm

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"
	"time"
)

// Repeatable returns the chart with made-up results, which depend on seed alone, in place of random text, keys and the time.
func (c *Chart) Repeatable(seed int) *Chart {
	copied := *c
	copied.seed = &seed
	return &copied
}

// WithVersions returns the chart as if it had these versions in Chart.yaml.
func (c *Chart) WithVersions(version, appVersion string) *Chart {
	copied, metadata := *c.chart, *c.chart.Metadata
	metadata.Version, metadata.AppVersion, copied.Metadata = version, appVersion, &metadata
	return &Chart{chart: &copied, seed: c.seed}
}

// repeatableFunctions stand in for those whose result differs from call to call. Each result follows from the seed and
// the call alone, so it does not matter what else a chart renders. Making a real key takes longer than a hundred renders.
func repeatableFunctions(seed *int) template.FuncMap {
	digest := func(call ...any) string {
		sum := sha256.Sum256(fmt.Appendln([]byte{byte(*seed)}, call...))
		return hex.EncodeToString(sum[:])
	}
	text := func(name string, length int) string {
		length = max(length, 0)
		return strings.Repeat("r"+digest(name), length/64+1)[:length]
	}
	functions := template.FuncMap{
		"now":         func() time.Time { return time.Date(2001+*seed, 2, 3, 4, 5, 6, 0, time.UTC) },
		"randInt":     func(least, past int) int { return least + *seed%max(past-least, 1) },
		"randNumeric": func(length int) string { return strings.Repeat(fmt.Sprint(1+*seed%9), max(length, 0)) },
		"randBytes":   func(length int) string { return base64.StdEncoding.EncodeToString([]byte(text("randBytes", length))) },
		"shuffle":     func(s string) string { return s },
		"uuidv4":      func() string { return text("uuidv4", 8) + "-0000-4000-8000-000000000000" },
		// Sprig gives these in the order of a Go map.
		"keys": func(dicts ...map[string]any) []string {
			keys := []string{}
			for _, dict := range dicts {
				keys = append(keys, slices.Sorted(maps.Keys(dict))...)
			}
			return keys
		},
		"values": func(dict map[string]any) []any {
			values := []any{}
			for _, key := range slices.Sorted(maps.Keys(dict)) {
				values = append(values, dict[key])
			}
			return values
		},
	}
	functions["deepCopy"], functions["mustDeepCopy"] = deepCopy, deepCopy
	for _, name := range []string{"randAlphaNum", "randAlpha", "randAscii"} {
		functions[name] = func(length int) string { return text(name, length) }
	}
	for _, name := range []string{"bcrypt", "htpasswd", "encryptAES", "genPrivateKey", "ago"} {
		functions[name] = func(arguments ...any) string { return "r" + digest(name, arguments) }
	}
	type certificate struct{ Cert, Key string }
	for _, name := range []string{"genCA", "genSelfSignedCert", "genSignedCert"} {
		generate := func(arguments ...any) certificate {
			return certificate{"certificate" + digest(name, arguments), "key" + digest(arguments, name)}
		}
		functions[name], functions[name+"WithKey"] = generate, generate
	}
	return functions
}
