package shipment

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/differences"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// floatingTags are by custom moved to each new build.
var floatingTags = []string{
	"latest", "main", "master", "head", "edge", "nightly", "canary", "dev", "devel", "develop", "stable", "unstable",
}

// whyFloating words what is wrong with an image, or returns "".
func whyFloating(text string) string {
	ref := image.Parse(text)
	tag := strings.ToLower(cmp.Or(ref.Tag, "latest"))
	switch {
	case strings.Contains(text, "stand-in"): // The chart's user must name this one.
	case strings.HasPrefix(text, "ko://"), ref.Name() == "controller" && ref.Digest == "": // The second is kubebuilder's.
		return "a placeholder stands in for an image, so no pod can start: %s"
	case ref.Digest != "" || !image.IsWellFormed(text):
	case slices.Contains(floatingTags, tag), slices.Contains(strings.Split(tag, "-"), "latest"):
		return "these images are not tied to the chart's version, which can never be replaced: %s"
	}
	return ""
}

// floatingImages looks at what the chart renders by default, and at the images that it lists for its features and profiles.
func floatingImages(c candidate, values map[string]any) []findings.Finding {
	if c.isCRDChart() {
		return nil
	}
	resources := renderDefaults(c, values)
	var texts []string
	for _, listed := range c.pkg.Images() {
		texts = append(texts, listed.String())
	}
	users := map[string][]helm.Resource{}
	for _, resource := range resources {
		for _, use := range image.Find(resource.Object) {
			texts, users[use.Text] = append(texts, use.Text), append(users[use.Text], resource)
		}
	}
	slices.Sort(texts)
	var found []findings.Finding
	for _, text := range slices.Compact(texts) {
		sentence := whyFloating(text)
		if sentence == "" {
			continue
		}
		add := func(o *object.Object) {
			found = append(found, findings.FloatingImage.About(o, text, sentence).InFile(text).
				Fix("name a fixed tag or a digest with --image, or under images"))
		}
		if users[text] == nil { // It may be in a field that only the config knows for an image.
			users[text] = slices.DeleteFunc(slices.Clone(resources), func(r helm.Resource) bool {
				return !r.Tree.Any(func(n *tree.Node) bool { return n.Is(tree.String) && n.Text == text })
			})
		}
		for _, user := range users[text] {
			// A test is no part of what a release runs.
			if events := user.HookEvents(); len(events) != 1 || !strings.HasPrefix(events[0], "test") {
				add(asInSource(user.Object))
			}
		}
		if len(users[text]) == 0 {
			add(nil)
		}
	}
	return found
}

// renderDefaults gives the objects their source's names. It is empty for a chart that needs other values.
func renderDefaults(c candidate, values map[string]any) []helm.Resource {
	rendered, err := c.chart.Render(c.chart.OnRequiredCluster(helm.RenderOptions{
		Release:   cmp.Or(chartmeta.ReadNaming(c.pkg.Annotations).Release, chartmeta.ReleaseName(c.Name)),
		Namespace: cmp.Or(c.pkg.Annotations[chartmeta.HomeNamespace], "default"),
		Values:    c.chart.WithPlaceholderValues(values), SkipSchema: true,
	}))
	if err != nil {
		return nil
	}
	rendered.CRDFiles = nil
	rendered.Documents = slices.DeleteFunc(rendered.Documents, func(d helm.Document) bool {
		return strings.Contains(d.Text, "\nkind: CustomResourceDefinition\n") // They are most of the text, and run nothing.
	})
	resources, _ := rendered.Resources()
	return resources
}

// asInSource drops the hash from the name of a Job that reruns, as targets do.
func asInSource(o *object.Object) *object.Object {
	if stem, hashed := differences.CutHash(o.Name); hashed && o.GroupKind() == kinds.Job {
		o = o.WithTree(o.Tree)
		o.BaseName = stem
	}
	return o
}
