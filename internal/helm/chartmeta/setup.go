package chartmeta

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// Setup is what an install needs that a chart cannot do itself. Every printed command is made from it.
type Setup struct {
	// Namespace is the metadata of the source's Namespace, which no chart renders.
	Namespace NamespaceMetadata `json:"namespace,omitzero"`
	// Features and Profiles have what each of them adds to that.
	Features []Addition `json:"features,omitempty"`
	Profiles []Addition `json:"profiles,omitempty"`
	// Describing are the keys in all of those that nothing acts on, so that they are not worth a command.
	Describing []string `json:"describing,omitempty"`
	// DefaultAccounts are the namespaces whose ServiceAccount "default" the chart renders. The release's own is "".
	DefaultAccounts []string `json:"defaultAccounts,omitempty"`
	// ClientSide means that server-side apply refuses one of the chart's objects.
	ClientSide bool `json:"clientSide,omitempty"`
	// TiedTo are the namespaces that the chart seems to need its release to be in.
	TiedTo []string `json:"tiedTo,omitempty"`
}

// NamespaceMetadata is the labels and annotations of a Namespace.
type NamespaceMetadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Addition is the metadata that a feature or profile gives the Namespace.
type Addition struct {
	Name string `json:"name"`
	// On means that it applies. In a chart, that is so for the features that are on by default.
	On bool `json:"on,omitempty"`
	NamespaceMetadata
}

// IsZero reports whether there is no label and no annotation.
func (m NamespaceMetadata) IsZero() bool { return len(m.Labels)+len(m.Annotations) == 0 }

// With returns m with other merged into it.
func (m NamespaceMetadata) With(other NamespaceMetadata) NamespaceMetadata {
	merge := func(under, over map[string]string) map[string]string {
		merged := map[string]string{}
		maps.Copy(merged, under)
		maps.Copy(merged, over)
		return merged
	}
	return NamespaceMetadata{merge(m.Labels, other.Labels), merge(m.Annotations, other.Annotations)}
}

// ReadSetup reads the annotation InstallSetup. Text that is not one asks for nothing.
func ReadSetup(annotation string) Setup {
	var setup Setup
	if json.Unmarshal([]byte(annotation), &setup) != nil {
		return Setup{}
	}
	return setup
}

// Annotation is the value of InstallSetup, or "" if an install needs nothing.
func (s Setup) Annotation() string {
	data, _ := json.Marshal(s) // It has only strings and booleans.
	if string(data) == "{}" {
		return ""
	}
	return string(data)
}

// WithFeatures returns the setup of an install that switches the named features on or off.
func (s Setup) WithFeatures(on map[string]bool) Setup {
	s.Features = switched(s.Features, on)
	return s
}

// WithProfile returns the setup of an install with that profile's values.
func (s Setup) WithProfile(name string) Setup {
	s.Profiles = switched(s.Profiles, map[string]bool{name: true})
	return s
}

func switched(additions []Addition, on map[string]bool) []Addition {
	additions = slices.Clone(additions)
	for i, addition := range additions {
		if state, given := on[addition.Name]; given {
			additions[i].On = state
		}
	}
	return additions
}

// ForCRDChart returns the setup of a CRD chart that is installed after Before's commands, in the same namespace.
func (s Setup) ForCRDChart() Setup { return Setup{Namespace: s.Metadata(), Describing: s.Describing} }

// Metadata is all that the release's namespace should have.
func (s Setup) Metadata() NamespaceMetadata {
	metadata := s.Namespace.With(NamespaceMetadata{})
	for _, addition := range slices.Concat(s.Features, s.Profiles) {
		if addition.On {
			metadata = metadata.With(addition.NamespaceMetadata)
		}
	}
	// The API server sets this one, to the name that the release's namespace has.
	delete(metadata.Labels, "kubernetes.io/metadata.name")
	return metadata
}

// Needs reports whether the namespace should have a label or annotation, and something acts on it.
func (s Setup) Needs(key string) bool {
	metadata := s.Metadata()
	_, isLabel := metadata.Labels[key]
	_, isAnnotation := metadata.Annotations[key]
	return (isLabel || isAnnotation) && !slices.Contains(s.Describing, key)
}

// Needed is Metadata without its labels, or its annotations, if none of them is worth a command.
func (s Setup) Needed() NamespaceMetadata {
	metadata := s.Metadata()
	for _, group := range []map[string]string{metadata.Labels, metadata.Annotations} {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(group)), s.Needs) {
			clear(group)
		}
	}
	return metadata
}

// Before returns the shell commands to run before the install. They may run again, and they remove nothing.
// Without a namespace there are none, as the consumer's current one is not known.
func (s Setup) Before(release, namespace string) []string {
	if !startsAsName(namespace) {
		return nil
	}
	kubectl := func(words ...string) string { return textfmt.ShellCommand(append([]string{"kubectl"}, words...)...) }
	var commands []string
	metadata := s.Needed()
	if !metadata.IsZero() || slices.Contains(s.DefaultAccounts, "") {
		commands = append(commands, kubectl("get", "namespace", namespace)+" >/dev/null 2>&1 || "+kubectl("create", "namespace", namespace))
	}
	commands = append(commands, metadata.Commands(textfmt.ShellCommand(namespace))...)
	for _, place := range s.DefaultAccounts {
		if place = cmp.Or(place, namespace); !startsAsName(place) {
			continue
		}
		account := func(verb string, words ...string) string {
			return kubectl(append([]string{verb, "serviceaccount", "default", "--namespace", place}, words...)...)
		}
		// The cluster may or may not have made it yet. Without --overwrite, another release keeps what is its own.
		commands = append(commands, account("create")+" 2>/dev/null || true",
			account("annotate", "meta.helm.sh/release-name="+release, "meta.helm.sh/release-namespace="+namespace),
			account("label", "--overwrite", ManagedByLabel+"=Helm"))
	}
	return commands
}

// Commands returns the shell commands that give a namespace the metadata. Its name is put in as it is.
func (m NamespaceMetadata) Commands(namespace string) []string {
	var commands []string
	add := func(verb string, entries map[string]string) {
		var pairs []string
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if startsAsName(key) {
				pairs = append(pairs, key+"="+entries[key])
			}
		}
		if len(pairs) > 0 {
			commands = append(commands, "kubectl "+verb+" --overwrite namespace "+namespace+" "+textfmt.ShellCommand(pairs...))
		}
	}
	add("label", m.Labels)
	add("annotate", m.Annotations)
	return commands
}

// startsAsName keeps text from a package from passing for a flag.
func startsAsName(text string) bool { return strings.IndexAny(text, textfmt.Alphanumeric) == 0 }

// NamespaceFlags are the flags by which Helm installs into a namespace, which may not exist yet.
func (s Setup) NamespaceFlags(namespace string) []string {
	switch _, hasNameLabel := s.Needed().Labels["name"]; {
	case namespace == "":
		return nil
	case hasNameLabel:
		// Helm 4 would apply a label "name" of its own, and conflict with this one.
		return []string{"--namespace", namespace}
	}
	return []string{"--namespace", namespace, "--create-namespace"}
}

// clientSideFlag gives Helm 4 its flag, and nothing to Helm 3, which would refuse it.
const clientSideFlag = "$(helm version --short | grep -q '^v3' || echo --server-side=false)"

// Helm returns the shell command that runs Helm 3 or 4 to install or upgrade the chart.
func (s Setup) Helm(arguments ...string) string {
	command := textfmt.ShellCommand(append([]string{"helm"}, arguments...)...)
	if s.ClientSide {
		command += " " + clientSideFlag
	}
	return command
}
