package chart

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

const imagesAnnotation = "artifacthub.io/images"

// listImages adds the chart's images to those that the starter or the options list, such as a test's.
func (p *part) listImages(annotations map[string]string) error {
	given, err := helm.ParseYAML([]byte(annotations[imagesAnnotation]))
	if err != nil || !given.Is(tree.List) && !given.Is(tree.Null) {
		return fmt.Errorf("the annotation %s, in the starter's Chart.yaml or the config's metadata, is no YAML list; "+
			"give each entry a name and an image, or remove it", imagesAnnotation)
	}
	list, seen, named := tree.NewList(slices.Clone(given.List())...), map[string]bool{}, map[string]int{}
	for _, entry := range list.Items {
		seen[entry.Str("image")], named[entry.Str("name")] = true, 1
	}
	for _, use := range p.imageUses() {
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

// imageUses finds the images that the chart can run: by default, with any one feature or profile, and in its members.
func (p *part) imageUses() []image.Use {
	var uses []image.Use
	worlds := slices.DeleteFunc(slices.Clone(p.sampled), func(w combination.Build) bool { return w.On.Len() > 1 && w.On != p.features.Defaults() })
	for _, overlay := range p.profiles {
		worlds = append(worlds, combination.Build{Objects: overlay.Wanted()})
	}
	for _, o := range combination.Distinct(worlds) {
		uses = append(uses, image.Find(p.variables.Fill(o))...)
	}
	for _, m := range p.members {
		listed, _ := helm.ParseYAML([]byte(m.chart.Metadata().Annotations[imagesAnnotation])) // A broken list is left out.
		for _, entry := range listed.List() {
			uses = append(uses, image.Use{Owner: entry.Str("name"), Text: entry.Str("image")})
		}
	}
	return uses
}
