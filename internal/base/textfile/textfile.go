// Package textfile undoes what editors and shells do to a text file when they save it.
package textfile

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Clean returns data as UTF-8 with LF line ends and no byte order mark. UTF-16 is known by its mark.
func Clean(data []byte) []byte {
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		data = decoded
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}
