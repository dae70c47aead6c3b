package credential

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// format is a way to write a credential that needs no name beside it. The first group of its pattern is the credential.
type format struct {
	kind Kind
	// Text that has none of the marks, in lower case, is not searched.
	marks   []string
	pattern func() *regexp.Regexp
	// role is how the text is judged. With Unknown, the format alone decides.
	role Role
}

// shellWord is one word of a command, with or without quotes.
const shellWord = `["']?([^\s"';|&]+)`

var formats = []format{
	{KindPrivateKey, []string{"private key"}, pattern(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\+[rn])*`,
		`((?:[\w-]+: .*\s+)*[A-Za-z0-9+/]{16}[^-]*[A-Za-z0-9+/=])`), Unknown},
	{KindPrivateKey, []string{"age-secret-key-1"}, pattern(`AGE-SECRET-KEY-1([0-9A-Z]{50,})`), Unknown},
	// Only a private JSON Web Key has a "d".
	{KindPrivateKey, []string{`"kty"`}, pattern(`"d"\s*:\s*"([\w-]{32,})"`), Key},

	// The tokens of well-known services, a JSON Web Token, and the address of a chat's webhook.
	{KindToken, strings.Fields("ghp_ gho_ ghs_ ghu_ _pat_ glpat- glrt- xox sk- k_live_ aiza hvs. npm_ hf_ glsa_"),
		pattern(`\b((?:gh[posu]_|github_pat_|dckr_pat_|gl(?:pat|rt)-|xox[abps]-|`,
			`sk-|[sr]k_live_|AIza|hvs\.|npm_|hf_|glsa_)[\w-]{20,})`), Key},
	{KindToken, []string{"whsec_", "sg."}, pattern(`\b(whsec_[\w+/]{20,}|SG\.[\w-]{16,}\.[\w-]{32,})`), Key},
	{KindToken, []string{":aa"}, pattern(`\d{8}:(AA[\w-]{32,})`), Unknown}, // Telegram's.
	{KindToken, []string{"akia"}, pattern(`\b(AKIA[A-Z2-7]{16})\b`), Token},
	{KindToken, []string{"sig="}, pattern(`[?&]sig=([\w%+/=]+)`), Key},
	{KindToken, []string{"eyj"}, pattern(`\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,})`), Unknown},
	{KindToken, []string{"hooks.slack.com", "/api/webhooks/"},
		pattern(`(?:hooks\.slack\.com/\w+/\w+|/api/webhooks)/\w+/([\w-]+)`), Key},
	{KindToken, []string{"bearer "}, pattern(`\b[Bb]earer ([\w.~+/=-]+)`), Secret},
	{KindToken, []string{"basic ", "token "}, pattern(`(?:^|[:=]["' ]*)(?:Basic|[Tt]oken) ([\w+/=-]+)`), Secret},
	// A password's hash can be cracked.
	{KindPassword, []string{"$2a$", "$2b$", "$2y$", "$apr1$", "$6$"},
		pattern(`(\$(?:2[aby]|apr1|6)\$[\w./]+\$[\w./]{20,})`), Unknown},

	{KindLogin, []string{"@"}, pattern(`://[^\s:/"']*:([^\s/"']+)@`), Password},
	{KindLogin, []string{"@"}, pattern(`(?:^|[\s="'])[\w.-]+:([^\s:/@"']+)@(?:[a-z][\w-]*\.[\w.-]+|[a-z-]+):\d{2,5}\b`), Secret},
	{KindLogin, []string{"@"}, pattern(`://[^\s:/@"']*:([A-Za-z][\w+=-]*(?:/[\w+=-]*)+)@[\w.-]+(?::\d+)?(?:[/?\s"']|$)`), Secret},
	{KindLogin, []string{"@"}, pattern(`://([^\s:/@"']+)(?::[^\s/"']*)?@`), Key},
	{KindLogin, []string{"@tcp("}, pattern(`\w:([^\s:"']+)@tcp\(`), Password},
	{KindLogin, []string{"jdbc:oracle:"}, pattern(`jdbc:oracle:\w+:\w+/([^\s@"']+)@`), Password},

	// A line of a .pgpass file, and a user of Redis.
	{KindPassword, []string{":5432:", ":6432:", ":*:"}, pattern(`(?m)(?:^|["'])[\w.*-]+:(?:[56]432|\*):[\w*-]+:[\w*-]+:([^\s:"']+)(?:$|["'])`), Password},
	{KindPassword, []string{" >"}, pattern(`(?m)^\s*user \S+ (?:\S+ )*?on (?:\S+ )*?>(\S+)`), Password},

	{KindPassword, []string{"identified "}, pattern(`(?i)\bIDENTIFIED (?:WITH \w+ )?BY \\?["']([^"'\\\n]+)`), Password},
	{KindPassword, []string{"curl "}, pattern(`\bcurl\b(?:.|\\\n)*? (?:-u|--user)[ =]?["']?[^\s:]*:`, shellWord), Password},
	{KindPassword, []string{"mysql", "mariadb"}, pattern(`\b(?:mysql|mariadb)(?:admin|dump)? (?:[^\n|;&]* )?-p`, shellWord), Password},
	{KindPassword, []string{"redis-cli"}, pattern(`\bredis-cli (?:[^\n|;&]* )?-a `, shellWord), Password},
	{KindPassword, []string{"login ", "sshpass", "mongo"},
		pattern(`\b(?:\w+ login|sshpass|mongo(?:sh|dump|restore)?) (?:[^\n|;&]*? )?-p `, shellWord), Password},
	{KindPassword, []string{"machine "}, pattern(`\bmachine \S+\s+login \S+\s+password (\S+)`), Password},
}

// byFormat returns the credentials that text has in one of the formats. Lower is text in lower case.
func byFormat(text, lower string) []Match {
	var matches []Match
	for _, f := range formats {
		if !slices.ContainsFunc(f.marks, func(mark string) bool { return strings.Contains(lower, mark) }) {
			continue
		}
		for _, at := range f.pattern().FindAllStringSubmatchIndex(text, -1) {
			if f.role == Unknown || fits(f.role, text[at[2]:at[3]]) {
				matches = append(matches, Match{Kind: f.kind, Start: at[2], End: at[3], isCertain: f.role == Unknown})
			}
		}
	}
	return matches
}

// encodedRun matches the base64 of a PEM block, of JSON, of a manifest, and of compressed data.
var encodedRun = pattern(`\b(?:LS0tLS1CRUdJTi|eyJ|ewo|YXBpVmVyc2lvbj|H4sI)[A-Za-z0-9+/]{16,}=*`)

// encodedIn returns where text has base64 that is worth decoding.
func encodedIn(text string) [][]int {
	const shortest = 16
	if len(text) >= shortest && !strings.ContainsAny(text, " .:") {
		return [][]int{{0, len(text)}}
	}
	marks := []string{"LS0tLS1", "eyJ", "ewo", "YXBp", "H4sI"}
	if !slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) }) {
		return nil
	}
	return encodedRun().FindAllStringIndex(text, -1)
}

var standardAlphabet = strings.NewReplacer("-", "+", "_", "/", "=", "")

// Decode returns the text that encoded spells in base64, perhaps compressed. It is empty if there is none.
func Decode(encoded string) string {
	const largest = 16 << 20
	decoded, err := base64.RawStdEncoding.DecodeString(standardAlphabet.Replace(encoded))
	if unzipped := Gunzip(decoded, largest); unzipped != nil {
		return string(unzipped)
	}
	if err != nil || !IsText(string(decoded)) {
		return ""
	}
	return string(decoded)
}

// IsText reports whether data is not binary.
func IsText(data string) bool {
	return utf8.ValidString(data) &&
		!strings.ContainsFunc(data, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
}

// Gunzip returns nil unless data is compressed. It returns what can be read, up to largest bytes.
func Gunzip(data []byte, largest int64) []byte {
	if !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return nil
	}
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	content, _ := io.ReadAll(io.LimitReader(reader, largest))
	return content
}

// isPublicKey reports whether text is a certificate or a public key, plain or in base64. Those are meant to be handed out.
func isPublicKey(text string) bool {
	if strings.HasPrefix(text, "LS0tLS1") {
		text = Decode(text)
	}
	return strings.HasPrefix(text, "-----BEGIN") && !strings.Contains(text, "PRIVATE") ||
		strings.HasPrefix(text, "ssh-") && strings.Contains(text, " AAAA") || strings.HasPrefix(text, "age1")
}
