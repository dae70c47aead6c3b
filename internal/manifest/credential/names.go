// Package credential finds passwords, tokens, logins and private keys in text and in trees, and hides them.
//
// Some credentials show by their format. The others are judged by their name and their text together:
// the more often a name stands for something else, such as the name of a Secret, the more random the text must look.
package credential

import (
	"slices"
	"strings"
	"unicode"
)

// Role is what the name of a key, field, variable or flag says of its content.
type Role int

// The roles. From Key on, each says more firmly that the content is a credential.
const (
	// Public content is stored beside credentials, but is not one: a user name, a host, a file's path.
	Public Role = iota - 1
	Unknown
	// Key may also be the key of a map or a label.
	Key
	// Secret may also be the name of a Secret, or a setting such as PASSWORD_ENCRYPTION.
	Secret
	Token
	Password
)

var (
	// Endings also match words that are run together, as in PGPASSWORD.
	passwordEndings = []string{"password", "passwd", "passphrase", "pwd", "requirepass", "dbpass", "storepass", "bindpw", "rootpw"}
	tokenEndings    = []string{"token", "apikey", "accesskey", "authkey", "masterauth"}
	secretEndings   = []string{"secret", "secrets", "credential", "credentials", "creds", "passwords", "tokens", "secretkey"}
	secretWords     = []string{"auth", "authorization", "salt", "pepper", "cookie", "psk", "pat", "keystore", "keytab", "pfx"}

	// These words make a token of a key or a secret.
	beforeKey    = []string{"api", "access", "private", "encryption", "signing", "master", "license", "licence", "auth", "shared"}
	beforeSecret = []string{"client", "jwt", "api", "app", "session", "cookie", "signing", "hmac", "shared", "consumer"}

	formatWords = []string{"txt", "pem", "json", "b", "base", "encoded", "value", "data", "string", "plain"}
	stageWords  = []string{"prod", "production", "staging"}
	userEndings = []string{"user", "username", "login"}
	publicWords = []string{
		"name", "names", "id", "ids", "uid", "ref", "email", "host", "hostname", "hosts", "server", "address", "addr",
		"endpoint", "domain", "port", "url", "uri", "database", "db", "dbname", "schema", "bucket", "region", "zone",
		"namespace", "project", "tenant", "type", "driver", "scheme", "protocol", "mode", "sslmode", "version", "enabled",
		"path", "file", "dir", "issuer", "registry", "repository", "image", "method", "provider", "audience", "backend",
		"algorithm", "scope", "realm", "ttl", "length", "prefix", "header", "field", "label", "selector", "regex",
		"pattern", "policy", "arn", "env", "crt", "cert", "certificate", "ca", "pub",
		"png", "jpg", "gif", "ico", "svg", "woff", "html", "css", "js",
	}
	// What has one of these words anywhere in its name cannot be used to log in.
	harmlessWords = []string{"public", "checksum", "hash", "sha", "digest", "fingerprint", "encrypted", "site"}
)

// stems has a part of each word that gives a name a role from Key on.
var stems = []string{"pass", "pw", "token", "secret", "key", "auth", "cred", "salt", "pepper", "cookie", "psk", "pfx", "_pat"}

// wordsOf splits a name at its capitals and at all that is no letter, into words in lower case.
func wordsOf(name string) []string {
	var spaced strings.Builder
	before := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(before) {
			spaced.WriteByte(' ')
		}
		before = r
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return r < 'a' || r > 'z' })
}

func endsInAny(word string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// RoleOf goes by the last word that it knows: DB_PASSWORD is a Password, and PASSWORD_FILE is Public.
func RoleOf(name string) Role {
	name = withoutDomain(name)
	words := slices.DeleteFunc(wordsOf(name), func(word string) bool {
		return slices.Contains(formatWords, word) || slices.Contains(stageWords, word)
	})
	if isStore := strings.HasSuffix(name, ".p12") || strings.HasSuffix(name, ".jks"); isStore {
		// A store of certificates alone tends to say so.
		if strings.Contains(name, "trust") || strings.HasPrefix(name, "ca") {
			return Public
		}
		return Secret
	}
	if len(words) == 0 {
		return Unknown
	}
	if last := words[len(words)-1]; slices.Contains(publicWords, last) || endsInAny(last, userEndings) {
		// PASSWORD_DB may be the database's password as well as a database of passwords.
		if slices.Contains([]string{"db", "database", "registry"}, last) && len(words) > 1 &&
			roleOfLast(words[:len(words)-1], false) >= Token {
			return Secret
		}
		return Public
	}
	for i := range slices.Backward(words) {
		switch role := roleOfLast(words[:i+1], name == strings.ToUpper(name)); {
		case role == Unknown:
		case slices.ContainsFunc(words, func(word string) bool { return slices.Contains(harmlessWords, word) }) && role != Password:
			return Public
		case i < len(words)-1 || words[0] == "existing":
			return min(role, Secret)
		default:
			return role
		}
	}
	return Unknown
}

// withoutDomain drops the prefix of an annotation or a label, which names its owner.
func withoutDomain(name string) string {
	if domain, rest, found := strings.Cut(name, "/"); found && strings.Contains(domain, ".") {
		return rest
	}
	return name
}

func roleOfLast(words []string, isVariable bool) Role {
	word, before := words[len(words)-1], ""
	if len(words) > 1 {
		before = words[len(words)-2]
	}
	switch {
	case word == "pass" && !slices.Contains([]string{"proxy", "fastcgi", "uwsgi", "grpc"}, before),
		word == "pw", endsInAny(word, passwordEndings):
		return Password
	case endsInAny(word, tokenEndings), word == "cookie" && (before == "erlang" || before == "release"),
		word == "key" && slices.Contains(beforeKey, before), word == "secret" && slices.Contains(beforeSecret, before),
		// The field secretKey tends to name a key of a Secret, and the variable SECRET_KEY does not.
		word == "key" && before == "secret" && isVariable:
		return Token
	case endsInAny(word, secretEndings), slices.Contains(secretWords, word), word == "key" && before == "secret":
		return Secret
	case strings.HasSuffix(word, "key"), word == "keys":
		return Key
	}
	return Unknown
}

// IsUserName reports whether a key of that name holds the name of a user.
func IsUserName(name string) bool {
	words := wordsOf(name)
	return RoleOf(name) == Public && slices.ContainsFunc(words, func(word string) bool { return endsInAny(word, userEndings) })
}
