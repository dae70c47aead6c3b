package testenv

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// Change is one difference between two sets of objects.
type Change struct {
	// Object is an ID, and Path leads from its top by keys and indexes. An empty Path means the whole object.
	Object string
	Path   []any
	// Want and Got are the two sides. Either may be Absent.
	Want, Got any
}

// Absent stands for a missing field or object in a Change, since nil is null.
const Absent = absent("absent")

type absent string

// String describes the change on one line.
func (c Change) String() string {
	var path strings.Builder
	for _, step := range c.Path {
		fmt.Fprintf(&path, ".%v", step)
	}
	return fmt.Sprintf("%s %s: want %s, got %s", c.Object, &path, clip(JSON(c.Want), 400), clip(JSON(c.Got), 400))
}

// JSON prints data compactly, with sorted keys.
func JSON(data any) string {
	if data == Absent {
		return "nothing"
	}
	text, err := json.Marshal(data)
	if err != nil {
		return fmt.Sprint(data)
	}
	return string(text)
}

// Diff compares two sets of objects as data, in any order. Null, empty and absent all differ.
func Diff(want, got Objects) []Change {
	wanted, found := byID(want), byID(got)
	var changes []Change
	for _, id := range sortedKeys(wanted, found) {
		diffData(id, nil, field(wanted, id), field(found, id), &changes)
	}
	return changes
}

func byID(objects Objects) map[string]any {
	index := map[string]any{}
	for _, object := range objects {
		id := object.ID()
		for index[id] != nil {
			id += " (again)"
		}
		index[id] = map[string]any(object)
	}
	return index
}

func sortedKeys(a, b map[string]any) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func field(fields map[string]any, key string) any {
	if value, ok := fields[key]; ok {
		return value
	}
	return Absent
}

func diffData(id string, path []any, want, got any, changes *[]Change) {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			for _, key := range sortedKeys(want, got) {
				diffData(id, append(path, key), field(want, key), field(got, key), changes)
			}
			return
		}
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			for i := range want {
				diffData(id, append(path, i), want[i], got[i], changes)
			}
			return
		}
	default:
		if want == got {
			return
		}
	}
	*changes = append(*changes, Change{Object: id, Path: slices.Clone(path), Want: want, Got: got})
}

// Equal fails the test unless the two sets of objects are the same data.
func Equal(t testing.TB, want, got Objects) {
	t.Helper()
	report(t, Diff(want, got))
}

func report(t testing.TB, changes []Change) {
	t.Helper()
	const shown = 12
	for _, change := range changes[:min(len(changes), shown)] {
		t.Error(change)
	}
	if len(changes) > shown {
		t.Errorf("and %d more differences", len(changes)-shown)
	}
}

// Faithful fails the test unless rendered, a chart's output in the namespace home, is source
// with only the differences that chartpack allows itself.
func Faithful(t testing.TB, source, rendered Objects, home string) {
	t.Helper()
	report(t, Unfaithful(source, rendered, home))
}

// FaithfulWithChangedConfig is Faithful for values or features that change a ConfigMap or Secret, so pods may gain checksums.
func FaithfulWithChangedConfig(t testing.TB, source, rendered Objects, home string) {
	t.Helper()
	report(t, slices.DeleteFunc(Unfaithful(source, rendered, home), Change.AddsPodChecksums))
}

// AddsPodChecksums reports whether the change only adds checksums to a pod template's annotations.
func (c Change) AddsPodChecksums() bool {
	path := ""
	for _, step := range c.Path {
		path += fmt.Sprint(".", step)
	}
	return c.Want == Absent && isPodChecksums(strings.TrimPrefix(path, ".spec.jobTemplate"), c.Got)
}

// isPodChecksums looks into maps, as a checksum may have brought those around it along.
func isPodChecksums(path string, added any) bool {
	fields, isMap := added.(map[string]any)
	if !isMap {
		return strings.HasPrefix(path, ".spec.template.metadata.annotations.checksum/")
	}
	for key, value := range fields {
		if !isPodChecksums(path+"."+key, value) {
			return false
		}
	}
	return len(fields) > 0
}

// Unfaithful lists what Faithful would report. The home Namespace and the fields that a controller
// owns must be left out. Top-level metadata may gain Helm's stamps, and a missing namespace may be filled in.
func Unfaithful(source, rendered Objects, home string) []Change {
	source = source.Where(func(o Object) bool { return o.Kind() != "Namespace" || o.Name() != home })
	ids := byID(rendered)
	want := make(Objects, len(source))
	for i, object := range withoutOwnedFields(source, home) {
		if object.Namespace() == "" && ids[object.ID()] == nil {
			object.Map("metadata")["namespace"] = home
		}
		if got, ok := ids[object.ID()].(map[string]any); ok {
			copyStamps(object, got)
		}
		want[i] = object
	}
	return Diff(want, rendered)
}

func copyStamps(to, from Object) {
	stamps := [][2]string{{"labels", "helm.sh/chart"}, {"annotations", "helm.sh/chart"}, {"labels", "app.kubernetes.io/managed-by"}}
	kept := slices.Contains([]string{"CustomResourceDefinition", "PersistentVolumeClaim", "PersistentVolume", "Namespace", "Secret"}, to.Kind()) ||
		isCustomResource(to)
	if kept && from.Text("metadata", "annotations", "helm.sh/resource-policy") == "keep" {
		stamps = append(stamps, [2]string{"annotations", "helm.sh/resource-policy"})
	}
	for _, stamp := range stamps {
		if value := from.Text("metadata", stamp[0], stamp[1]); value != "" {
			to.Ensure("metadata", stamp[0])[stamp[1]] = value
		}
	}
}

func isCustomResource(o Object) bool {
	group, _, _ := strings.Cut(o.Text("apiVersion"), "/")
	return strings.Contains(group, ".") && (!strings.HasSuffix(group, ".k8s.io") || group == "gateway.networking.k8s.io")
}
