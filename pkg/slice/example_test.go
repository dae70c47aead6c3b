package slice_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"
	"strings"

	"github.com/chartpack/chartpack/pkg/slice"
)

func ExampleLoad() {
	manifests := `
{apiVersion: v1, kind: Service, metadata: {name: web}}
---
{apiVersion: v1, kind: Secret, metadata: {name: dev-login}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {debug: "on"}}
`
	set, err := slice.Load(context.Background(), "-", slice.Options{
		Stdin:   strings.NewReader(manifests),
		Exclude: []string{"Secret/dev-*"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, document := range set.Documents() {
		fmt.Printf("# %s\n%s", document.FileName, document.YAML)
	}
	// Output:
	// # configmap-settings.yaml
	// apiVersion: v1
	// kind: ConfigMap
	// metadata:
	//   name: settings
	// data:
	//   debug: "on"
	// # service-web.yaml
	// apiVersion: v1
	// kind: Service
	// metadata:
	//   name: web
}

func ExampleSet_Warnings() {
	set, err := slice.Load(context.Background(), "testdata/repeated", slice.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range set.Warnings() {
		fmt.Println(filepath.ToSlash(warning))
	}
	// Output:
	// testdata/repeated/settings.yaml:7: the key "owner" appears twice in one map; remove one
}
