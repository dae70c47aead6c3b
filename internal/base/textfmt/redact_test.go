package textfmt

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestRedactHidesCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"fetch https://me:hunter2@example.com/a.git failed":          "fetch https://***@example.com/a.git failed",
		"Password for 'http://hunter2@127.0.0.1:80': no":             "Password for 'http://***@127.0.0.1:80': no",
		"oci://me@corp.example:hun@ter2@example.com/c@sha256:ab":     "oci://***@example.com/c@sha256:ab",
		"git::HTTPS://me:hun'ter2@example.com//base?ref=v1":          "git::HTTPS://***@example.com//base?ref=v1",
		"ssh://git:hunter2@example.com/a":                            "ssh://***@example.com/a",
		"lstat /src/https:/hunter2@host/a: no such file":             "lstat /src/https:/***@host/a: no such file",
		`parse "https://me:hun/ter2@host/a": invalid port ":hun"`:    `parse "https://***@host/a": invalid port ":***"`,
		"'me:hunter2@example.com/a': lstat /me:hunter2@example.com:": "'***@example.com/a': lstat /***@example.com:",
		"hunter2@example.com/org/repo":                               "***@example.com/org/repo",
		"https://h/a.yaml?ref=v1&private_token=hunter2&x=1: 404":     "https://h/a.yaml?ref=v1&private_token=***&x=1: 404",
		"https://h/a?X-Amz-Signature=hunter2&sig=hun.ter2: 403":      "https://h/a?X-Amz-Signature=***&sig=***: 403",
		"https://a:b@one/x and https://c@two/y":                      "https://***@one/x and https://***@two/y",
	} {
		if got := Redact(text); got != want || Redact(got) != got {
			t.Errorf("Redact(%q) = %q, and then %q; want %q", text, got, Redact(got), want)
		}
	}
}

func TestRedactKeepsOtherText(t *testing.T) {
	for _, text := range []string{
		"oci://example.com/charts/shop@sha256:ab", "oci://127.0.0.1:5000/shop@sha256:ab", "oci://[::1]:5000/shop@sha256:ab",
		"nginx:1.25@sha256:ab", "git@example.com:org/repo.git", "git@example.com/org/repo", "ssh://deploy@example.com/a",
		"https://example.com/a?ref=v1&timeout=90s", "https://example.com/@scope/a", "see https://example.com, or ask a@example.com",
		"sigs.k8s.io/kustomize/api@v0.21.2/krusty/kustomizer.go:12", "--set auth.token=VALUE", "file:///home/a@b/repo",
	} {
		if got := Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}

func TestRedactErrorKeepsTheCause(t *testing.T) {
	err := RedactError(fmt.Errorf("https://hunter2@host/a: %w", fs.ErrNotExist))
	if err.Error() != "https://***@host/a: file does not exist" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
