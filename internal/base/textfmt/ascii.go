package textfmt

// Sets for strings.Trim and its like.
const (
	LowerAlphanumeric = "abcdefghijklmnopqrstuvwxyz0123456789"
	Alphanumeric      = LowerAlphanumeric + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// IsAlphanumeric reports whether r is in Alphanumeric.
func IsAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
