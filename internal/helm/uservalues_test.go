package helm

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func valuesFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "values.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestUserValuesMergeInHelmsOrder(t *testing.T) {
	values, _, err := UserValues{
		Files: []string{
			valuesFile(t, "\uFEFFa: {b: 1, c: [1, 2]}\r\nid: 9007199254740993\r\n"),
			valuesFile(t, "# Only a comment\n"),
			valuesFile(t, "a: {c: [3]}\n---\ngone: null\n"),
			valuesFile(t, "\xff\xfew\x00:\x00 \x001\x00"),
		},
		Set: []string{"a.b=2,on=true"}, SetString: []string{"tag=1"}, ExactIntegers: true,
	}.Read()
	if err != nil {
		t.Fatal(err)
	}
	got, _ := tree.FromValue(values)
	if want := `{"a":{"b":2,"c":[3]},"gone":null,"id":9007199254740993,"on":true,"tag":"1","w":1}`; got.JSON() != want {
		t.Errorf("got %s, want %s", got.JSON(), want)
	}
}

func TestNumbersHaveTheTypesThatHelmGivesThem(t *testing.T) {
	values, _, err := UserValues{Files: []string{valuesFile(t, "file: 1")}, Set: []string{"flag=1"}}.Read()
	if err != nil || values["file"] != float64(1) || values["flag"] != int64(1) {
		t.Errorf("got %#v, %v", values, err)
	}
}

func TestBadUserValuesNameTheirPlace(t *testing.T) {
	for want, values := range map[string]UserValues{
		"values.yaml:2":                  {Files: []string{valuesFile(t, "a: 1\nb: c: d\n")}},
		"values.yaml holds a YAML array": {Files: []string{valuesFile(t, "- a")}},
		"absent.yaml":                    {Files: []string{filepath.Join(t.TempDir(), "absent.yaml")}},
		"--set takes KEY=VALUE":          {Set: []string{"replicas"}},
	} {
		if _, _, err := values.Read(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
