package profile

import (
	"testing"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func web(t *testing.T, env string) []*object.Object {
	t.Helper()
	root, err := helm.ParseYAML([]byte("{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, " +
		"spec: {template: {spec: {containers: [{name: app, env: " + env + "}]}}}}"))
	if err != nil {
		t.Fatal(err)
	}
	return []*object.Object{object.New(root)}
}

func TestAFieldThatOneBuildNeedsIsInTheTemplatesOfAll(t *testing.T) {
	p := &Profile{Namespace: "home", home: "home", pool: &combination.Pool{}}
	sampled := []combination.Build{{Objects: web(t, "[{name: A}]")}, {On: 1, Objects: web(t, "[{name: A}, {name: TLS}]")}}
	// A value could add Z at the end, but not before TLS.
	for on, env := range []string{"[{name: A}, {name: Z}]", "[{name: A}, {name: Z}, {name: TLS}]"} {
		p.builds = append(p.builds, p.newBuild(variant.Switches(on), web(t, env), sampled[on].Objects))
	}
	placed := p.Place(2, sampled, nil, func(*object.Object) bool { return false })
	for i, b := range p.builds {
		if got := placed.Builds[i]; got.On != b.features|2 || !tree.Equal(got.Objects[0].Tree, b.wanted[0].Tree) {
			t.Errorf("with %b the templates have %s", got.On, got.Objects[0].Tree.JSON())
		}
	}
}

func TestAFieldThatIsNotEnoughWidensUpToTheObject(t *testing.T) {
	var id object.ID
	wrong := TemplateFields{id: {{tree.Keys("spec", "containers").Named("app").Key("image"), itsTag}}}
	known := TemplateFields{}
	for _, want := range []string{"spec.containers[name=app].image", "spec.containers[name=app].image", "spec.containers", "spec", ""} {
		next := known.beyond(wrong)
		if len(next[id]) != 1 || next[id][0].path.String() != want {
			t.Fatalf("got %v, want %q", next, want)
		}
		known = known.With(next)
	}
	if next := known.beyond(wrong); len(next) > 0 {
		t.Errorf("got %v beyond the whole object", next)
	}
}
