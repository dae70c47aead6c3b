package textfmt_test

import (
	"testing"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

func TestWithoutCredentials(t *testing.T) {
	for address, want := range map[string]string{
		"https://u:p@ss@example.com/a@b":              "https://example.com/a@b",
		"http://token@example.com":                    "http://example.com",
		"https://ci:se/cr@et@example.com/x.git/":      "https://example.com/x.git/",
		"https://ci:se?cret@example.com/charts":       "https://example.com/charts",
		"https://example.com/charts?sv=1&sig=abc":     "https://example.com/charts",
		"https://me:abc@example.com/charts?ref=v1":    "https://example.com/charts?ref=v1",
		"oci://example.com:5000/charts/web@sha256:0a": "oci://example.com:5000/charts/web@sha256:0a",
		"oci://[::1]:5000/charts/web@sha256:0a":       "oci://[::1]:5000/charts/web@sha256:0a",
		"file://C:/job@2/charts.git":                  "file://C:/job@2/charts.git",
		"git@example.com:acme/web.git":                "git@example.com:acme/web.git",
		"":                                            "",
	} {
		if got := textfmt.WithoutCredentials(address); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}
