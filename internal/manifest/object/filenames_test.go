package object

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func named(apiVersion, kind, namespace, name string) *Object {
	var root *tree.Node
	return New(root.With(tree.NewString(apiVersion), "apiVersion").With(tree.NewString(kind), "kind").
		With(tree.NewString(namespace), "metadata", "namespace").With(tree.NewString(name), "metadata", "name"))
}

func TestFileNames(t *testing.T) {
	objects := []*Object{
		named("apps/v1", "Deployment", "a", "web"),
		named("v1", "ConfigMap", "a", "settings-g9df72cd5b"),
		named("v1", "ClusterRole", "", "system:Auth/x"),
		named("v1", "Role", "a", "twin"), named("v1", "Role", "b", "twin"),
		named("one.io/v1", "Gateway", "a", "g"), named("two.io/v1", "Gateway", "a", "g"),
		named("v1", "_Con.x", "", "y"),
	}
	want := []string{
		"deployment-web.yaml", "configmap-settings.yaml", "clusterrole-system-auth-x.yaml", "role-twin-a.yaml", "role-twin-b.yaml",
		"gateway-g-one.io.yaml", "gateway-g-two.io.yaml", "object-con.x-y.yaml",
	}
	if diff := cmp.Diff(want, FileNames(objects)); diff != "" {
		t.Error(diff)
	}
}

func TestFileNamesAreValidOnWindows(t *testing.T) {
	// Windows reserves these names with any extension, forbids these characters, and drops a final dot or space.
	invalid := regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)|[<>:"/\\|?*\x00-\x1f]|[. ]$`)
	kinds := []string{"Con.x", "PRN.x", "Aux.x", ".nul.x", "nul .x", "COM1.x", "lpt9.x", "COM¹.x", "CONIN$.x", "", "Secret"}
	names := []string{"", "con", "nul.txt", "a.", "a ", `<>:"/\|?*`, "a\x00\n", strings.Repeat("long.", 60)}
	var objects []*Object
	for _, kind := range kinds {
		for _, name := range names {
			objects = append(objects, named("v1", kind, "aux.", name), named("v1", kind, strings.Repeat("n", 63), name))
		}
	}
	// Of MAX_PATH, this leaves half for the folders above.
	const longest = 260 / 2
	for i, name := range FileNames(objects) {
		if invalid.MatchString(name) || len(name) > longest {
			t.Errorf("%q gets the file name %q", objects[i].ID, name)
		}
	}
}

func TestFileNamesAreUniquePortableAndIndependentOfOrder(t *testing.T) {
	valid := regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,119}\.yaml$`)
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 300 {
		var objects []*Object
		for range 40 {
			name := pick("a", "A", "é", strings.Repeat("x", 250)) + pick("", ":b", "-b", "/b") + pick("", "-b", "-g9df72cd5b", "-2222222222")
			o := named(pick("v1", "b/v1"), pick("Secret", "secret", "_", ".é"), pick("", "b"), name)
			if !slices.ContainsFunc(objects, func(other *Object) bool { return other.ID == o.ID }) {
				objects = append(objects, o)
			}
		}
		names := FileNames(objects)
		for i, name := range names {
			if !valid.MatchString(name) || slices.Index(names, name) != i {
				t.Fatalf("%v gets %q, which is taken or not portable", objects[i].ID, name)
			}
		}
		slices.Reverse(objects)
		slices.Reverse(names)
		if diff := cmp.Diff(names, FileNames(objects)); diff != "" {
			t.Fatal(diff)
		}
	}
}
