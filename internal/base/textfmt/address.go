package textfmt

import "strings"

// WithoutCredentials returns a URL that others may store and use with a login of their own.
// It drops the user and password, and a query that contains a token.
func WithoutCredentials(address string) string {
	// Once it is masked, a password has no slash or question mark to confuse the rest.
	scheme, rest, isURL := strings.Cut(Redact(address), "://")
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
