package credential

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// pattern compiles a regular expression on first use, so that it does not slow the program's start.
func pattern(parts ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(parts, "")) })
}

var (
	// placeholder matches what a shell, a template or a person fills in later.
	placeholder = pattern(`\$\w*\{[^}]*\}|\$\([A-Za-z_<][^)]*\)|\{\{.*\}\}|%\(\w+\)s|[#%]\{.*\}|<%.*%>|`,
		`^(\$[{(].*|\{\{.*|\$+([A-Z_][A-Z0-9_]*|\d|[A-Za-z_][A-Za-z_.:-]*)|`,
		`<.*>|\[.*\]|\{.*\}|\(.*\)|`, "`.*", `|%\w+%?|__\w+__|@+\w+@+)$`)
	withDefault = pattern(`^\$\{\w+:?[=-]["']?(.*?)["']?\}$`)
	trivial     = pattern(`(?i)^((admin|root|user(name)?|guest|test(ing)?|demo|dev|local|default|my|the|new|top|super|not|a|some|`,
		`secret|passw(or)?d|pass|pwd?|token|api|key|value|here|foo|bar|baz|postgres(ql)?|mysql|mariadb|mongo|redis|minio|grafana|`,
		`none|null|nil|true|false|yes|no|on|off|auto|empty|unset|(en|dis)abled?|required|optional|string|str|bool|hidden|`,
		`always|never|files|compat|serviceaccount|todo|tbd|fixme|x|\*|\.)[-_ ]?)+(1|123|1234|123456)?!?$|^(1234|12345|123456|12345678|0+)$`)
	// sample matches text that says of itself that it is not real.
	sample = pattern(`(?i)example|\bsample\b|placeholder|dummy|redacted|stand-in|xxxx|\*\*\*|\.\.\.|^your|^(insert|enter)[-_ ]|`,
		`(change|replace)[-_ ]?(me|it|this|with)|[-_ ]here$|^trial\d*$`)
	filePath = pattern(`^[.~]*(/[a-z_.][\w.-]*)+/?$|^[\w./-]+\.(pem|key|crt|txt|json|ya?ml|conf|env|jks|p12|keytab|sh)$`)
	// reference matches what says where a credential is, or has it encrypted.
	reference = pattern(`^([a-z][a-z0-9+]*://|(arn|env|file|vault|secrets?|kms|ssm|exec|os\.environ)[:/]|`,
		`ENC[\[(]|\{cipher\}|![a-z]+ )|`,
		`^X(-[A-Z][A-Za-z]+)+$|^[A-Z][A-Z0-9]*(_[A-Z]+[0-9]{0,2})+$|^[a-z0-9.-]+(/[a-z0-9_.*-]+)+$`)
	quantity = pattern(`^v?[0-9]+(\.[0-9]+)+$|^[0-9]{1,5}(ms|s|m|h|d|[KMG]i?)$`)
	// plainName matches words in lower case, with the few digits that oauth2, k8s and a generator's hash have.
	plainName = pattern(`^(([a-z]+[0-9]{0,3}|[a-z][0-9]{1,2}[a-z]+[0-9]?|[0-9]{1,5})([-_.:]+|$))+([2-9bcdfghkmt]{10})?$`)
	uuid      = pattern(`(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	oneWord   = pattern(`^([A-Z]?[a-z]+|[A-Z]+|[0-9.]+)$`)
)

// IsPlaceholder reports whether text is, or has, something that is filled in later, such as ${PASSWORD}.
func IsPlaceholder(text string) bool { return placeholder().MatchString(text) }

// IsTrivial reports whether text gives nothing away: it is very short, a file's path, or a password such as changeme.
func IsTrivial(text string) bool {
	const shortest = 4
	return len(text) < shortest || trivial().MatchString(text) ||
		!LooksGenerated(text) && (sample().MatchString(text) && !strings.ContainsAny(text, "\n@") || filePath().MatchString(text))
}

// IsWord reports whether text is one word or number that might stand anywhere by chance.
func IsWord(text string) bool {
	const longerThanWords = 16
	return len(text) < longerThanWords && oneWord().MatchString(text)
}

// LooksGenerated reports whether text has a long run that changes between digits, capitals and small letters
// more often than names do.
func LooksGenerated(text string) bool {
	const shortest = 16
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !textfmt.IsAlphanumeric(r) && r != '+' }) {
		changes := 0
		for i := 1; i < len(run); i++ {
			before, r := rune(run[i-1]), rune(run[i])
			if unicode.IsDigit(before) != unicode.IsDigit(r) || unicode.IsLower(before) && unicode.IsUpper(r) {
				changes++
			}
		}
		if len(run) >= shortest && 4*changes >= len(run) {
			return true
		}
	}
	return false
}

// fits reports whether text, under a name with that role, is a credential.
func fits(role Role, text string) bool {
	const shortestToken, shortestSecret, shortestWord = 6, 8, 12
	if match := withDefault().FindStringSubmatch(text); match != nil {
		text = match[1]
	}
	if role < Key || IsTrivial(text) || IsPlaceholder(text) || strings.Contains(text, "EXAMPLE") || isPublicKey(text) ||
		reference().MatchString(text) || quantity().MatchString(text) {
		return false
	}
	hasSpace := strings.ContainsFunc(text, unicode.IsSpace)
	switch {
	case role == Password:
		return !strings.Contains(text, "\n") && !describesCredential(text)
	case hasSpace || len(text) < shortestToken:
		return false
	case LooksGenerated(text):
		return true
	case role == Token:
		return !describesCredential(text) && (!IsWord(text) || len(text) >= shortestWord)
	case role == Secret:
		if user, password, isLogin := strings.Cut(text, ":"); isLogin && trivial().MatchString(user) {
			return fits(Password, password)
		}
		return uuid().MatchString(text) ||
			len(text) >= shortestSecret && strings.ContainsAny(text, "0123456789!") && !plainName().MatchString(text) && !describesCredential(text)
	}
	return false
}

// describesCredential reports whether text names one, as db-password, args.token and "Enter the password" do.
func describesCredential(text string) bool {
	words := wordsOf(text)
	isCredential := func(word string) bool {
		return roleOfLast([]string{word}, false) >= Key || word == "tls" || word == "cert"
	}
	switch {
	case len(words) < 2:
		return false
	case strings.Contains(text, " "):
		return slices.ContainsFunc(words, isCredential)
	}
	last := words[len(words)-1]
	isName := plainName().MatchString(strings.Join(strings.FieldsFunc(strings.ToLower(text), isSeparator), "-")) &&
		!unicode.IsDigit(rune(text[len(text)-1])) && !unicode.IsUpper(rune(text[0]))
	return isName && (isCredential(last) || slices.Contains(publicWords, last) && slices.ContainsFunc(words, isCredential))
}

func isSeparator(r rune) bool { return strings.ContainsRune("-_.", r) }
