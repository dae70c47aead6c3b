package textfmt

import (
	"strings"
)

// ShellCommand joins words for a POSIX shell, quoting those that a shell would read as more than text.
func ShellCommand(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shellWord(word)
	}
	return strings.Join(quoted, " ")
}

// shellWord returns word as one shell word.
func shellWord(word string) string {
	const plain = Alphanumeric + "-_./:@+,="
	if word != "" && word[0] != '=' && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
