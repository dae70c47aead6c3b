package credential

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// Kind says what a credential is, for a message.
type Kind string

// The kinds.
const (
	KindPassword   Kind = "a password"
	KindToken      Kind = "a token"
	KindLogin      Kind = "a URL with a login"
	KindPrivateKey Kind = "a private key"
	KindSecret     Kind = "a Secret's data"
)

// Match is a credential within a text.
type Match struct {
	Kind       Kind
	Start, End int
	// Text is the credential. It is what stands from Start to End, unless that is encoded.
	Text string
	// isCertain means that not even an example looks like this.
	isCertain bool
}

// InText returns the credentials in text, in order. Name is that of the field, variable or flag that has the text, if any.
func InText(name, text string) []Match {
	const deepest = 3
	return inText(name, text, deepest)
}

// InProse is InText for documentation, in which only what cannot be an example counts.
func InProse(text string) []Match {
	return slices.DeleteFunc(InText("", text), Match.mayBeExample)
}

func (m Match) mayBeExample() bool { return !m.isCertain && !LooksGenerated(m.Text) }

func inText(name, text string, depth int) []Match {
	const shortest = 4
	if len(text) < shortest {
		return nil
	}
	lower := lowerASCII(text)
	matches := append(byFormat(text, lower), byAssignment(text, lower)...)
	if whole := strings.TrimSpace(text); len(matches) == 0 && hasStem(name) {
		if role := RoleOf(name); fits(role, whole) {
			start := strings.Index(text, whole)
			matches = append(matches, Match{Kind: kindOf(role), Start: start, End: start + len(whole)})
		}
	}
	for i, m := range matches {
		if matches[i].Text = text[m.Start:m.End]; strings.HasPrefix(matches[i].Text, "${") {
			matches[i].Text = withDefault().ReplaceAllString(matches[i].Text, "$1")
		}
	}
	matches = slices.DeleteFunc(matches, func(m Match) bool {
		return isInComment(text, m.Start) && (m.mayBeExample() || isCalledExample(text, m))
	})
	if depth > 0 {
		for _, at := range encodedIn(text) {
			for _, m := range inText("", Decode(text[at[0]:at[1]]), depth-1) {
				m.Start, m.End = at[0], at[1]
				matches = append(matches, m)
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return slices.CompactFunc(matches, func(a, b Match) bool { return a.Start == b.Start && a.Text == b.Text })
}

func kindOf(role Role) Kind {
	if role == Password {
		return KindPassword
	}
	return KindToken
}

// lowerASCII keeps each byte in its place, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

func hasStem(name string) bool {
	lower := lowerASCII(name)
	return slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(lower, stem) })
}

// longestLine is as much of a line as matters on either side of a credential.
const longestLine = 300

// lineBefore returns the start of the line up to offset.
func lineBefore(text string, offset int) string {
	before := text[max(0, offset-longestLine):offset]
	return strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " \t")
}

func isInComment(text string, offset int) bool {
	line := lineBefore(text, offset)
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, ";")
}

// isCalledExample reports whether the rest of the line says so.
func isCalledExample(text string, m Match) bool {
	after, _, _ := strings.Cut(text[m.End:min(len(text), m.End+longestLine)], "\n")
	return strings.Contains(lowerASCII(lineBefore(text, m.Start)+after), " example")
}

// What leads from a name to its value.
var (
	// As in the name and value of an env variable, in YAML, JSON or XML.
	toPairedValue = pattern(`^\\*["']?(?:,?\s+|,|</name>\s*<)\\*["']?value\\*["']?\s*[:=>][ \t]*`)
	toAssigned    = pattern(`^\\*["']?\]?[ \t]*(?::[=-]|=>|:|=)[ \t]*(?:[|>][-+]?\n\s+)?`)
	// As from api_keys to the first item of its list.
	toItem = pattern(`^["']?[ \t]*[:=][ \t]*(?:\n\s*- |\[\s*)`)
	// As from a flag, in a command or a list.
	toArgument = pattern(`^(?:[ \t]+|["'],\s*|["']?\n\s*- )`)

	value     = pattern(`^(?:\\+"(.*?)\\+"|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|(\$\{[^}\n]*\}|\{\{.*?\}\}|[^\s"';,&<\\`, "`", `]+))`)
	statement = pattern(`(?i)\b(create|alter) `)
	// code matches a call, an index or a field of a program, and the operators of a shell's ${NAME:?word}.
	code = pattern(`^!?[\w.]*[(\[{]|^[A-Za-z_]+([._][A-Za-z_]+)+$|^[-=?+*|>~]|^!\D*$|^\.[A-Za-z]`)
)

// byAssignment returns the credentials that follow their names in text.
func byAssignment(text, lower string) []Match {
	isInName := func(i int) bool {
		return i >= 0 && i < len(text) && (textfmt.IsAlphanumeric(rune(text[i])) || isSeparator(rune(text[i])))
	}
	var matches []Match
	seen := map[int]bool{}
	for _, stem := range stems {
		for end := 0; ; {
			next := strings.Index(lower[end:], stem)
			if next < 0 {
				break
			}
			start := end + next
			for end = start; isInName(end); end++ {
			}
			for isInName(start - 1) {
				start--
			}
			if role := RoleOf(text[start:end]); !seen[start] && role >= Key {
				if m, found := valueAfter(text, start, end, role); found {
					matches = append(matches, m)
				}
			}
			seen[start] = true
		}
	}
	return matches
}

// valueAfter judges the value of the name that stands from start to end, if it has one.
func valueAfter(text string, start, end int, role Role) (Match, bool) {
	const longest = 8 << 10
	lead, rest := lineBefore(text, start), text[end:min(len(text), end+longest)]
	isFlag := text[start] == '-' && !strings.HasSuffix(lead, "}")
	separator := cmp.Or(toPairedValue().FindString(rest), toAssigned().FindString(rest))
	isDirective := false
	switch {
	case toItem().MatchString(rest):
		separator, role = toItem().FindString(rest), Key
	case separator != "":
	case strings.HasSuffix(lead, "<") && strings.HasPrefix(rest, ">"):
		separator = ">"
	case isFlag, strings.Contains(lead, "define("):
		separator = toArgument().FindString(rest)
	case strings.HasPrefix(rest, " "):
		separator, isDirective = rest[:len(rest)-len(strings.TrimLeft(rest, " "))], true
	}
	at := value().FindStringSubmatchIndex(rest[len(separator):])
	if separator == "" || at == nil {
		return Match{}, false
	}
	group := 2
	for at[group] < 0 {
		group += 2
	}
	offset, isQuoted := end+len(separator), group < len(at)-2
	m := Match{Kind: kindOf(role), Start: offset + at[group], End: offset + at[group+1]}
	found := text[m.Start:m.End]
	if !isQuoted && !strings.Contains(found, "{") {
		found = strings.TrimRight(found, "})]")
		m.End = m.Start + len(found)
	}
	after, _, _ := strings.Cut(rest[len(separator)+at[1]:], "\n")
	after = strings.TrimSpace(after)
	isLast := after == "" || strings.ContainsAny(after[:1], "#;,}\"'\\")
	switch {
	case separator == ":" && !strings.HasSuffix(lead, "${") && !isQuoted:
		// This is a host and its port, an image and its tag, or a part of an address.
		return m, !strings.HasSuffix(lead, "/") && !strings.HasSuffix(lead, ":") && fits(Key, found)
	case isDirective:
		// As in a line of redis.conf, or SQL's PASSWORD 'text'.
		isSQL := role == Password && rest[len(separator)] == '\'' && statement().MatchString(lead) ||
			isQuoted && strings.HasSuffix(lowerASCII(lead), "with ")
		return m, (isSQL || lead == "" && isLast) && (isQuoted || !code().MatchString(found)) && fits(role, found)
	case isQuoted:
		return m, fits(role, found)
	case code().MatchString(found) && !strings.HasPrefix(found, "${"):
		return m, !strings.ContainsAny(found, "([{") && found[0] != '-' && fits(Key, found)
	case !isLast && !isFlag && strings.HasSuffix(separator, " "),
		separator == ": " && IsWord(found) && strings.HasSuffix(lead, " ") && strings.ContainsFunc(lead, unicode.IsLetter):
		// More words follow or go before, so this may be a sentence.
		return m, fits(min(role, Secret), found)
	}
	return m, fits(role, found)
}
