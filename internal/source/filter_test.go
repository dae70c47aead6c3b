package source

import "testing"

func TestFiltersKnowTheHomeNamespace(t *testing.T) {
	deployment := func(namespace, name string) string {
		return "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: " + name + ", namespace: " + namespace +
			"}, spec: {template: {spec: {containers: [{name: a, image: a}]}}}}\n"
	}
	objects := configMap("one") + "---\n" + configMap("two") + "---\n" + manifestOf("PersistentVolume", "disk")
	enter(t, files{
		"bare.yaml": objects, "shop.yaml": objects + deployment("shop", "web"),
		"both.yaml":               objects + deployment("shop", "web") + deployment("other", "a") + deployment("other", "b"),
		"more/kustomization.yaml": component + oneResource, "more/in.yaml": configMap("only") + deployment("other", "a") + deployment("other", "b"),
	})
	const rest = "ConfigMap/two PersistentVolume/disk"
	for name, c := range map[string]struct {
		path       string
		opts       Options
		home, want string
	}{
		"asked for": {"bare.yaml", Options{HomeNamespace: "shop", Exclude: []string{"shop/ConfigMap/one"}}, "shop", rest},
		"assumed":   {"bare.yaml", Options{Exclude: []string{"default/*/*"}}, "default", "PersistentVolume/disk"},
		"inferred":  {"shop.yaml", Options{Exclude: []string{"shop/ConfigMap/one"}}, "shop", rest + " shop/Deployment/web"},
		"inferred from what is kept": {
			"both.yaml", Options{Exclude: []string{"other/*/*"}}, "shop", "ConfigMap/one " + rest + " shop/Deployment/web",
		},
		"inferred from what is left out": {"shop.yaml", Options{Include: []string{"shop/ConfigMap/one"}}, "shop", "ConfigMap/one"},
	} {
		if set := load(t, c.path, c.opts); ids(set) != c.want || set.Home().Name != c.home {
			t.Errorf("%s: got %s at home in %s", name, ids(set), set.Home().Name)
		}
	}

	_, err := Load(t.Context(), "bare.yaml", Options{Exclude: []string{"shop/ConfigMap/one"}})
	wantError(t, err, "shop/ConfigMap/one matches no object", "the home namespace is default")

	// The component's workloads would suggest another home.
	with, err := load(t, "shop.yaml", Options{Include: []string{"shop/*/*"}, Exclude: []string{"*/t*"}}).WithComponents(t.Context(), []string{"more"})
	if err != nil {
		t.Fatal(err)
	}
	if got := ids(with); got != "ConfigMap/one ConfigMap/only shop/Deployment/web" {
		t.Errorf("with a component, got %s", got)
	}
}
