package index

import (
	"bytes"
	"crypto/rand"
	"errors"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

// versionTexts keeps an index's versions as text, because a node tree takes some twenty times the memory.
// In the tree, each is a placeholder: a list item with a prefix that no index has, and a number.
type versionTexts struct {
	prefix   string
	versions []versionText
}

// versionText is one list item, from the start of its dash's line.
type versionText struct {
	text  []byte
	entry Entry
}

// setAside returns the document with placeholders for the block list items below "entries" that can be read on their own.
// It goes by indentation, which a quoted string can mislead, so the caller checks that every placeholder came out as a version.
func setAside(data []byte) ([]byte, *versionTexts) {
	aside := &versionTexts{prefix: "version" + rand.Text()}
	var outline []byte
	inEntries := false
	for len(data) > 0 {
		part := firstLine(data)
		indent, content := splitIndent(part)
		switch {
		case !hasContent(content):
		case indent == 0:
			inEntries = bytes.HasPrefix(content, []byte("entries:"))
		case inEntries && (bytes.HasPrefix(content, []byte("- ")) || string(content) == "-\n"):
			part = firstItem(data, indent)
			if entry, alone := readAlone(part); alone {
				outline = append(outline, strings.Repeat(" ", indent)+"- "+aside.prefix+strconv.Itoa(len(aside.versions))+"\n"...)
				aside.versions = append(aside.versions, versionText{part, entry})
				data = data[len(part):]
				continue
			}
		}
		outline, data = append(outline, part...), data[len(part):]
	}
	return outline, aside
}

func firstLine(data []byte) []byte {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return data[:end+1]
	}
	return data
}

func splitIndent(line []byte) (indent int, content []byte) {
	content = bytes.TrimLeft(line, " ")
	return len(line) - len(content), content
}

// hasContent is false for a blank line and a comment.
func hasContent(line []byte) bool {
	line = bytes.TrimLeft(line, " \t\n")
	return len(line) > 0 && line[0] != '#'
}

// firstItem returns the list item that starts data. It has the blank lines after it, which may be part of a string,
// but not the comments that are no deeper than its dash, which are about what follows.
func firstItem(data []byte, dash int) []byte {
	end := len(firstLine(data))
	for at := end; at < len(data); {
		line := firstLine(data[at:])
		indent, content := splitIndent(line)
		if indent <= dash && hasContent(content) {
			break
		}
		if blank := len(bytes.TrimSpace(content)) == 0; blank && end == at || !blank && indent > dash {
			end = at + len(line)
		}
		at += len(line)
	}
	return data[:end]
}

// readAlone reads a list item whose meaning depends neither on the rest of the document nor on its indentation.
func readAlone(item []byte) (entry Entry, alone bool) {
	// YAML also breaks lines at these characters.
	otherBreaks := slices.ContainsFunc([]string{"\u0085", "\u2028", "\u2029"}, func(mark string) bool { return bytes.Contains(item, []byte(mark)) })
	var root yaml.Node
	if otherBreaks || !bytes.HasSuffix(item, []byte("\n")) || yaml.Unmarshal(item, &root) != nil || hasAnchor(&root) {
		return entry, false
	}
	items := root.Content[0].Content
	alone = len(items) == 1 && new(textfile.Budget).Measure("", 1, items[0]) == nil && items[0].Decode(&entry) == nil
	return entry, alone
}

func hasAnchor(node *yaml.Node) bool {
	return node.Anchor != "" || slices.ContainsFunc(node.Content, hasAnchor)
}

// find returns the version that a placeholder stands for.
func (v *versionTexts) find(placeholder string) (versionText, bool) {
	digits, prefixed := strings.CutPrefix(placeholder, v.prefix)
	number, err := strconv.Atoi(digits)
	if !prefixed || err != nil || number < 0 || number >= len(v.versions) {
		return versionText{}, false
	}
	return v.versions[number], true
}

// putBack replaces the placeholders of an encoded outline with their texts, at the outline's indentation.
func (v *versionTexts) putBack(outline []byte) ([]byte, error) {
	size := len(outline)
	for _, version := range v.versions {
		size += len(version.text)
	}
	whole := make([]byte, 0, size)
	afterVersion := false
	for line := range bytes.Lines(outline) {
		indent, content := splitIndent(line)
		version, found := v.find(strings.TrimSuffix(strings.TrimPrefix(string(content), "- "), "\n"))
		switch {
		case found:
			whole, afterVersion = appendIndented(whole, version.text, indent), true
		case afterVersion && string(content) == "\n": // It would lengthen a string that ends the version.
		default:
			whole, afterVersion = append(whole, line...), false
		}
	}
	if len(v.versions) > 0 && bytes.Contains(whole, []byte(v.prefix)) {
		return nil, errors.New("the index's layout cannot be kept; write it again with `helm repo index --merge`")
	}
	return whole, nil
}

// appendIndented shifts an item so that its dash has the given indentation.
func appendIndented(to, item []byte, indent int) []byte {
	dash, _ := splitIndent(item)
	if dash == indent {
		return append(to, item...)
	}
	for line := range bytes.Lines(item) {
		own, content := splitIndent(line)
		if own > 0 {
			to = append(to, strings.Repeat(" ", max(0, own-dash+indent))...)
		}
		to = append(to, content...)
	}
	return to
}
