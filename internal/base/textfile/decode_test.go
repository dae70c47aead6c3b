package textfile

import (
	"strings"
	"testing"
)

func TestWideTextDecodesToUTF8(t *testing.T) {
	for name, data := range map[string]string{
		"UTF-16LE":         "\xff\xfea\x00\r\x00\n\x00\x3d\xd8\x00\xde\xfd\xff",
		"UTF-16BE":         "\xfe\xff\x00a\x00\n\xd8\x3d\xde\x00\xff\xfd",
		"UTF-16, no mark":  "a\x00\n\x00\x3d\xd8\x00\xde\xfd\xff",
		"UTF-32LE":         "\xff\xfe\x00\x00a\x00\x00\x00\n\x00\x00\x00\x00\xf6\x01\x00\xfd\xff\x00\x00",
		"UTF-32BE no mark": "\x00\x00\x00a\x00\x00\x00\n\x00\x01\xf6\x00\x00\x00\xff\xfd",
	} {
		if text, err := Decode([]byte(data)), CheckEncoding("f", []byte(data)); err != nil || string(text) != "a\n\U0001F600\uFFFD" {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
}

func TestDamagedTextIsRefusedAtItsLine(t *testing.T) {
	for name, data := range map[string]string{
		"half a unit":      "\xff\xfea\x00\n\x00b",
		"a lone surrogate": "\xff\xfea\x00\n\x00\x3d\xd8b\x00\n\x00",
		"beyond Unicode":   "\xff\xfe\x00\x00\n\x00\x00\x00\x00\x00\x11\x00",
		"Latin-1":          "a\ncaf\xe9\n",
	} {
		if err := CheckEncoding("f", []byte(data)); err == nil || !strings.HasPrefix(err.Error(), "f:2: ") {
			t.Errorf("%s: got %v, want an error at f:2", name, err)
		}
	}
}

// A Makefile or a starter's README may be in any encoding.
func TestBytesThatAreNotUTF8Stay(t *testing.T) {
	if text := Decode([]byte("caf\xe9\r\n")); string(text) != "caf\xe9\n" {
		t.Errorf("got %q", text)
	}
}
