package textfmt

import (
	"regexp"
	"strings"
	"sync"
)

const redacted = "***"

// credentialPatterns are compiled on first use, which most runs never reach.
var credentialPatterns = sync.OnceValue(func() (patterns struct{ userinfo, bareUserinfo, query *regexp.Regexp }) {
	// A URL that was cleaned as a file path has one slash. A password may have an unescaped slash,
	// but host:5000/chart@sha256:... has no password.
	patterns.userinfo = regexp.MustCompile(`(?i)([a-z][a-z0-9+.-]*://|(?:https?|ssh):[/\\])` +
		`([^\s/"?#]+|[^\s/"?#:@\[]*:\d*[^\s/"\d:@'),;][^\s"@]*)@`)
	patterns.bareUserinfo = regexp.MustCompile(`(?i)(ssh://)?([^\s/\\"'` + "`" + `(\[=@]+)@` +
		`(?:(?:[a-z0-9-]+\.)+[a-z]{2,}|localhost|\d+\.\d+\.\d+\.\d+)(?::\d+)?/`)
	patterns.query = regexp.MustCompile(`(?i)([?&](?:[\w.-]*(?:token|secret|passw|credential|signature|auth|key|jwt)[\w.-]*|sig|pass|pwd|code)=)` +
		`[^\s&#"'` + "`" + `]*[^\s&#"'` + "`" + `:;,.)]`)
	return patterns
})

// Redact hides the credentials of the URLs in text: the user name, which may be a token, the password,
// and the values of query parameters such as token and sig. The user name of an SSH URL stays.
func Redact(text string) string {
	if !strings.ContainsAny(text, "@=") {
		return text
	}
	patterns := credentialPatterns()
	for _, pattern := range []*regexp.Regexp{patterns.userinfo, patterns.bareUserinfo} {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			text = hideUserinfo(text, match[1], match[2])
		}
	}
	return patterns.query.ReplaceAllString(text, "${1}"+redacted)
}

func hideUserinfo(text, scheme, userinfo string) string {
	_, password, hasPassword := strings.Cut(userinfo, ":")
	if !hasPassword && (userinfo == "git" || strings.Contains(strings.ToLower(scheme), "ssh")) {
		return text
	}
	// Go's URL parser takes the start of a password with a slash in it for a port, and quotes it.
	if end := strings.IndexAny(password, "/?#"); end > 0 {
		text = strings.ReplaceAll(text, `":`+password[:end]+`"`, `":`+redacted+`"`)
	}
	return strings.ReplaceAll(text, scheme+userinfo+"@", scheme+redacted+"@")
}

// RedactError returns err with Redact applied to its message. errors.Is and errors.As still find what err wraps.
func RedactError(err error) error {
	if err == nil {
		return nil
	}
	if message := Redact(err.Error()); message != err.Error() {
		return &redactedError{message, err}
	}
	return err
}

type redactedError struct {
	message string
	cause   error
}

func (e *redactedError) Error() string { return e.message }

func (e *redactedError) Unwrap() error { return e.cause }
