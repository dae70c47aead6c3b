package rules

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// isConfig reports whether pods can read the object.
func isConfig(o *object.Object) bool {
	return o.GroupKind() == kinds.ConfigMap || o.GroupKind() == kinds.Secret
}

// findConfigs lists the ConfigMaps and Secrets whose changes something must follow, and names their checksums.
func (b *binder) findConfigs() {
	hasPods, taken := false, map[string]bool{}
	for _, d := range b.Drafts {
		for _, o := range d.Variants {
			if workload, ok := kinds.AsWorkloadAmong(o, b.Workloads); ok {
				hasPods = true
				for _, annotation := range o.Tree.Get(workload.Template...).Entries("metadata", "annotations") {
					taken[annotation.Key] = true
				}
			}
		}
	}
	for _, d := range b.Drafts {
		if !isConfig(d.Object) || !hasPods && !d.isImmutable() {
			continue
		}
		stem := d.key[1]
		if d.GroupKind() == kinds.Secret {
			stem = "secret." + stem
		}
		// An annotation's name has at most 63 characters, and the source may have one like it.
		for n, suffix := 2, ""; d.checksumKey == "" || taken["checksum/"+d.checksumKey]; n, suffix = n+1, "."+strconv.Itoa(n) {
			d.checksumKey = strings.Trim(stem[:min(len(stem), 63-len(suffix))], "-_") + suffix
		}
		b.configs, taken["checksum/"+d.checksumKey] = append(b.configs, d), true
	}
}

func (d *Draft) isImmutable() bool {
	return isConfig(d.Object) && slices.ContainsFunc(d.Variants, func(o *object.Object) bool { return o.Tree.Get("immutable").Value() == true })
}

// configSpans binds the name of an immutable ConfigMap or Secret, which changes with its data, wherever it is named.
func (b *binder) configSpans(o *object.Object, path tree.Path, text string) []bind.Span {
	config := b.configNamedAt(o, path, text)
	if config == nil || !config.isImmutable() || b.Plain != nil {
		return nil
	}
	suffix := bind.Part{Expr: b.helpers.Include("suffix", bind.Root, bind.Quote(config.checksumKey)), IsName: true}
	return []bind.Span{{Start: len(text), End: len(text), Parts: bind.Text{suffix}}}
}

// configNamedAt returns the ConfigMap or Secret of the source that the string at path names, if any.
func (b *binder) configNamedAt(o *object.Object, path tree.Path, text string) *Draft {
	switch {
	case isConfig(o) && len(path) == 2 && path[0].Key == "metadata" && path[1].Key == "name":
		return b.find(o.GroupKind(), o.Namespace, text)
	case path.KeyAt(1) == "resourceNames" && ruleCovers(o, path, "configmaps"):
		return b.find(kinds.ConfigMap, o.Namespace, text)
	case path.KeyAt(1) == "resourceNames" && ruleCovers(o, path, "secrets"):
		return b.find(kinds.Secret, o.Namespace, text)
	}
	if reference, ok := kinds.ReferenceAt(o, path, text); ok {
		return b.find(reference.Kind, reference.Namespace, text)
	}
	return nil
}

// checkConfigs has the chart find out, before it renders any object, which ConfigMaps and Secrets its values change.
func (b *binder) checkConfigs() {
	if len(b.configs) == 0 {
		return
	}
	b.Preparations = append(b.Preparations, `$_ := set $ "ChangedConfig" dict`)
	underProfiles := b.configsOfProfiles()
	for _, d := range b.configs {
		data := d.key.Child("data")
		if d.GroupKind() == kinds.Secret {
			data = d.key.Child("stringData")
		}
		known, byProfile := b.knownChecksums(d, underProfiles[d])
		var renamed bind.Expr
		if d.newName != "" && d.Name != d.BaseName {
			// The new name has no hash that would change with the content, so all content counts as a change.
			renamed, known = d.newName, bind.Call("ternary", known, "list", bind.Not(d.newName))
		}
		arguments := []bind.Argument{
			{Name: "root", Value: bind.Root}, {Name: "id", Value: bind.Quote(b.patchID(d))}, {Name: "file", Value: bind.Quote(d.FileName)},
			{Name: "key", Value: bind.Quote(d.checksumKey)}, {Name: "known", Value: known}, {Name: "data", Value: bind.Value(data)},
		}
		if varies := slices.DeleteFunc([]bind.Expr{d.dataVaries(), byProfile, renamed}, func(e bind.Expr) bool { return e == "" }); len(varies) > 0 {
			arguments = append(arguments, bind.Argument{Name: "varies", Value: bind.Or(varies...)})
		}
		b.Preparations = append(b.Preparations, b.helpers.Include("checkConfig", bind.Dict(arguments...)))
		b.ChecksumAnnotations = append(b.ChecksumAnnotations, "checksum/"+d.checksumKey)
	}
}

// dataVaries returns the condition under which a value other than its data may change the object, or "" if none can.
func (d *Draft) dataVaries() bind.Expr {
	bound := slices.ContainsFunc(d.trees, func(root *tree.Node) bool { return dataOf(root).HasBindings() })
	changes := len(d.overrides) + len(d.steps)
	if d.files != "" {
		changes--
	}
	if bound || changes > 0 || slices.ContainsFunc(d.Variants, func(o *object.Object) bool {
		return o.Name == d.Name && !tree.Equal(dataOf(o.Tree), dataOf(d.Tree))
	}) {
		return "true"
	}
	return d.files
}

// configsOfProfiles gives each config's content under each profile, by the number of its switch.
func (b *binder) configsOfProfiles() map[*Draft]map[int]*object.Object {
	found := map[*Draft]map[int]*object.Object{}
	for number, s := range b.Switches {
		for _, o := range s.Overlay {
			if d := b.find(o.GroupKind(), o.Namespace, o.Name); d != nil && isConfig(o) {
				if found[d] == nil {
					found[d] = map[int]*object.Object{}
				}
				found[d][number] = o
			}
		}
	}
	return found
}

// knownChecksums returns the checksums under which pods stay as the source has them, and the condition under which they are a profile's.
func (b *binder) knownChecksums(d *Draft, underProfiles map[int]*object.Object) (known, byProfile bind.Expr) {
	var defaults variant.Switches
	for number, s := range b.Switches {
		if s.Default {
			defaults |= variant.Only(number)
		}
	}
	// A new name is a change of its own, so each name has a content that needs no checksum.
	byName := map[string]string{}
	for i, build := range b.Builds {
		if d.In[i] != combination.Absent {
			if o := d.Variants[d.In[i]]; byName[o.Name] == "" || build.On == defaults {
				byName[o.Name] = b.checksum(o)
			}
		}
	}
	checksums := slices.Collect(maps.Values(byName))
	var alternatives, profiles []bind.Expr
	for _, number := range slices.Sorted(maps.Keys(underProfiles)) {
		o := underProfiles[number]
		switch checksum := b.checksum(o); {
		case o.Name != o.BaseName:
			checksums = append(checksums, checksum)
		case checksum != byName[o.Name]:
			b.Deciding |= variant.Only(number)
			on := bind.Value(b.Switches[number].Key)
			alternatives, profiles = append(alternatives, bind.And(on, bind.List(checksum))), append(profiles, on)
		}
	}
	slices.Sort(checksums)
	return bind.Or(append(alternatives, bind.List(slices.Compact(checksums)...))...), bind.Or(profiles...)
}

// checksum is what the checkConfig helper computes for o.
func (b *binder) checksum(o *object.Object) string {
	return helm.Checksum("", dataOf(differences.LeaveOut(b.Variables.Fill(o).Tree, b.ownedFieldsOf(o))))[:16]
}

func dataOf(root *tree.Node) *tree.Node {
	data := tree.NewMap()
	for _, field := range []string{"binaryData", "data", "stringData"} {
		data = data.With(root.Get(field), field)
	}
	return data
}
