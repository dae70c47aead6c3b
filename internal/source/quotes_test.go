package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

func TestKustomizesErrorsShowNoCredentials(t *testing.T) {
	for kustomization, want := range map[string]string{
		"secretGenerator: [{name: a, literals: [seed=plum-71, 'b: plum-71']}]":                  "KEY=VALUE",
		"secretGenerator: [{name: a, envs: [a.env]}]":                                           "[a.env]: a line is not UTF-8",
		"patches: [{patch: 'stringData: {seed: plum-71}'}]":                                     "a patch for a Secret",
		"patches: [{patch: 'env: [{name: DB_PASSWORD, value: plum-71}]', target: {kind: Pod}}]": "DB_PASSWORD",
	} {
		dir := t.TempDir()
		for file, text := range map[string]string{"kustomization.yaml": kustomization, "a.env": "\xffplum-71"} {
			if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		_, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), dir)
		if err == nil || !strings.Contains(err.Error(), "plum") {
			t.Fatalf("%s: kustomize quotes nothing: %v", kustomization, err)
		}
		if got := withoutCredentials(err.Error()); strings.Contains(got, "plum") || !strings.Contains(got, want) {
			t.Errorf("%s: got %s", kustomization, got)
		}
	}
}
