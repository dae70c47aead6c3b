package split

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/template"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// functions are those of kubectl-slice's name templates. The value comes last, so that it can be piped in.
func functions() template.FuncMap {
	replacing := func(from, to string) func(any) (string, error) {
		return onText(func(s string) string { return strings.ReplaceAll(s, from, to) })
	}
	return template.FuncMap{
		"lower":        onText(strings.ToLower),
		"lowercase":    onText(strings.ToLower),
		"upper":        onText(strings.ToUpper),
		"uppercase":    onText(strings.ToUpper),
		"title":        onText(cases.Title(language.Und).String),
		"trim":         onText(strings.TrimSpace),
		"trimPrefix":   onTextWith(strings.TrimPrefix),
		"trimSuffix":   onTextWith(strings.TrimSuffix),
		"alphanumify":  onText(keepingAlphanumericsAnd("")),
		"alphanumdash": onText(keepingAlphanumericsAnd("-")),
		"dottodash":    replacing(".", "-"),
		"dottounder":   replacing(".", "_"),
		"replace":      func(from, to string, value any) (string, error) { return replacing(from, to)(value) },
		"str":          asText,
		"sprintf":      fmt.Sprintf,
		"default":      orDefault,
		"required":     required,
		"env":          func(name string) string { return os.Getenv(strings.ToUpper(name)) },
		"sha1sum":      onYAML(func(data []byte) string { return fmt.Sprintf("%x", sha1.Sum(data)) }),
		"sha256sum":    onYAML(func(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }),
		"index":        index,
		"indexOrEmpty": indexOrEmpty,
	}
}

func asText(value any) (string, error) {
	switch value.(type) {
	case nil:
		return "", nil
	case string, bool, int, int64, uint64, float64:
		return fmt.Sprint(value), nil
	}
	return "", errors.New("the value is not a string, a number or a boolean")
}

func onText(change func(string) string) func(any) (string, error) {
	return func(value any) (string, error) {
		text, err := asText(value)
		return change(text), err
	}
}

func onTextWith(change func(text, argument string) string) func(string, any) (string, error) {
	return func(argument string, value any) (string, error) {
		text, err := asText(value)
		return change(text, argument), err
	}
}

// onYAML sums a value as YAML, even a string, so that file names stay those that kubectl-slice gave.
func onYAML(sum func([]byte) string) func(any) (string, error) {
	return func(value any) (string, error) {
		data, err := yaml.Marshal(value)
		return sum(data), err
	}
}

func keepingAlphanumericsAnd(others string) func(string) string {
	keep := func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune(others, r) {
			return r
		}
		return -1
	}
	return func(text string) string { return strings.Map(keep, text) }
}

func orDefault(fallback, value any) (string, error) {
	text, err := asText(value)
	fallbackText, fallbackErr := asText(fallback)
	return cmp.Or(text, fallbackText), cmp.Or(err, fallbackErr)
}

func required(value any) (any, error) {
	text, err := asText(value)
	if err == nil && text == "" {
		err = errors.New("the value is missing or empty")
	}
	return value, err
}

func index(key string, mapping any) (any, error) {
	value, found := lookUp(mapping, key)
	if !found {
		return nil, fmt.Errorf("there is no key %q (indexOrEmpty allows that)", key)
	}
	return value, nil
}

func indexOrEmpty(key string, mapping any) any {
	if value, found := lookUp(mapping, key); found {
		return value
	}
	return ""
}
