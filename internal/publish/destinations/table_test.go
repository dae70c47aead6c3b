package destinations

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartpack/chartpack/internal/publish"
)

func TestResolveOrdersEachNameOnce(t *testing.T) {
	var run publish.Run
	if err := Resolve(&run, []string{"github", "oci://127.0.0.1:1/charts/", " pages", "oci://127.0.0.1:1/charts", "pages"}); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"pages", "oci://127.0.0.1:1/charts", "github"}, run.Destinations); diff != "" {
		t.Error(diff)
	}
}

func TestWhatAConfigMayStore(t *testing.T) {
	for name, want := range map[string]bool{
		"pages": true, "github": true, "oci://127.0.0.1:1/charts": true, "oci://127.0.0.1:1/Charts": true,
		"": false, "pages2": false, "oci://": false, "oci://me:secret@127.0.0.1:1": false, "oci://127.0.0.1:1/charts?token=secret": false,
	} {
		if IsValid(name) != want {
			t.Errorf("%q: want %t", name, want)
		}
	}
}

func TestAWorkflowGetsEachPermissionAndLoginOnce(t *testing.T) {
	got, err := WorkflowAccess([]string{"pages", "oci://ghcr.io/a", "github", "oci://ghcr.io/b", "oci://registry.example.com"})
	want := publish.WorkflowAccess{Write: []string{"contents", "packages"}, Logins: []publish.Login{
		{Registry: "ghcr.io", Username: "github.actor", Password: "github.token"},
		{Registry: "registry.example.com", Username: "secrets.REGISTRY_USERNAME", Password: "secrets.REGISTRY_PASSWORD"},
	}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

// These files cannot read the table, so this test says when one falls behind.
func TestTheStaticFilesNameEveryKind(t *testing.T) {
	read := func(name string) string {
		data, err := os.ReadFile("../../../" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	var pattern string
	match := regexp.MustCompile(`(?s)"to": \{.*?"pattern": ("[^\r\n]*")`).FindStringSubmatch(read("chartpack.schema.json"))
	if match == nil || json.Unmarshal([]byte(match[1]), &pattern) != nil {
		t.Fatal("chartpack.schema.json has no pattern for publish.to")
	}
	for _, k := range table {
		if !regexp.MustCompile(pattern).MatchString(k.syntax()) {
			t.Errorf("chartpack.schema.json refuses %s", k.syntax())
		}
		for _, file := range []string{"action.yml", "docs/action.md", "docs/publishing.md"} {
			if !strings.Contains(read(file), k.syntax()) {
				t.Errorf("%s does not mention %s", file, k.syntax())
			}
		}
	}
}
