package generate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

const imagesAnnotation = "artifacthub.io/images"

// listImages adds the chart's images to those that the starter or the options list, such as a test's.
func (e *explored) listImages(annotations map[string]string) error {
	given, err := helm.ParseYAML([]byte(annotations[imagesAnnotation]))
	if err != nil || !given.Is(tree.List) && !given.Is(tree.Null) {
		return fmt.Errorf("the annotation %s, in the starter's Chart.yaml or the config's metadata, is not a YAML list; "+
			"give each entry a name and an image, or remove it", imagesAnnotation)
	}
	list, seen, named := tree.NewList(slices.Clone(given.List())...), map[string]bool{}, map[string]int{}
	for _, entry := range list.Items {
		seen[entry.Str("image")], named[entry.Str("name")] = true, 1
	}
	for _, use := range e.imageUses() {
		if seen[use.Text] || !image.IsWellFormed(use.Text) || strings.Contains(use.Text, "stand-in-") {
			continue
		}
		name := use.Owner
		for named[name] > 0 {
			named[use.Owner]++
			name = use.Owner + "-" + strconv.Itoa(named[use.Owner])
		}
		seen[use.Text], named[name] = true, 1
		list.Items = append(list.Items, tree.NewMap(
			tree.Field{Key: "name", Value: tree.NewString(name)}, tree.Field{Key: "image", Value: tree.NewString(use.Text)}))
	}
	if len(list.Items) > 0 {
		annotations[imagesAnnotation] = tree.YAML(list)
	}
	return nil
}

// imageUses finds the images that the chart can run: by default, with any one feature or profile, and in its subcharts.
func (e *explored) imageUses() []image.Use {
	var uses []image.Use
	builds := slices.DeleteFunc(slices.Clone(e.sampled), func(b combination.Build) bool {
		return b.On.Len() > 1 && b.On != e.opts.Features.Defaults()
	})
	for _, overlay := range e.profiles {
		builds = append(builds, combination.Build{Objects: overlay.Wanted()})
	}
	for _, o := range combination.Distinct(builds) {
		uses = append(uses, e.images.Scan(e.variables.Fill(o)).Uses...)
	}
	for _, s := range e.subcharts {
		listed, _ := helm.ParseYAML([]byte(s.chart.Metadata().Annotations[imagesAnnotation])) // A broken list is left out.
		for _, entry := range listed.List() {
			uses = append(uses, image.Use{Owner: entry.Str("name"), Text: entry.Str("image")})
		}
	}
	return uses
}

// reportDoubtfulImages names every string that may be an image and stays as it is, as one is enough to fail an install without a network.
func (r reporter) reportDoubtfulImages() {
	named := map[string]bool{}
	for _, o := range r.allObjects() {
		for _, doubt := range r.images.Scan(o).Doubts {
			if r.isStoodIn(o) {
				break
			}
			if place := fmt.Sprintf("%s/%s %s (%s)", o.Kind, o.BaseName, doubt.Path, doubt.Text); !named[o.Namespace+" "+place] {
				named[o.Namespace+" "+place] = true
				r.add(findings.DoubtfulImage.About(o, place, "these may be images, but stay as they are under global.imageRegistry: %s").
					Fix("list each under imageFields in chartpack.yaml, with ignore: true if it is not an image (--json lists all)"))
			}
		}
	}
}
