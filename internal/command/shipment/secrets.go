package shipment

import (
	"strings"

	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// unruledSecrets reads the annotation of a package and of its subcharts, unless a build of this run has refused them already.
func (g *gate) unruledSecrets(c candidate) []findings.Finding {
	var found []findings.Finding
	for _, chart := range c.pkg.Charts() {
		entries := chart.Annotations[chartmeta.SecretsWithoutMode]
		if b := g.built[g.chartNamed(chart.Name)]; entries == "" || b != nil && b.Refusal != nil {
			continue
		}
		for entry := range strings.SplitSeq(entries, ",") {
			label, _ := chartmeta.SplitProfileSecret(entry)
			sentence := chart.Name + " " + chart.Version + " contains Secret data that nobody chose to publish: %s"
			found = append(found, findings.SecretWithoutMode.About(secretNamed(label), entry, sentence).
				Fix("build it again with a mode for each: keep (publish the data), value (ask for it at install) or omit"))
		}
	}
	return found
}

// secretNamed reads [NAMESPACE/]Secret/NAME.
func secretNamed(label string) *object.Object {
	parts := strings.Split(label, "/")
	root := tree.NewMap().With(tree.NewString("v1"), "apiVersion").With(tree.NewString(kinds.Secret), "kind").
		With(tree.NewString(parts[len(parts)-1]), "metadata", "name")
	if len(parts) == 3 {
		root = root.With(tree.NewString(parts[0]), "metadata", "namespace")
	}
	return object.New(root)
}
