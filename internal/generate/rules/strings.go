package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/generate/variables"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

var clusterNameSuffix = values.Key{"rbac", "clusterNameSuffix"}

// bindStrings binds what strings say of variables, of the home namespace and of objects whose names are values.
func (b *binder) bindStrings(d *Draft) {
	for i, variant := range d.Variants {
		d.trees[i] = b.bindStringsBelow(variant, nil, d.trees[i])
	}
}

func (b *binder) bindStringsBelow(o *object.Object, above tree.Path, root *tree.Node) *tree.Node {
	return root.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		if above != nil {
			path = append(slices.Clip(above), path...)
		}
		if n.Is(tree.String) {
			return b.bindString(o, path, n), false
		}
		if b.Variables.IsEmpty() {
			// A CRD's schema is the bulk of most sources, and only variables reach into it.
			return n, !o.IsCRD() || len(path) != 2 || path[1].Key != "versions"
		}
		for _, f := range n.Fields {
			if key := bind.Splice(f.Key, b.variableSpans(f.Key)); !tree.Equal(key.Node(), tree.NewString(f.Key)) {
				n = n.With(tree.NewBound(bind.Keyed{Key: key, Value: b.bindStringsBelow(o, path.Key(f.Key), f.Value)}), f.Key)
			}
		}
		return n, true
	})
}

func (b *binder) bindString(o *object.Object, path tree.Path, n *tree.Node, mentions ...bind.Span) *tree.Node {
	spans := b.variableSpans(n.Text)
	if len(spans) > 0 && b.Variables.Typed(o, path, n.Text) != nil {
		return tree.NewBound(bind.Inline(b.Variables.Value(b.helpers, n.Text)))
	}
	spans = slices.Concat(mentions, spans, b.nameSpans(o, path, n.Text))
	offsets, likely := b.Finder.Find(o, path, n.Text)
	for _, offset := range offsets {
		spans = append(spans, bind.Span{Start: offset, End: offset + len(b.Home), Parts: releaseNamespace()})
	}
	if likely || b.Finder.InEncoded(o, path, n.Text) {
		b.noteLikely(o, path)
	}
	spans = slices.Concat(spans, b.accountSpans(o, path, n.Text), b.configSpans(o, path, n.Text))
	if b.Plain == nil && b.namesClusterRBAC(o, path, n.Text) {
		suffix := bind.Part{Expr: b.helpers.Include("text", bind.Value(clusterNameSuffix)), IsName: true}
		spans = append(spans, bind.Span{Start: len(n.Text), End: len(n.Text), Parts: bind.Text{suffix}})
	}
	if len(spans) == 0 {
		return n
	}
	return bind.Splice(n.Text, spans).Node()
}

func (b *binder) noteLikely(o *object.Object, path tree.Path) {
	if place := o.Kind + "/" + o.BaseName + " " + path.String(); !b.noted[place] {
		b.noted[place], b.LikelyReferences = true, append(b.LikelyReferences, place)
	}
}

func (b *binder) variableSpans(text string) []bind.Span {
	if b.Variables.IsEmpty() {
		return nil
	}
	b.noteVariables(text)
	return b.Variables.Spans(b.helpers, text)
}

func (b *binder) noteVariables(text string) {
	for _, placeholder := range variables.Scan(text) {
		if !placeholder.Escaped {
			b.usedVariables[placeholder.Name] = true
			b.noteVariables(placeholder.Default)
		}
	}
}

// textOf returns the expression for a string that may contain variables, or that is a label's pattern.
func (b *binder) textOf(text string) bind.Expr {
	if b.Naming != nil && b.Naming.IsLabelPattern(text) {
		return b.labelValue(text)
	}
	return bind.Splice(text, b.variableSpans(text)).Expr()
}

// accountSpans binds the names of the source's ServiceAccounts, but for those that follow the release.
func (b *binder) accountSpans(o *object.Object, path tree.Path, text string) []bind.Span {
	var spans []bind.Span
	add := func(namespace string, start, end int) {
		if account := b.find(kinds.ServiceAccount, namespace, text[start:end]); account != nil && account.key != nil && account.hasPlainName() && b.nameOf(account.Object) == nil {
			name := bind.Part{Expr: bind.Value(account.key.Child("name")), IsName: true}
			spans = append(spans, bind.Span{Start: start, End: end, Parts: bind.Text{name}})
		}
	}
	switch field := path.KeyAt(0); {
	case field == "serviceAccountName", field == "serviceAccount", field == "kubernetes.io/service-account.name":
		add(o.Namespace, 0, len(text))
	case field == "name" && len(path) == 2 && path[0].Key == "metadata":
		if o.GroupKind() == kinds.ServiceAccount {
			add(o.Namespace, 0, len(text))
		}
	case field == "name":
		if parent := o.Tree.At(path[:len(path)-1]); parent.Str("kind") == kinds.ServiceAccount || path.KeyAt(1) == "serviceAccountRef" {
			add(cmp.Or(parent.Str("namespace"), o.Namespace), 0, len(text))
		}
	case path.KeyAt(1) == "resourceNames" && ruleCovers(o, path, "serviceaccounts", "serviceaccounts/token"):
		add(o.Namespace, 0, len(text))
	}
	const userPrefix = "system:serviceaccount:"
	for position := 0; !o.IsCRD(); {
		_, rest, found := strings.Cut(text[position:], userPrefix)
		namespace, rest, qualified := strings.Cut(rest, ":")
		if !found || !qualified {
			break
		}
		position = len(text) - len(rest)
		add(namespace, position, len(text)-len(strings.TrimLeft(rest, textfmt.LowerAlphanumeric+"-.")))
	}
	return spans
}

// hasPlainName reports whether the object's name is the same text in every render.
func (d *Draft) hasPlainName() bool { return !strings.Contains(d.Name, "${") }

// namesClusterRBAC reports whether text is the name of one of the source's ClusterRoles or ClusterRoleBindings.
func (b *binder) namesClusterRBAC(o *object.Object, path tree.Path, text string) bool {
	switch {
	case o.Group != "rbac.authorization.k8s.io":
		return false
	case path.KeyAt(0) == "name" && path.KeyAt(1) == "metadata":
		return o.GroupKind() == kinds.ClusterRole || o.GroupKind() == kinds.ClusterRoleBinding
	case path.KeyAt(0) == "name" && path.KeyAt(1) == "roleRef":
		return o.Tree.Str("roleRef", "kind") == "ClusterRole" && b.find(kinds.ClusterRole, "", text) != nil
	}
	return path.KeyAt(1) == "resourceNames" && ruleCovers(o, path, "clusterroles") && b.find(kinds.ClusterRole, "", text) != nil
}

// ruleCovers reports whether the RBAC rule that contains the resource name at path is about nothing but some of resources.
func ruleCovers(o *object.Object, path tree.Path, resources ...string) bool {
	covered := o.Tree.At(path[:len(path)-2]).List("resources")
	return len(covered) > 0 && !slices.ContainsFunc(covered, func(n *tree.Node) bool { return !slices.Contains(resources, n.Text) })
}
