package secretcopy

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// grade is how well a text identifies the data that it comes from.
type grade int

const (
	// ordinary text is a trivial password, a file's path, or a word that the chart uses as a name.
	ordinary grade = iota
	// plausible text might be in the chart by chance, as a short password might.
	plausible
	// unmistakable text cannot be.
	unmistakable
)

// needle is a text to search for: a key's data, or a credential within it.
type needle struct {
	of    Data
	text  string
	grade grade
	// spellings has unmistakable text without white space, and in base64.
	spellings []string
	// keptBy names a Secret that ships the text by its mode keep.
	keptBy string
}

const (
	shortestPlausible    = 4
	shortestUnmistakable = 8
	// From this length, letters or digits alone are not a word or a setting.
	longerThanWords = 16
)

var (
	// A placeholder that is filled in later is not data.
	variable = regexp.MustCompile(`^(\$\{[^}]*\}|\$\([A-Za-z_]\w*\)|\{\{.*\}\}|<[\w -]+>)$`)
	trivial  = regexp.MustCompile(`(?i)^((admin|root|user|guest|test|demo|dev|local|default|example|dummy|sample|placeholder|none|null|true|false|todo|` +
		`my|your|top|super|secret|password|pass|token|(change|replace)[-_ ]?(me|it|this)|postgres(ql)?|mysql|redis|minio|x|\*)[-_ ]?)+(123)?$`)
	oneWord    = regexp.MustCompile(`^([A-Z]?[a-z]+|[A-Z]+|[0-9.]+)$`)
	filePath   = regexp.MustCompile(`^(/[a-z_.][a-z0-9_.-]*){2,}$`)
	token      = regexp.MustCompile(`[A-Za-z0-9]{16,}`)
	urlLogin   = regexp.MustCompile(`(?:://|^)([^\s:/@"']*)(?::([^\s/"']+))?@`)
	assignment = regexp.MustCompile(`([A-Za-z][\w.-]*)["']?[ \t]*[:=][ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|((?:Bearer |Basic )?[^\s"';,&{}\[\]]+))`)
	login      = regexp.MustCompile(`^(?:Bearer |Basic |[^\s:/]+:)([^\s/]\S*)$`)
	pemBlock   = regexp.MustCompile(`(?s)-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END [A-Z0-9 ]+-----`)
)

// needlesOf grades the data and its parts. Vocabulary has the chart's names, in lower case.
func needlesOf(d Data, vocabulary string) []needle {
	var needles []needle
	add := func(text string, r role) {
		text = strings.TrimSpace(text)
		g, matters := gradeOf(text, r, vocabulary)
		if matters && !slices.ContainsFunc(needles, func(n needle) bool { return n.text == text && n.grade >= g }) {
			needles = append(needles, needle{of: d, text: text, grade: g, spellings: spellingsOf(text, g)})
		}
	}
	r := roleOf(d.Key)
	// Certificates and public keys are meant to be handed out, as in a caBundle.
	if rest := pemBlock.ReplaceAllString(d.Text, ""); strings.TrimSpace(rest) != "" && !strings.HasPrefix(rest, "ssh-") {
		add(d.Text, r)
	}
	for _, v := range viewsOf(d.Text) {
		for _, part := range credentialsIn(v.text) {
			add(part, credential)
		}
		if match := login.FindStringSubmatch(strings.TrimSpace(v.text)); match != nil && r == credential {
			add(match[1], credential)
		}
	}
	return needles
}

// credentialsIn returns the parts of text that its syntax shows to be credentials.
func credentialsIn(text string) []string {
	var parts []string
	for _, match := range pemBlock.FindAllStringSubmatch(text, -1) {
		if strings.Contains(match[1], "PRIVATE") {
			parts = append(parts, match[2])
		}
	}
	for _, match := range urlLogin.FindAllStringSubmatch(text, -1) {
		if parts = append(parts, match[2]); looksGenerated(match[1]) {
			parts = append(parts, match[1])
		}
	}
	// Matches may overlap, as in url=https://host?token=abc.
	for at := assignment.FindStringSubmatchIndex(text); at != nil; at = assignment.FindStringSubmatchIndex(text) {
		name, value := text[at[2]:at[3]], ""
		for group := 4; group < len(at); group += 2 {
			if at[group] >= 0 {
				value = text[at[group]:at[group+1]]
			}
		}
		text = text[at[3]:]
		isReference := (mayRefer(name) || strings.HasPrefix(value, "/")) && !looksGenerated(value)
		if roleOf(name) != credential || isReference {
			continue
		}
		for _, v := range viewsOf(value) {
			if parts = append(parts, v.text); login.MatchString(v.text) {
				parts = append(parts, login.FindStringSubmatch(v.text)[1])
			}
		}
	}
	return parts
}

func gradeOf(text string, r role, vocabulary string) (g grade, matters bool) {
	long := len(text) >= shortestUnmistakable && (!oneWord.MatchString(text) || len(text) >= longerThanWords)
	switch {
	case text == "" || variable.MatchString(text):
		return 0, false
	case r == public:
		// The address of a webhook is its credential. An ID or a host name may be random, and still is none.
		_, address, _ := strings.Cut(text, "://")
		_, path, _ := strings.Cut(address, "/")
		return unmistakable, looksGenerated(path)
	case looksGenerated(text):
		return unmistakable, true
	case len(text) < shortestPlausible || trivial.MatchString(text) || filePath.MatchString(text) ||
		len(wholeWords(vocabulary, strings.ToLower(text))) > 0:
		return ordinary, r == credential
	case long && (r == credential || strings.Contains(text, "\n") || !isText(text)):
		return unmistakable, true
	}
	return plausible, r != unknown || long
}

// looksGenerated reports whether text has a long run that changes between digits, capitals and small letters more often than names do.
func looksGenerated(text string) bool {
	return slices.ContainsFunc(token.FindAllString(text, -1), func(run string) bool {
		changes := 0
		for i := 1; i < len(run); i++ {
			before, r := rune(run[i-1]), rune(run[i])
			if unicode.IsDigit(before) != unicode.IsDigit(r) || unicode.IsLower(before) && unicode.IsUpper(r) {
				changes++
			}
		}
		return 4*changes >= len(run)
	})
}

func spellingsOf(text string, g grade) []string {
	if g != unmistakable {
		return nil
	}
	spellings := []string{withoutSpace(text)}
	// Base64 spells three bytes at a time, so text has three spellings. Their ends depend on what is around it.
	for lead := range 3 {
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			encoded := encoding.EncodeToString(append(make([]byte, lead), text...))
			spellings = append(spellings, encoded[(lead*8+5)/6:(lead+len(text))*8/6])
		}
	}
	return slices.Compact(spellings)
}
