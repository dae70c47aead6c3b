package secretcopy

import (
	"regexp"
	"slices"
	"strings"
)

// role is what the name of a key, field, variable or flag says of its content.
type role int

const (
	unknown role = iota
	credential
	// nearCredential content has to do with one, and may be one: PASSWORD_PROD is, and PASSWORD_ENCRYPTION is not.
	nearCredential
	// public content is stored beside credentials, but is not one.
	public
)

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

	// Endings also match words that are run together, as in PGPASSWORD.
	passwordEndings = []string{"password", "passwd", "passphrase", "pass", "pwd", "token"}
	otherEndings    = []string{"secret", "key", "credential", "credentials", "creds", "auth", "authorization", "salt", "pepper", "cookie"}
	formatWords     = []string{"txt", "pem", "json", "b", "base", "encoded", "value", "data", "string", "plain"}
	userWords       = []string{"user", "username", "login"}
	publicWords     = []string{
		"name", "id", "email", "host", "hostname", "hosts", "server", "address", "addr", "endpoint", "domain", "port", "url", "uri",
		"database", "db", "dbname", "schema", "bucket", "region", "zone", "namespace", "project", "tenant", "type", "driver", "scheme",
		"protocol", "mode", "sslmode", "version", "enabled", "path", "file", "dir", "issuer", "registry", "repository",
		"method", "provider", "audience", "backend", "algorithm", "scope", "realm", "ttl", "length", "prefix",
		"crt", "cert", "certificate", "ca", "pub",
	}
)

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(wordStart.ReplaceAllString(name, "$1 $2")), func(r rune) bool { return r < 'a' || r > 'z' })
}

func endsInAny(word string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// roleOf goes by the last word that it knows: DB_PASSWORD is a credential, and PASSWORD_FILE is not.
func roleOf(name string) role {
	words := wordsOf(name)
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(formatWords, word) })
	for i, word := range slices.Backward(words) {
		switch {
		case slices.Contains(publicWords, word), endsInAny(word, userWords), word == "key" && slices.Contains(words, "public"):
			return public
		case word == "pw", endsInAny(word, passwordEndings), endsInAny(word, otherEndings):
			if i < len(words)-1 {
				return nearCredential
			}
			return credential
		}
	}
	return unknown
}

func isUserName(name string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return endsInAny(word, userWords) })
}

// namesPassword leaves out names such as secret and key, under which manifests also refer to a Secret.
func namesPassword(name string) bool {
	words := wordsOf(name)
	return len(words) > 0 && endsInAny(words[len(words)-1], passwordEndings)
}

var reference = regexp.MustCompile(`^(secret|key|existing .*|.*(tls|pull) secret|.*(password|token|user|username) key)$`)

// mayRefer reports whether a config file's field of that name tends to name a Secret or a key of one.
func mayRefer(name string) bool { return reference.MatchString(strings.Join(wordsOf(name), " ")) }
