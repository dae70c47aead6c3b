package textfmt

import "testing"

func TestShellCommand(t *testing.T) {
	got := ShellCommand("helm", "dist/a-1.0.0+b.tgz", "", "my charts", "it's", "a$b", "~", "=x")
	if want := `helm dist/a-1.0.0+b.tgz '' 'my charts' 'it'\''s' 'a$b' '~' '=x'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
