package handover

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
)

// element is a piece of a template that prints whole lines, or nothing. How the template trims white space is gone.
type element struct {
	kind elementKind
	// start is its place in the file.
	start int
	// indent is the column of a line, or the least one of a splice's lines.
	indent int
	// text is a line without its indentation, or the pipeline of any other element.
	text string

	// bare is a line with a hole for each action, and blanks counts the empty lines before it.
	bare   string
	blanks int
	// pinned means that it may print further lines, at columns that do not move with it.
	pinned bool

	// width is what a splice indents by. It may include one definition, with an argument, which has the elements included.
	width    int
	name     string
	argument parse.Node
	included []*element

	// keyword is that of a block.
	keyword         string
	body, otherwise []*element
}

type elementKind int

const (
	line elementKind = iota
	comment
	separator
	// A splice is an action that prints lines, such as an include that is piped to nindent.
	splice
	// A silent action declares a variable, or fails.
	silent
	block
	// An irregular piece is none of the others, such as a condition around half of one line and all of the next.
	irregular
)

const hole = "\x00"

// shape is what a line is in YAML.
type shape int

const (
	unknownShape shape = iota
	keyShape
	itemShape
)

var keyPattern = regexp.MustCompile(`^(?:"([^"]+)"|'([^']+)'|([^\s"'{\[#-].*?)) *:(?: +|$)`)

func (e *element) shape() shape {
	switch {
	case e.kind == splice:
		if first := firsts(e.included); len(first) > 0 {
			return first[0].shape()
		}
	case e.bare == "-" || strings.HasPrefix(e.bare, "- "):
		return itemShape
	case keyPattern.MatchString(e.bare):
		return keyShape
	}
	return unknownShape
}

// key returns the literal key of a line, or "", and its value as template text.
func (e *element) key() (key, value string) {
	match := keyPattern.FindStringSubmatch(e.bare)
	if e.kind != line || match == nil || strings.ContainsAny(match[0], hole+`\{`) {
		return "", ""
	}
	if value = e.text[min(len(match[0]), len(e.text)):]; strings.HasPrefix(value, "#") {
		value = ""
	}
	return match[1] + match[2] + match[3], value
}

// leaves returns the lines, splices and separators of every branch.
func leaves(elements []*element) []*element {
	var all []*element
	for _, e := range elements {
		switch e.kind {
		case block:
			all = append(append(all, leaves(e.body)...), leaves(e.otherwise)...)
		case comment, silent:
		default:
			all = append(all, e)
		}
	}
	return all
}

// deepLeaves is leaves, with the lines of each known definition in the place of its splice.
func deepLeaves(elements []*element) []*element {
	var all []*element
	for _, e := range leaves(elements) {
		if e.included != nil {
			all = append(all, moved(deepLeaves(e.included), e.width)...)
		} else {
			all = append(all, e)
		}
	}
	return all
}

// moved returns a copy of elements that is further right.
func moved(elements []*element, by int) []*element {
	copies := make([]*element, len(elements))
	for i, e := range elements {
		c := *e
		c.indent, c.width, c.body, c.otherwise = e.indent+by, e.width+by, moved(e.body, by), moved(e.otherwise, by)
		copies[i] = &c
	}
	return copies
}

// firsts returns the leaves that may be printed first.
func firsts(elements []*element) []*element {
	var all []*element
	for _, e := range elements {
		switch e.kind {
		case block:
			all = append(append(all, firsts(e.body)...), firsts(e.otherwise)...)
		case comment, silent:
		default:
			return append(all, e)
		}
	}
	return all
}

func (e *element) prints() bool {
	if e.kind == block {
		return slices.ContainsFunc(e.body, (*element).prints) || slices.ContainsFunc(e.otherwise, (*element).prints)
	}
	return e.kind != comment && e.kind != silent
}

func isLiteral(elements []*element) bool {
	return !slices.ContainsFunc(elements, func(e *element) bool {
		return e.kind != comment && (e.kind != line || strings.Contains(e.bare, hole))
	})
}

func columnOf(elements []*element) int {
	column := -1
	for _, e := range leaves(elements) {
		if column < 0 || e.indent < column {
			column = e.indent
		}
	}
	return max(column, 0)
}

func action(text string) string { return "{{- " + text + " }}" }

func quote(text string) string { return strconv.Quote(text) }

// escape returns the template text that prints text.
func escape(text string) string { return strings.ReplaceAll(text, "{{", `{{ "{{" }}`) }

// write returns the elements as template text, less that many columns.
func write(elements []*element, column int) string {
	var text strings.Builder
	for _, e := range elements {
		margin := strings.Repeat(" ", max(e.indent-column, 0))
		switch e.kind {
		case splice:
			text.WriteString(margin + e.spellSplice(e.width-column) + "\n")
		case silent:
			text.WriteString(action(e.text) + "\n")
		case block:
			text.WriteString(writeBlock(e, column))
		default:
			text.WriteString(margin + e.text + "\n")
		}
	}
	return text.String()
}

var loneCall = regexp.MustCompile(`^(include|toYaml) [^|}]*$`)

func (e *element) spellSplice(width int) string {
	if width == 0 && e.indent == e.width && loneCall.MatchString(e.text) {
		return "{{ " + e.text + " }}"
	}
	return action(e.text + " | nindent " + strconv.Itoa(width))
}

func writeBlock(e *element, column int) string {
	margin := strings.Repeat(" ", max(columnOf([]*element{e})-column, 0))
	text := margin + action(e.keyword+" "+e.text) + "\n" + write(e.body, column)
	for e.keyword == "if" && len(e.otherwise) == 1 && e.otherwise[0].keyword == "if" {
		e = e.otherwise[0]
		text += margin + action("else if "+e.text) + "\n" + write(e.body, column)
	}
	if len(e.otherwise) > 0 {
		text += margin + action("else") + "\n" + write(e.otherwise, column)
	}
	return text + margin + action("end") + "\n"
}

var (
	opensTextBlock = regexp.MustCompile(`(^|[:-] +)[|>][-+0-9]* *(#.*)?$`)
	errTextBlock   = errors.New("it has a block of text that is not the source's, word for word")
	errPinned      = errors.New("it prints lines whose indentation cannot be told")
)

// carry is write for text that will stand at another column, unless that is column 0.
func carry(elements []*element, column int) (string, error) {
	for _, e := range leaves(elements) {
		switch {
		case e.kind == line && opensTextBlock.MatchString(e.bare):
			return "", errTextBlock
		case column > 0 && (e.pinned || e.kind == splice && e.width < column):
			return "", errPinned
		}
	}
	return write(slices.DeleteFunc(slices.Clone(elements), func(e *element) bool { return e.kind == comment }), column), nil
}

// printed returns what literal elements print, less that many columns.
func printed(elements []*element, column int) []byte {
	var text []byte
	for _, e := range elements {
		text = append(text, strings.Repeat("\n", e.blanks)+strings.Repeat(" ", max(e.indent-column, 0))+e.bare+"\n"...)
	}
	return text
}
