package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/generate/rules"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/generate/variables"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/namespace"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
	"github.com/chartpack/chartpack/internal/testenv/treetest"
)

const web = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: shop-web-api}, spec: {replicas: 2, template: {spec: {containers: [
  {name: app, image: "example.com/web:1", env: [{name: A, value: a}], ports: [{name: http, containerPort: 80}]}]}}}}`

// bindBuilds binds a source, given as a list of objects, and then what each feature makes of it.
func bindBuilds(t *testing.T, lists ...string) *rules.Output {
	t.Helper()
	input := rules.Input{ChartName: "shop", Home: "home", NamePrefix: "shop-"}
	for i, list := range lists {
		var build combination.Build
		if i > 0 {
			build.On = variant.Only(i - 1)
			input.Switches = append(input.Switches, rules.Switch{Key: values.Key{"features", string(rune('a' + i)), "enabled"}})
		}
		for _, root := range treetest.Parse(t, "["+list+"]").Items {
			build.Objects = append(build.Objects, object.New(root))
		}
		input.Builds = append(input.Builds, build)
	}
	all := combination.Distinct(input.Builds)
	entries, err := combination.Catalog(input.Home, input.Builds)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		o := rules.SourceObject{Entry: entry}
		if workload, ok := kinds.AsWorkload(entry.Object); ok {
			o.Workload = &workload
		}
		input.Objects = append(input.Objects, o)
	}
	input.Scope, input.Finder = namespace.Scope(input.Home, all), namespace.NewFinder(input.Home, all)
	input.Images = image.NewFinder(all, nil)
	if input.Variables, err = variables.Discover(nil, all); err != nil {
		t.Fatal(err)
	}
	input.Keeper = differences.NewKeeper(nil)
	output, err := rules.Bind(input)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func TestASettingBecomesAnOverrideWhereAFeatureChangesIt(t *testing.T) {
	replicas := values.Key{"workloads", "webApi", "replicas"}
	if got := bindBuilds(t, web).Registry.Default(replicas).JSON(); got != "2" {
		t.Errorf("the default is %s", got)
	}
	output := bindBuilds(t, web, strings.Replace(web, "replicas: 2", "replicas: 3", 1))
	if got := output.Registry.Default(replicas); !got.Is(tree.Null) || output.Deciding != variant.Only(0) {
		t.Errorf("with a feature the default is %s, and the switches %b decide", got.JSON(), output.Deciding)
	}
}

func TestAClashOfKeysIsSettledByKind(t *testing.T) {
	output := bindBuilds(t, web+", "+strings.Replace(web, "Deployment", "StatefulSet", 1))
	if got := output.ClashingKeys; got["Deployment/shop-web-api"] != "webApiDeployment" || got["StatefulSet/shop-web-api"] != "webApiStatefulSet" {
		t.Errorf("got %v", got)
	}
}

func TestAValueIsDerivedFromAChangedField(t *testing.T) {
	fieldValues := bindBuilds(t, web).Drafts[0].FieldValues
	for _, test := range []struct{ from, to, key, want string }{
		{"replicas: 2", "replicas: 5", "replicas", "5"},
		{"replicas: 2, ", "", "replicas", "null"},
		{"web:1", "web:2", "image", `{tag: "2"}`},
		{"{name: A, value: a}", "{name: B, valueFrom: {fieldRef: {}}}", "env", "{A: null, B: {fieldRef: {}}}"},
		{"containerPort: 80", "containerPort: 81", "ports", "{http: 81}"},
		{"{containers:", "{tolerations: [{key: k}], containers:", "tolerations", "[{key: k}]"},
	} {
		value := fieldValues[slices.IndexFunc(fieldValues, func(v rules.FieldValue) bool { return v.Key[len(v.Key)-1] == test.key })]
		got := value.Derive(treetest.Parse(t, web), treetest.Parse(t, strings.Replace(web, test.from, test.to, 1)))
		if !tree.Equal(got, treetest.Parse(t, "v: "+test.want).Get("v")) {
			t.Errorf("%s is %s, want %s", value.Key, got.JSON(), test.want)
		}
	}
}
