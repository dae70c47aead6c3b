package secretcopy

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/credential"
)

// reach says where a text counts as a copy. The less likely it is to be there by chance, the further that is.
type reach int

const (
	nowhere reach = iota
	// asCredential is where a password stands.
	asCredential
	// asWord is as a whole word, in what the maintainer wrote.
	asWord
	// anywhere is also within a word, a CRD's prose or another project's chart.
	anywhere
)

// needle is a text to search for: a key's data, a credential within it, or a hash of it.
type needle struct {
	of    Data
	text  string
	reach reach
	// spellings has text that counts anywhere without white space, and in base64.
	spellings []string
}

var (
	// A placeholder that is filled in later is not data.
	variable = regexp.MustCompile(`^(\$\{[^}]*\}|\$\([A-Za-z_]\w*\)|\{\{.*\}\}|<[\w -]+>)$`)
	login    = regexp.MustCompile(`^(?:Bearer |Basic |[^\s:/]+:)([^\s/]\S*)$`)
	pemBlock = regexp.MustCompile(`(?s)-----BEGIN [A-Z0-9 ]+-----.*?-----END [A-Z0-9 ]+-----`)
	// address matches the name of a user, a host or a database, and a URL.
	address = regexp.MustCompile(`^[a-z0-9_.@:,/-]+$|^[a-z0-9+:]+://[^\s@]*$`)
)

// needlesOf returns the data, its parts and its hashes. Vocabulary has the chart's names, in lower case.
func needlesOf(d Data, vocabulary string) []needle {
	var needles []needle
	add := func(text string, r reach) {
		if r != nowhere && !slices.ContainsFunc(needles, func(n needle) bool { return n.text == text && n.reach >= r }) {
			needles = append(needles, needle{of: d, text: text, reach: r, spellings: spellingsOf(text)})
		}
	}
	addAs := func(text string, role credential.Role) {
		text = strings.TrimSpace(text)
		add(text, reachOf(text, role, vocabulary))
	}
	role := credential.RoleOf(d.Key)
	// Certificates and public keys are meant to be handed out, as in a caBundle.
	if rest := pemBlock.ReplaceAllString(d.Text, ""); strings.TrimSpace(rest) != "" && !strings.HasPrefix(rest, "ssh-") {
		addAs(d.Text, role)
	}
	for _, v := range viewsOf(d.Text) {
		for _, part := range credential.InText("", v.text) {
			for _, decoded := range viewsOf(part.Text) {
				addAs(decoded.text, credential.Password)
				if match := login.FindStringSubmatch(decoded.text); match != nil {
					addAs(match[1], credential.Password)
				}
			}
		}
		if match := login.FindStringSubmatch(strings.TrimSpace(v.text)); match != nil && role >= credential.Key {
			addAs(match[1], credential.Password)
		}
	}
	if len(needles) > 0 {
		data := []byte(d.Text)
		for _, digest := range strings.Fields(fmt.Sprintf("%x %x %x", md5.Sum(data), sha1.Sum(data), sha256.Sum256(data))) {
			add(digest, anywhere)
		}
	}
	if d.NameHash != "" {
		add(d.NameHash, anywhere)
	}
	return needles
}

// reachOf judges the data of a key with that role.
func reachOf(text string, role credential.Role, vocabulary string) reach {
	const shortestWord, shortestPart = 6, 8
	isCredential := role >= credential.Key
	switch {
	case variable.MatchString(text), credential.IsTrivial(text):
		return nowhere
	case credential.LooksGenerated(text):
		return anywhere
	case role == credential.Public && address.MatchString(text):
		return nowhere
	case len(text) < shortestWord, !isCredential && credential.IsWord(text),
		len(credential.WholeWords(vocabulary, strings.ToLower(text))) > 0:
		return asCredential
	case len(text) >= shortestPart && !credential.IsWord(text) &&
		(isCredential || strings.Contains(text, "\n") || !credential.IsText(text)):
		return anywhere
	}
	return asWord
}

func spellingsOf(text string) []string {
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

// isIn reports whether the needle is in a view of something called name.
func (n needle) isIn(v view, name string) bool {
	switch {
	case n.reach == anywhere:
		return slices.ContainsFunc(n.spellings, func(spelling string) bool { return strings.Contains(v.dense, spelling) })
	case len(credential.WholeWords(v.text, n.text)) == 0:
		return false
	}
	return n.reach == asWord ||
		slices.ContainsFunc(credential.InText(name, v.text), func(m credential.Match) bool { return m.Text == n.text })
}
