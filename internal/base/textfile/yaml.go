package textfile

import (
	"bytes"
	"strconv"
	"strings"
)

// YAMLError places the error that a YAML parser gave for text, which starts at firstLine of file.
func YAMLError(file string, text []byte, firstLine int, err error) error {
	problem, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if rest, ok := strings.CutPrefix(problem, "line "); ok {
		digits, message, _ := strings.Cut(rest, ": ")
		if n, err := strconv.Atoi(digits); err == nil {
			problem, line = message, n
		}
	}
	remedy := "check the indentation, quotes and brackets from this line on"
	find := func(needle, advice string) {
		start := lineStart(text, line)
		if at := bytes.Index(text[start:], []byte(needle)); at >= 0 {
			line, remedy = lineAt(text, start+at+len(needle)-1), advice
		}
	}
	switch {
	case strings.Contains(problem, "control characters"):
		line, remedy = lineAt(text, max(0, bytes.IndexFunc(text, isControl))), "remove the character, or escape it in double quotes"
	case strings.Contains(problem, "exceeded max depth"):
		problem, remedy = "nesting is too deep", "flatten the data"
	case strings.HasPrefix(problem, "unknown anchor '"):
		find("*"+strings.Split(problem, "'")[1], "define the anchor earlier in the same document, or quote the text")
		problem = "unknown anchor" // Its name may be a password that starts with a star.
	case strings.Contains(problem, "tab character"), strings.Contains(problem, "cannot start any token") && startsWithTab(text, line):
		if !startsWithTab(text, line) {
			find("\n\t", remedy)
		}
		remedy = "indent with spaces, not tabs"
	default:
		if at, advice := findSlip(text, line); at > 0 {
			line, remedy = at, advice
		}
	}
	return Errorf(file, firstLine+line-1, "broken YAML: %s; %s", problem, remedy)
}

// findSlip looks, around the line where parsing failed, for what pasting and merging leave behind.
func findSlip(text []byte, failed int) (line int, advice string) {
	const reach, plainSpaces = 2, "replace the no-break spaces with plain ones"
	// The parser notices such a key only at the next line with content, however far that is.
	misspacedKey := 0
	for content := range strings.Lines(string(text)) {
		line++
		near := line >= failed-reach && line <= failed+reach
		switch trimmed := strings.TrimLeft(content, " \t"); {
		case strings.HasPrefix(content, "<<<<<<< "):
			return line, "resolve the merge conflict"
		case strings.HasPrefix(content, "```"):
			return line, "remove the Markdown fence"
		case near && strings.HasPrefix(trimmed, "//"):
			return line, "remove the // comment, which neither YAML nor JSON has"
		case near && (strings.HasPrefix(trimmed, noBreakSpace) || strings.Contains(content, ":"+noBreakSpace)):
			return line, plainSpaces
		case line < failed && startsWithMisspacedKey(trimmed):
			misspacedKey = line
		case line < failed && strings.TrimSpace(trimmed) != "" && trimmed[0] != '#':
			misspacedKey = 0
		}
	}
	if misspacedKey > 0 {
		return misspacedKey, plainSpaces
	}
	return 0, ""
}

func isControl(r rune) bool {
	return r < ' ' && r != '\n' && r != '\t' || r >= 0x7f && r <= 0x9f && r != 0x85 || r == 0xfffe || r == 0xffff
}

func startsWithTab(text []byte, line int) bool {
	return bytes.HasPrefix(bytes.TrimLeft(text[lineStart(text, line):], " "), []byte("\t"))
}

func lineStart(text []byte, line int) int {
	at := 0
	for ; line > 1; line-- {
		next := bytes.IndexByte(text[at:], '\n')
		if next < 0 {
			break
		}
		at += next + 1
	}
	return at
}
