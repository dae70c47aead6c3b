//go:build e2e || corpus

package e2e

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/testenv"
)

func init() {
	maps.Copy(sectionKinds, map[string][]string{"roles": {"Role", "ClusterRole"}, "clusterRoleBindings": {"ClusterRoleBinding"}})
	furtherRules = append(furtherRules,
		rule{"configMaps.*.files", mergesIntoFile},
		rule{"secrets.*.name", renamesSecret},
		rule{"roles.*.extraRules", appendsRule},
		rule{"clusterRoleBindings.*.namespaces", bindsInNamespace})
}

// mergesIntoFile merges into a file that data adds, so that the exact text is known whatever the source has.
func mergesIntoFile(s site) {
	// The probe of data knows which pods restart.
	overridesData("data")(s)
	p := &s.probes[len(s.probes)-1]
	data, restart, id := p.value.(map[string]any), p.effect, s.object().ID()
	data["probe.yaml"] = "a: 1.10\nb: 12345678901234567890\nc: gone\n"
	p.path, p.value = s.path[:2], map[string]any{"data": data, "files": s.data("{probe.yaml: {c: null, d: WORD}}")}
	p.undoes, p.effect = true, func(w *prediction) {
		restart(w)
		w.objects[id].Map("data")["probe.yaml"] = "a: 1.10\nb: 12345678901234567890\nd: " + s.word() + "\n"
	}
}

func renamesSecret(s site) {
	secret, name := s.object(), s.word()
	flag := regexp.MustCompile(`^(-\S*secret\S*=(\S+/)?)` + regexp.QuoteMeta(secret.Name()) + `$`)
	isAboutSecrets := func(text string) bool { return strings.Contains(strings.ToLower(text), "secret") }
	s.try(name, func(w *prediction) {
		w.objects[secret.ID()].Map("metadata")["name"] = name
		for id, object := range w.objects {
			if object.Namespace() != secret.Namespace() && object.Namespace() != "" {
				continue
			}
			read := false
			within(object, func(parent string, fields testenv.Object) {
				for key, value := range fields {
					switch {
					case key == "resourceNames" && testenv.JSON(fields["resources"]) == `["secrets"]`:
						if at := slices.Index(fields.List(key), any(secret.Name())); at >= 0 {
							fields.List(key)[at] = name
						}
					case key == "args" || key == "command":
						for i, item := range fields.List(key) {
							if text, ok := item.(string); ok {
								fields.List(key)[i] = flag.ReplaceAllString(text, "${1}"+name)
							}
						}
					case parent == "annotations" && isAboutSecrets(key) && value == secret.Namespace()+"/"+secret.Name():
						fields[key] = secret.Namespace() + "/" + name
					case value != secret.Name():
					case key == "value" && isAboutSecrets(fields.Text("name")):
						fields[key] = name
					case isAboutSecrets(key), key == "name" && isAboutSecrets(parent):
						fields[key], read = name, read || parent != "imagePullSecrets"
					}
				}
			})
			// A checksum takes the place of the generator's hash.
			if read && generatorHash.MatchString(secret.Name()) && slices.Contains(workloadKinds, object.Kind()) && object.Kind() != "Job" {
				w.rolled[id]++
			}
		}
	}).claims = claimAll(secret)
}

func appendsRule(s site) {
	if s.object()["aggregationRule"] == nil {
		const rules = `[{apiGroups: [example.com], resources: [WORD], verbs: [get]}]`
		s.edit(s.data(rules), func(role testenv.Object) { appendTo(role, "rules", s.data(rules)) })
	}
}

func bindsInNamespace(s site) {
	id, name := s.object().ID(), s.object().Name()
	if slices.ContainsFunc(s.base.OfKind("RoleBinding"), func(other testenv.Object) bool { return other.Name() == name }) {
		name += "-cluster"
	}
	s.try([]any{s.namespace}, func(w *prediction) {
		binding := w.objects[id]
		binding["kind"], binding.Map("metadata")["namespace"], binding.Map("metadata")["name"] = "RoleBinding", s.namespace, name
	})
}
