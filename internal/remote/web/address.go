package web

import (
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// RedactAddress is textfmt.Redact for text that a user meant as an address, even if its scheme is missing.
func RedactAddress(text string) string {
	if strings.Contains(text, "://") {
		return textfmt.Redact(text)
	}
	return strings.TrimPrefix(textfmt.Redact("https://"+text), "https://")
}

// WithoutCredentials returns a URL that others may store and use with a login of their own.
// It drops the user and password, and a query that contains a token.
func WithoutCredentials(address string) string {
	// Once it is masked, a password has no slash or question mark to confuse the rest.
	scheme, rest, isURL := strings.Cut(textfmt.Redact(address), "://")
	if !isURL || scheme == "file" {
		return address
	}
	rest, query, _ := strings.Cut(rest, "?")
	authority, _, _ := strings.Cut(rest, "/")
	rest = rest[strings.LastIndex(authority, "@")+1:]
	if query != "" && strings.HasSuffix(address, "?"+query) {
		rest += "?" + query
	}
	return scheme + "://" + rest
}
