//go:build e2e || corpus

package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartpack/chartpack/internal/testenv"
)

// oldUse is one way to use the old chart. Its flags are those of helm template.
type oldUse struct {
	release string
	flags   []string
}

const takeoverNamespace = "apps"

// renderLeniently takes a repeated key as Helm does, for hand-written charts have them. It fails if Helm does.
func renderLeniently(env *testenv.Env, chart string, use oldUse) (testenv.Objects, error) {
	arguments := []string{"template", use.release, chart, "--namespace=" + takeoverNamespace, "--include-crds"}
	result := env.Try("helm", append(arguments, use.flags...)...)
	if result.Code != 0 {
		return nil, fmt.Errorf("%s", result.Stderr)
	}
	var objects testenv.Objects
	for document := range strings.SplitSeq(result.Stdout, "\n---") {
		var o testenv.Object
		if err := yaml.Unmarshal([]byte(document+"\n"), &o); err != nil {
			return nil, err
		}
		if o != nil {
			objects = append(objects, o)
		}
	}
	return objects, nil
}

// expectEqual compares whole renders. It reports whether the old chart renders; if not, the new one must not either.
func (o takeover) expectEqual(t *testing.T, env *testenv.Env, use oldUse) (renders bool) {
	t.Helper()
	use.flags = slices.Concat(o.required, use.flags)
	old, oldErr := renderLeniently(env, o.old, use)
	current, err := renderLeniently(env, o.chart.Dir, use)
	if (oldErr == nil) != (err == nil) {
		t.Errorf("%s %v: only one chart fails:\nold: %v\nnew: %v", env.Helm, use, oldErr, err)
	}
	if oldErr != nil || err != nil {
		return oldErr == nil
	}
	found := renderDifferences(old, current)
	// What differs between two renders of the old chart is random.
	if len(found) > 0 {
		again, err := renderLeniently(env, o.old, use)
		testenv.Must(t, err)
		random := renderDifferences(old, again)
		maps.DeleteFunc(found, func(place, _ string) bool { return random[place] != "" })
	}
	for _, place := range slices.Sorted(maps.Keys(found)) {
		t.Errorf("%s %v: %s: %.300s", env.Helm, use, place, found[place])
	}
	return true
}

// renderDifferences lists, by place, the differences that a takeover does not allow.
func renderDifferences(old, current testenv.Objects) map[string]string {
	identity := func(o testenv.Object) string {
		return o.Kind() + "/" + cmp.Or(o.Namespace(), takeoverNamespace) + "/" + o.Name()
	}
	found, left := map[string]string{}, slices.Clone(current)
	// The second pass takes the objects whose names differ, as random ones do.
	for _, key := range []func(testenv.Object) string{identity, testenv.Object.Kind} {
		old = slices.DeleteFunc(slices.Clone(old), func(was testenv.Object) bool {
			i := slices.IndexFunc(left, func(now testenv.Object) bool { return key(now) == key(was) })
			if i >= 0 {
				want, got := withoutAllowed(was.Clone(), left[i].Clone())
				compareData(found, identity(was)+" ", map[string]any(want), map[string]any(got))
				left = slices.Delete(left, i, i+1)
			}
			return i >= 0
		})
	}
	for _, o := range old {
		found[identity(o)] = "only the old chart has it"
	}
	for _, o := range left {
		found[identity(o)] = "only the new chart has it"
	}
	return found
}

// withoutAllowed takes out what the manual allows: a CRD's content, and what a role or an object's own metadata gains.
func withoutAllowed(was, now testenv.Object) (want, got testenv.Object) {
	for _, field := range []string{"labels", "annotations"} {
		maps.DeleteFunc(now.Map("metadata", field), func(key string, _ any) bool { return was.Get("metadata", field, key) == nil })
		for _, o := range []testenv.Object{was, now} {
			if len(o.Map("metadata", field)) == 0 {
				delete(o.Map("metadata"), field)
			}
		}
	}
	for _, o := range []testenv.Object{was, now} {
		if o.Namespace() == takeoverNamespace {
			delete(o.Map("metadata"), "namespace")
		}
	}
	switch was.Kind() {
	case "CustomResourceDefinition":
		return lastingPartOfCRD(was), lastingPartOfCRD(now)
	case "Role", "ClusterRole":
		granted := permissionsOf(now)
		lost := slices.DeleteFunc(permissionsOf(was), func(needed permission) bool {
			return slices.ContainsFunc(granted, needed.isWithin)
		})
		if was["rules"], now["rules"] = nil, nil; len(lost) > 0 {
			was["rules"] = fmt.Sprint(lost)
		}
	}
	return was, now
}

// lastingPartOfCRD is what ties a CRD to its release. The rest comes from the source.
func lastingPartOfCRD(crd testenv.Object) testenv.Object {
	annotations := crd.Map("metadata", "annotations")
	maps.DeleteFunc(annotations, func(key string, _ any) bool {
		return !strings.HasPrefix(key, "helm.sh/") && !strings.HasPrefix(key, "cert-manager.io/")
	})
	return testenv.Object{
		"name": crd.Name(), "annotations": fmt.Sprint(map[string]any(annotations)),
		"webhook": crd.Get("spec", "conversion", "webhook", "clientConfig", "service"),
	}
}

// permission is an API group, a resource or URL, a name and a verb.
type permission [4]string

func (p permission) isWithin(other permission) bool {
	for i := range p {
		if other[i] != p[i] && other[i] != "*" {
			return false
		}
	}
	return true
}

func permissionsOf(role testenv.Object) (all []permission) {
	for _, rule := range role.Maps("rules") {
		orAny := func(field string) []any {
			if len(rule.List(field)) == 0 {
				return []any{"*"}
			}
			return rule.List(field)
		}
		for _, group := range orAny("apiGroups") {
			for _, resource := range slices.Concat(rule.List("resources"), rule.List("nonResourceURLs")) {
				for _, name := range orAny("resourceNames") {
					for _, verb := range rule.List("verbs") {
						all = append(all, permission{fmt.Sprint(group), fmt.Sprint(resource), fmt.Sprint(name), fmt.Sprint(verb)})
					}
				}
			}
		}
	}
	return all
}

// compareData takes a null for an absent field, as the API server does.
func compareData(found map[string]string, place string, want, got any) {
	wantMap, isMap := want.(map[string]any)
	gotMap, bothMaps := got.(map[string]any)
	wantList, isList := want.([]any)
	gotList, bothLists := got.([]any)
	switch {
	case isMap && bothMaps:
		for _, key := range slices.Concat(slices.Collect(maps.Keys(wantMap)), slices.Collect(maps.Keys(gotMap))) {
			compareData(found, place+"."+key, wantMap[key], gotMap[key])
		}
	case isList && bothLists && len(wantList) == len(gotList):
		for i := range wantList {
			compareData(found, fmt.Sprintf("%s[%d]", place, i), wantList[i], gotList[i])
		}
	case !reflect.DeepEqual(want, got):
		found[place] = testenv.JSON(want) + " became " + testenv.JSON(got)
	}
}
