package namespace

import (
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// describing starts the keys that say what an object is or where it came from. Any other key with a domain is some controller's.
var describing = []string{
	"app.kubernetes.io/", "kubernetes.io/description", "config.kubernetes.io/", "helm.sh/",
	"cluster.x-k8s.io/provider", "clusterctl.cluster.x-k8s.io",
}

// switches are the values of a key with no domain that asks for something, as istio-injection does.
var switches = []string{"enabled", "disabled", "enable", "disable", "true", "false", "yes", "no", "on", "off", "ignore", "allow", "deny"}

// OnlyDescribes reports whether a Namespace's label or annotation is of a kind that no controller acts on.
func OnlyDescribes(key, value string) bool {
	if !strings.Contains(key, "/") {
		return !slices.Contains(switches, strings.ToLower(value))
	}
	return slices.ContainsFunc(describing, func(start string) bool { return strings.HasPrefix(key, start) })
}

// SelectsBy reports whether one of the objects selects namespaces by a label.
func SelectsBy(objects []*object.Object, label string) bool {
	names := func(n *tree.Node) bool {
		return n.Is(tree.String) && strings.Contains(n.Text, label) || n.Get(label) != nil
	}
	return slices.ContainsFunc(objects, func(o *object.Object) bool {
		return !o.IsCRD() && o.Tree.Any(func(n *tree.Node) bool {
			return TextSelectsBy(n.Text, label) || slices.ContainsFunc(n.Fields, func(f tree.Field) bool {
				return TextSelectsBy(f.Key, label) || (f.Key == "namespaces" || isSelector(f.Key)) && f.Value.Any(names)
			})
		})
	})
}

// selectorWords start a selector of namespaces, in either case where they lack their first letter.
var selectorWords = []string{"amespaceSelector", "amespaceLabel", "namespace-selector", "namespaceObject", "namespace.labels"}

// TextSelectsBy is the same for a config file, a template or an expression. There the label follows a selector closely.
func TextSelectsBy(text, label string) bool {
	const longestSelector = 500
	return strings.Contains(text, label) && slices.ContainsFunc(selectorWords, func(word string) bool {
		return slices.ContainsFunc(strings.Split(text, word)[1:], func(after string) bool {
			selector, _, _ := strings.Cut(after[:min(len(after), longestSelector)], "\n---")
			return strings.Contains(selector, label)
		})
	})
}

func isSelector(key string) bool {
	return slices.ContainsFunc(selectorWords, func(word string) bool { return strings.Contains(key, word) })
}
