package secretcopy

import (
	"archive/tar"
	"bytes"
	"html"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/credential"
)

// view is a text as it is, or with some escapes or encodings undone.
type view struct {
	// dense is text without white space, which YAML changes when it indents or folds.
	text, dense string
}

// viewsOf returns text and its decodings. They nest, as a login in base64 does in the JSON of a Secret's data.
func viewsOf(text string) []view {
	const deepest = 4
	views, seen := []view{{text: text}}, map[string]bool{text: true}
	for depth, next := 0, 0; depth < deepest; depth++ {
		for end := len(views); next < end; next++ {
			for _, decoded := range append(unescapings(views[next].text), base64In(views[next].text)...) {
				if !seen[decoded] {
					seen[decoded], views = true, append(views, view{text: decoded})
				}
			}
		}
	}
	for i := range views {
		views[i].dense = withoutSpace(views[i].text)
	}
	return views
}

func withoutSpace(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\n' || r == '\t' || r == '\r' }), "")
}

var (
	percentEscape   = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
	backslashEscape = regexp.MustCompile(`(?:\\u[0-9A-Fa-f]{4})+|\\(?:x[0-9A-Fa-f]{2}|U[0-9A-Fa-f]{8}|(?s:.))`)
)

// unescapings reads text as a URL, a JSON or YAML string, and XML would. It leaves alone what is not a valid escape.
func unescapings(text string) []string {
	var texts []string
	if strings.ContainsAny(text, "%+") {
		for _, spaced := range slices.Compact([]string{text, strings.ReplaceAll(text, "+", " ")}) {
			texts = append(texts, percentEscape.ReplaceAllStringFunc(spaced, func(escape string) string {
				unescaped, _ := url.PathUnescape(escape)
				return unescaped
			}))
		}
	}
	if strings.Contains(text, `\`) {
		texts = append(texts, backslashEscape.ReplaceAllStringFunc(text, unescapeBackslash))
	}
	return append(texts, strings.ReplaceAll(text, "''", "'"), html.UnescapeString(text))
}

func unescapeBackslash(escape string) string {
	if len(escape) > 2 && escape[1] == 'u' {
		var units []uint16
		for digits := range strings.SplitSeq(escape[2:], `\u`) {
			unit, _ := strconv.ParseUint(digits, 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	}
	if r, _, _, err := strconv.UnquoteChar(escape, '"'); err == nil {
		return string(r)
	}
	return escape[1:]
}

// base64In returns the texts that are in base64 within text, or that it is as a whole, over several lines.
func base64In(text string) []string {
	const shortest = 6
	runs := strings.FieldsFunc(text, func(r rune) bool { return !textfmt.IsAlphanumeric(r) && !strings.ContainsRune("+/-_", r) })
	if strings.Contains(text, "\n") && !strings.Contains(text, " ") {
		runs = append(runs, withoutSpace(text))
	}
	var texts []string
	for _, run := range runs {
		if len(run) < shortest {
			continue
		}
		if decoded := credential.Decode(run); decoded != "" {
			texts = append(texts, decoded)
		}
	}
	return texts
}

type packedFile struct {
	name    string
	content []byte
}

// unpack returns the files of a .tgz, the content of a .gz, or else nothing.
func unpack(data []byte) []packedFile {
	content := credential.Gunzip(data, int64(chartmeta.MaxChartSize))
	if content == nil || bytes.HasPrefix(content, []byte("\x1f\x8b")) {
		return nil
	}
	var files []packedFile
	reader := tar.NewReader(bytes.NewReader(content))
	for header, err := reader.Next(); err == nil; header, err = reader.Next() {
		file, _ := io.ReadAll(io.LimitReader(reader, int64(len(content))))
		files = append(files, packedFile{header.Name, file})
	}
	if files == nil {
		return []packedFile{{"its compressed text", content}}
	}
	return files
}
