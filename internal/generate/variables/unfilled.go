package variables

import (
	"path"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Unfilled returns the placeholders that are not declared, and that nothing in a cluster is likely to expand.
// Scripts and config files have placeholders of their own, so it passes over those.
func (s *Set) Unfilled(objects []*object.Object) []Place {
	var places []Place
	for _, o := range objects {
		if o.IsCRD() {
			continue
		}
		o.Tree.Rewrite(func(at tree.Path, n *tree.Node) (*tree.Node, bool) {
			places = append(places, s.unfilledIn(o, at, n.Text)...)
			for _, field := range n.Fields {
				if strings.Contains(field.Key, "${") {
					places = append(places, s.unfilledIn(o, at.Key(field.Key), field.Key)...)
				}
			}
			return n, true
		})
	}
	if len(places) == 0 {
		return nil
	}
	known := environmentOf(objects)
	return slices.DeleteFunc(places, func(p Place) bool { return known[p.Name] && !p.certain })
}

func (s *Set) unfilledIn(o *object.Object, at tree.Path, text string) (places []Place) {
	if !strings.Contains(text, "${") || strings.Contains(strings.TrimSpace(text), "\n") {
		return nil
	}
	certain, isArgument := neverHasDollar(o, at), at.KeyAt(1) == "args" || at.KeyAt(1) == "command"
	if isArgument && runsShell(o.Tree.At(at[:len(at)-2])) {
		return nil
	}
	found, around := Scan(text), text
	for _, p := range slices.Backward(found) {
		around = around[:p.Start] + around[p.End:]
	}
	// Several words are a command line, a query or a line of config.
	if !certain && !isArgument && (strings.ContainsAny(around, " \t") || isFile(at) && text != at.KeyAt(0) && strings.TrimSpace(around) != "") {
		return nil
	}
	for _, p := range found {
		// Programs' own placeholders, such as nginx's and Grafana's, are in lower case and have no default.
		if p.Escaped || s.byName[p.Name] != nil || !certain && !p.HasDefault && p.Name != strings.ToUpper(p.Name) {
			continue
		}
		if pattern := o.Tree.At(at[:len(at)-1]).Str("regex"); strings.Contains(pattern, "<"+p.Name+">") {
			continue // It is a named group, as in a rule that relabels metrics.
		}
		place := Place{Name: p.Name, Object: o, Path: at.String(), Kind: tree.String, certain: certain}
		if p.isWhole(text) && !isTextOnly(o, at) {
			place.Kind = likelyKind(at, p)
		}
		places = append(places, place)
	}
	return places
}

// isFile goes by the key, as a script may have one line, and so may a dashboard's JSON.
func isFile(at tree.Path) bool {
	extensions := strings.Fields(".json .xml .yaml .yml .toml .ini .conf .cfg .properties .sh .js .html .tpl .tmpl .template")
	return slices.Contains(extensions, path.Ext("."+at.KeyAt(0)))
}

// neverHasDollar is true for a field whose own syntax has no room for a placeholder.
func neverHasDollar(o *object.Object, at tree.Path) bool {
	if len(at) > 1 && at[0].Key == "metadata" {
		return at[1].Key != "annotations"
	}
	isBuiltIn := !strings.Contains(o.Group, ".") || strings.HasSuffix(o.Group, ".k8s.io")
	field := at.KeyAt(0)
	return isBuiltIn && at.KeyAt(1) != "data" && at.KeyAt(1) != "stringData" && at.KeyAt(1) != "parameters" &&
		(slices.Contains(integerFields, field) || field == "image" || field == "host" || field == "namespace" || strings.HasSuffix(field, "Name") ||
			slices.Contains([]string{"labels", "matchLabels", "hosts", "limits", "requests"}, at.KeyAt(1)))
}

// runsShell reports whether a container or a probe hands its arguments to a shell.
func runsShell(holder *tree.Node) bool {
	return slices.ContainsFunc(slices.Concat(holder.List("command"), holder.List("args")), func(word *tree.Node) bool {
		program := strings.TrimSuffix(path.Base(word.Text), ".exe")
		return slices.Contains([]string{"sh", "ash", "bash", "dash", "ksh", "zsh", "pwsh", "powershell", "envsubst"}, program)
	}) || len(holder.List("command")) == 0 && len(holder.List("args")) > 1 && holder.List("args")[0].Text == "-c"
}

// environmentOf returns the names that a program may find among its environment variables, and expand by itself.
func environmentOf(objects []*object.Object) map[string]bool {
	names := map[string]bool{"HOME": true, "HOSTNAME": true, "PATH": true, "PWD": true, "USER": true}
	// One that is set to its own placeholder is what the source wants filled.
	add := func(name, value string) {
		if !slices.ContainsFunc(Scan(value), func(p Placeholder) bool { return p.Name == name }) {
			names[name] = true
		}
	}
	for _, o := range objects {
		if o.IsCRD() {
			continue
		}
		for _, entry := range slices.Concat(o.Tree.Entries("data"), o.Tree.Entries("stringData")) {
			add(entry.Key, entry.Value.Text)
		}
		o.Tree.Any(func(n *tree.Node) bool {
			for _, variable := range n.List("env") {
				add(variable.Str("name"), variable.Str("value"))
			}
			return false
		})
	}
	return names
}
