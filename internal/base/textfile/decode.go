// Package textfile undoes what editors and shells do to a text file when they save it, and holds files to the limits.
package textfile

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const bom = "\uFEFF"

// Decode returns data as UTF-8 with LF line ends and no byte order mark. It keeps line numbers, and
// returns data itself if that is already clean. Bytes that are not UTF-8 stay: CheckEncoding finds them.
func Decode(data []byte) []byte {
	text, _ := fromWide(data)
	for bytes.HasPrefix(text, []byte(bom)) {
		text = text[len(bom):]
	}
	// A DOS end-of-file mark is not part of the text.
	text = bytes.TrimSuffix(text, []byte("\x1a"))
	// Joining files leaves their marks at the start of lines, and converting twice doubles a CR.
	for _, pair := range [][2]string{{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}, {"\n" + bom, "\n"}} {
		if bytes.Contains(text, []byte(pair[0])) {
			text = bytes.ReplaceAll(text, []byte(pair[0]), []byte(pair[1]))
		}
	}
	return text
}

// CheckEncoding names the first line of a file that is not valid Unicode, which YAML requires.
func CheckEncoding(file string, data []byte) error {
	text, whole := fromWide(data)
	if whole && utf8.Valid(text) {
		return nil
	}
	if text = Decode(data); !whole {
		text, _, _ = bytes.Cut(text, []byte(string(utf8.RuneError)))
		return Errorf(file, lineAt(text, len(text)), "the UTF-16 or UTF-32 text is damaged; save the file again as UTF-8")
	}
	at := firstInvalid(text)
	return Errorf(file, lineAt(text, at), "byte 0x%02X is not UTF-8; save the file as UTF-8", text[at])
}

// lineAt returns the line, counted from 1, that contains the byte at offset.
func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}

func firstInvalid(text []byte) int {
	at := 0
	for at < len(text) {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		at += size
	}
	return at
}

// fromWide converts UTF-16 and UTF-32, and reports whether the text is undamaged.
func fromWide(data []byte) (text []byte, whole bool) {
	wide := wideEncoding(data)
	if wide == nil {
		return data, true
	}
	// The decoders never fail: they put U+FFFD in the place of damage, which the way back reveals.
	text, _ = wide.NewDecoder().Bytes(data)
	back, err := wide.NewEncoder().Bytes(text)
	return text, err == nil && bytes.Equal(back, data)
}

// wideEncoding goes by a byte order mark or the zero bytes of the first character, as YAML does. It is nil for UTF-8.
func wideEncoding(data []byte) encoding.Encoding {
	starts := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case len(data) < 2:
		return nil
	case starts("\x00\x00\xfe\xff"), starts("\x00\x00\x00"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case starts("\xff\xfe\x00\x00"), bytes.HasPrefix(data[1:], []byte("\x00\x00\x00")):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case starts("\xfe\xff"), data[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case starts("\xff\xfe"), data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return nil
}
