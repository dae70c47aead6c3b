package rules

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Every field of a workload's spec, its pod and its containers is a value under its Kubernetes name.

// fieldDepth is how deep the schema checks names: those of a probe's fields, say, but not of its handler's.
const fieldDepth = 2

// notOffered are selectors, templates, and lists that have values of other shapes.
var notOffered = []string{"selector", "manualSelector", "template", "jobTemplate", "volumeClaimTemplates", "workloadRef", "containers", "initContainers", "ephemeralContainers"}

// namedWorkloadValues have rules of their own, and can be unset.
const namedWorkloadValues = "affinity annotations containers imagePullSecrets labels nodeSelector podAnnotations podLabels " +
	"podSecurityContext priorityClassName tolerations topologySpreadConstraints"

// fieldsOf returns the schemas of a type's fields, less those that named values or nothing stand for.
func fieldsOf(t reflect.Type, except ...string) properties {
	fields := schemaOf(kinds.Describe(t, fieldDepth), nil).Properties
	maps.DeleteFunc(fields, func(name string, _ *values.Schema) bool {
		return slices.Contains(except, name) || slices.Contains(notOffered, name)
	})
	return fields
}

var (
	podFields = sync.OnceValue(func() *values.Shared {
		return &values.Shared{Name: "podFields", Schemas: fieldsOf(reflect.TypeFor[corev1.PodSpec](), strings.Fields(namedWorkloadValues)...)}
	})
	containerFields = sync.OnceValue(func() *values.Shared {
		fields := fieldsOf(reflect.TypeFor[corev1.Container](), "name", "image", "args", "env", "envFrom", "ports", "resources", "securityContext")
		fields["unset"] = unsetSchema(containerPaths())
		return &values.Shared{Name: "containerFields", Schemas: fields, Description: "Any other field of a container, such as command or livenessProbe, " +
			"merged into the source's. The list unset drops the source's content first."}
	})
)

func unsetSchema(paths string) *values.Schema {
	return values.ListOf(values.Matching("^(" + paths + `)(\..+)?$`)).OrNull()
}

// pathsOf is a pattern for how a path into fields starts. Below a field with fixed names, it checks the next name too.
func pathsOf(fields properties) string {
	var plain []string
	// Fields of one type, such as the probes, share their part.
	byChildren := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if children := strings.Join(slices.Sorted(maps.Keys(fields[name].Properties)), "|"); children != "" {
			byChildren[children] = append(byChildren[children], name)
		} else {
			plain = append(plain, name)
		}
	}
	for _, children := range slices.Sorted(maps.Keys(byChildren)) {
		plain = append(plain, "("+strings.Join(byChildren[children], "|")+`)($|\.(`+children+"))")
	}
	return strings.Join(plain, "|")
}

var containerPaths = sync.OnceValue(func() string {
	fields := fieldsOf(reflect.TypeFor[corev1.Container](), "name", "image")
	fields["mounts"] = anyMap()
	return pathsOf(fields)
})

// wholeContainer is the schema of a container that values add.
func wholeContainer() *values.Schema {
	names := slices.Sorted(maps.Keys(kinds.Describe(reflect.TypeFor[corev1.Container](), 1).Fields))
	schema := values.Object(properties{})
	schema.Properties["name"], schema.Properties["image"] = text(), text()
	schema.Patterns, schema.Required = properties{"^(" + strings.Join(names, "|") + ")$": {}}, []string{"name", "image"}
	return schema
}

// workloadFields is the fields of one kind of workload.
type workloadFields struct {
	shared *values.Shared
	// arguments tell the helper which fields are not the pod's.
	arguments []bind.Argument
}

func (b *binder) bindWorkloadFields(d *Draft, workload kinds.Workload, settings []string) {
	fields, known := b.workloadFields[d.GroupKind()]
	if !known {
		fields = b.findWorkloadFields(d, workload, settings)
		b.workloadFields[d.GroupKind()] = fields
	}
	b.shareFields(d.key, fields.shared)
	d.arguments = append(d.arguments, fields.arguments...)
}

func (b *binder) findWorkloadFields(d *Draft, workload kinds.Workload, settings []string) workloadFields {
	found := workloadFields{shared: &values.Shared{
		Name: "fieldsOf" + upperFirst(camelCase(d.GroupKind())), Schemas: properties{}, Base: podFields(),
		Description: "Any other field of the workload's spec or of its pod, such as revisionHistoryLimit or hostNetwork, " +
			"merged into the source's. The list unset drops the source's content first.",
	}}
	own := found.shared.Schemas
	for _, name := range workload.PodFields {
		own[name] = &values.Schema{}
	}
	level := func(argument string, fields properties) {
		maps.DeleteFunc(fields, func(name string, _ *values.Schema) bool {
			return slices.Contains(settings, name) || slices.Contains(notOffered, name) || slices.Contains(workload.Template, name) || !bind.IsIdentifier(name)
		})
		if maps.Copy(own, fields); len(fields) > 0 {
			found.arguments = append(found.arguments, bind.Argument{Name: argument, Value: bind.List(slices.Sorted(maps.Keys(fields))...)})
		}
	}
	if d.GroupKind() == kinds.CronJob {
		level("jobFields", fieldsOf(reflect.TypeFor[batchv1.JobSpec]()))
	}
	if len(workload.Template) > 0 {
		level("specFields", b.specFieldsOf(d, workload))
	}
	all := maps.Clone(podFields().Schemas)
	maps.Copy(all, own)
	for _, name := range append(strings.Fields(namedWorkloadValues), settings...) {
		all[name] = anyMap()
	}
	all["podSecurityContext"] = kubernetesSchema[corev1.PodSecurityContext](1)
	delete(all, "containers")
	own["unset"] = unsetSchema(pathsOf(all) + `|containers\.[^.]+($|\.(` + containerPaths() + "))")
	return found
}

// specFieldsOf takes a built-in kind's fields from its type. Those of another kind are its CRD's, the well-known ones, and those that the source sets.
func (b *binder) specFieldsOf(d *Draft, workload kinds.Workload) properties {
	if spec, ok := kinds.SpecType(d.Object); ok {
		return fieldsOf(spec)
	}
	names := slices.Clone(workload.SpecFields)
	for _, version := range cmp.Or(b.crdOf[d.GroupKind()], &object.Object{}).Tree.List("spec", "versions") {
		for _, f := range version.Entries("schema", "openAPIV3Schema", "properties", "spec", "properties") {
			names = append(names, f.Key)
		}
	}
	for _, other := range b.Drafts {
		for _, f := range other.Tree.Entries("spec") {
			if other.GroupKind() == d.GroupKind() {
				names = append(names, f.Key)
			}
		}
	}
	fields := properties{}
	for _, name := range names {
		if !slices.Contains(strings.Fields(namedWorkloadValues+" autoscaling enabled podDisruptionBudget service"), name) {
			known, _ := kinds.Field(d.Object, b.crdOf[d.GroupKind()], tree.Keys("spec", name))
			fields[name] = schemaOf(known, nil).OrNull()
		}
	}
	return fields
}
