package source

import (
	"regexp"

	"github.com/chartpack/chartpack/internal/manifest/credential"
)

// withoutCredentials takes out of kustomize's message what it quotes of a generator's data or of a patch for a Secret.
func withoutCredentials(message string) string {
	quotes := [][2]string{
		{`(?s)literal sources \[.*, expected key=value`, "one of a generator's literals is not written KEY=VALUE"},
		{`(?s)line \[[0-9 ]*\] has invalid utf8 bytes.*`, "a line is not UTF-8"},
	}
	if regexp.MustCompile(`Secret|stringData|/data/`).MatchString(message) {
		quotes = append(quotes, [2]string{"(?s) with config: `.*`:", ":"}, [2]string{`(?s)\[patch: ".*"\]`, "a patch for a Secret"})
	}
	for _, quote := range quotes {
		message = regexp.MustCompile(quote[0]).ReplaceAllLiteralString(message, quote[1])
	}
	return credential.HideText(message)
}
