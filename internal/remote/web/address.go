package web

import (
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// RedactAddress is textfmt.Redact for text that a user meant as an address, even if its scheme is missing.
func RedactAddress(text string) string {
	if strings.Contains(text, "://") {
		return textfmt.Redact(text)
	}
	return strings.TrimPrefix(textfmt.Redact("https://"+text), "https://")
}
