package split

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

const blanks = " \t\r\n"

// document is the text between two separators.
type document struct {
	file string
	// line is where text starts. It is 0 for an object that kustomize built.
	line int
	text []byte
	// value is set by parse. It is nil if the text is only comments.
	value any
}

// cut divides a file at its separators, and leaves out the documents that are blank.
func cut(file string, data []byte) []document {
	var documents []document
	current, number := document{file: file, line: 1}, 0
	finish := func(nextLine int) {
		if len(current.text) > 0 {
			documents = append(documents, current)
		}
		current = document{file: file, line: nextLine}
	}
	for line := range bytes.Lines(data) {
		number++
		// Joining files leaves their byte order marks at the start of lines.
		line = bytes.TrimPrefix(line, []byte("\uFEFF"))
		ends := startsWithMarker(line, "...")
		if startsWithMarker(line, "---") {
			finish(number)
			line = bytes.TrimLeft(line[len("---"):], " \t")
		}
		if len(current.text) == 0 && (ends || len(bytes.Trim(line, blanks)) == 0) {
			current.line = number + 1
			continue
		}
		if current.text = append(current.text, line...); ends {
			finish(number + 1)
		}
	}
	finish(0)
	return documents
}

// startsWithMarker needs no context, because YAML allows such a line nowhere inside a document.
func startsWithMarker(line []byte, marker string) bool {
	rest, found := bytes.CutPrefix(line, []byte(marker))
	return found && (len(rest) == 0 || bytes.ContainsAny(rest[:1], blanks))
}

// parse sets the value, and trims the text unless the space around it is part of the value.
func (d *document) parse() (err error) {
	if err := new(textfile.Budget).CheckAliases(d.file, max(d.line, 1), d.text); err != nil {
		return err
	}
	whole := bytes.TrimSuffix(d.text, []byte("\n"))
	if d.value, err = decode(whole); err != nil {
		return textfile.YAMLError(d.file, d.text, max(d.line, 1), firstProblem(err))
	}
	d.text = whole
	for _, trimmed := range [][]byte{bytes.Trim(whole, blanks), bytes.TrimRight(whole, blanks)} {
		if len(trimmed) == len(whole) {
			break
		}
		if value, err := decode(trimmed); err == nil && reflect.DeepEqual(value, d.value) {
			d.text = trimmed
			break
		}
	}
	return nil
}

// decode reads text as it will be written, with a last line break.
func decode(text []byte) (any, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(slices.Concat(text, []byte("\n"))))
	var value, more any
	err := decoder.Decode(&value)
	if err == nil {
		// The parser stops after one value, and would overlook whatever follows it.
		if err = decoder.Decode(&more); err == nil {
			err = errors.New("a second document starts inside a line")
		}
	}
	if errors.Is(err, io.EOF) {
		return value, nil
	}
	return nil, err
}

// firstProblem gives a list of problems, such as repeated keys, the form of a syntax error.
func firstProblem(err error) error {
	if invalid, ok := errors.AsType[*yaml.TypeError](err); ok {
		return errors.New(invalid.Errors[0])
	}
	return err
}

// field returns the string at a path of keys, or "".
func (d *document) field(keys ...string) string {
	value := d.value
	for _, key := range keys {
		value, _ = lookUp(value, key)
	}
	text, _ := value.(string)
	return text
}

// lookUp takes both types that the parser gives a mapping: the second is for one with a key that is not a string.
func lookUp(mapping any, key string) (value any, found bool) {
	switch mapping := mapping.(type) {
	case map[string]any:
		value, found = mapping[key]
	case map[any]any:
		value, found = mapping[key]
	}
	return value, found
}

func isMapping(value any) bool { return reflect.ValueOf(value).Kind() == reflect.Map }

func (d *document) errorf(format string, args ...any) error {
	return textfile.Errorf(d.file, d.line, format, args...)
}
