package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

func TestBadManifestsNameThePlaceAndRemedy(t *testing.T) {
	first := configMap("first") + "---\n"
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for name, c := range map[string]struct{ text, place, remedy string }{
		"open quote":         {first + configMap("a") + "x: \"b\n", "in.yaml:10:", "broken YAML"},
		"tab":                {first + configMap("a") + "data:\n\tx: y\n", "in.yaml:11:", "spaces, not tabs"},
		"merge conflict":     {first + configMap("a") + "<<<<<<< HEAD\na: b\n=======\n", "in.yaml:10:", "merge conflict"},
		"fence":              {"```yaml\n" + first + "```\n", "in.yaml:1:", "Markdown fence"},
		"no-break space":     {first + "apiVersion:\u00a0v1\nkind: Pod\n", "in.yaml:6:", "no-break spaces"},
		"JSON comment":       {"// a note\n{\n\"kind\": \"A\"}", "in.yaml:1:", "remove the // comment"},
		"kind with a space":  {first + manifestOf("'Pod '", "a"), "in.yaml:7:", "plain letters"},
		"kind in lower case": {first + manifestOf("pod", "a"), "in.yaml:7:", "write Pod"},
		"control":            {first + configMap("a") + "x: \x01\n", "in.yaml:10:", "remove the character"},
		"Latin-1":            {first + "# caf\xe9\n", "in.yaml:6:", "save the file as UTF-8"},
		"broken JSON":        {"{\n\"kind\": \"A\"\n\"b\": 1}", "in.yaml:3:", "broken JSON"},
		"duplicate key":      {first + configMap("a") + "data:\n  k: a\n  k: b\n", "in.yaml:12:", "remove one"},
		"lost separator":     {configMap("a") + configMap("b"), "in.yaml:5:", "--- between objects"},
		"twin":               {first + configMap("first"), "in.yaml:6:", "already defined at in.yaml:1"},
		"no kind":            {first + "apiVersion: v1\nmetadata: {name: a}\n", "in.yaml:6:", "has no kind"},
		"no apiVersion":      {first + "kind: Pod\nmetadata: {name: a}\n", "in.yaml:6:", "Pod/a has no apiVersion"},
		"no name":            {first + "apiVersion: v1\nkind: Pod\n", "in.yaml:6:", "has no metadata.name"},
		"generateName":       {first + "apiVersion: v1\nkind: Pod\nmetadata: {generateName: a}\n", "in.yaml:8:", "give it a name"},
		"numeric name":       {first + configMap("123"), "in.yaml:9:", "put it in quotes"},
		"numeric label":      {first + configMap("a") + "  labels: {version: 1.5}\n", "in.yaml:10:", "label version"},
		"list of labels":     {first + configMap("a") + "  labels: [a]\n", "in.yaml:10:", "write it as a map"},
		"text":               {first + "Loading manifests\n", "in.yaml:6:", "not a Kubernetes object"},
		"template":           {first + configMap("a") + "x: {{ .Values.x }}\n", "in.yaml:10:", "quote any value"},
		"infinity":           {first + configMap("a") + "x: .inf\n", "in.yaml:10:", "quote it"},
		"unknown anchor":     {first + configMap("a") + "x: *gone\n", "in.yaml:10:", "define the anchor"},
		"endless alias":      {first + configMap("a") + "x: &x [*x]\n", "in.yaml:10:", "inside its own anchor"},
		"alias bomb":         {configMap("a") + bomb, "in.yaml:11:", "fewer nested aliases"},
		"deep":               {configMap("a") + "x: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "in.yaml:5:", "nesting"},
		"very deep":          {configMap("a") + "x: " + strings.Repeat("[", 50_000), "in.yaml:5:", "nesting"},
		"deep JSON":          {strings.Repeat(`{"a":`, 50_000), "in.yaml:1:", "nesting"},
		"many objects":       {strings.Repeat(first, maxObjects+1), "in.yaml:", "50,000 objects"},
		"many list items":    {"kind: List\nitems:\n" + strings.Repeat("- kind: A\n", maxObjects+1), "in.yaml:", "50,000 objects"},
		"no objects":         {"# nothing\n---\n", "", "contains no Kubernetes objects"},
	} {
		t.Run(name, func(t *testing.T) {
			eachReader(t, c.text, func(t *testing.T, path string) {
				_, err := Load(t.Context(), path, Options{})
				wantError(t, err, c.place, c.remedy)
			})
		})
	}
}

func TestBadKustomizationsNameThePlaceAndRemedy(t *testing.T) {
	for name, c := range map[string]struct{ kustomization, want string }{
		"broken":       {"namespace: a\nresources: [\"x\n", "base/kustomization.yaml:2: broken YAML"},
		"unknown key":  {"namespace: a\nresorces: []\n", `base/kustomization.yaml:2: a kustomization has no key "resorces"`},
		"wrong type":   {"namespace: a\nresources: in.yaml\n", "base/kustomization.yaml:2: this is not a valid kustomization"},
		"missing file": {"resources:\n- in.yaml\n- gone.yaml\n", "base/kustomization.yaml:3: gone.yaml does not exist"},
		"outside":      {"resources: [../outside.yaml]\n", "base/kustomization.yaml:1: ../outside.yaml is outside this folder; move the file there, or pass --load-restrictor"},
		"helm":         {"helmCharts: [{name: x}]\n", "pass --enable-helm"},
		"broken patch": {oneResource + "patches: [{path: broken.yaml}]\n", "base/broken.yaml:2: broken YAML"},
		"stray patch":  {oneResource + "patches: [{path: twin.yaml}, {path: other.yaml}]\n", "base/other.yaml:1: there is no ConfigMap/b to patch; give the patch the kind"},
		"twin":         {"resources: [in.yaml, twin.yaml]\n", "base/twin.yaml:1: ConfigMap/a is already defined at base/in.yaml:1"},
		"inline alias": {oneResource + "patches: [{patch: 'x: &x [*x]'}]\n", "inside its own anchor"},
		"cycle":        {"resources: [..]\n", "cycle detected"},
		"bad schema":   {oneResource + "openapi: {path: schema.json}\nnamespace: x\npatches: [{path: twin.yaml}]\n", "kustomize cannot build"},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, files{
				"kustomization.yaml": "resources: [base]\n", "outside.yaml": configMap("o"), "base/kustomization.yaml": c.kustomization,
				"base/schema.json": `{"definitions": 1}`,
				"base/in.yaml":     configMap("a"), "base/twin.yaml": configMap("a"), "base/other.yaml": configMap("b"), "base/broken.yaml": "a: b\nc: \"d\n",
			})
			_, err := Load(t.Context(), ".", Options{})
			wantError(t, err, c.want)
		})
	}
}

func TestBadPaths(t *testing.T) {
	enter(t, files{"mixed/a.yaml": configMap("a"), "mixed/base/kustomization.yaml": oneResource, "notes.yaml": configMap("a") + "  annotations: {on: true}\n"})
	for path, want := range map[string]string{
		"gone": "gone does not exist", "mixed": "such as mixed/base", "notes.yaml": "notes.yaml:5: the annotation true", Stdin: "no standard input",
	} {
		_, err := Load(t.Context(), path, Options{})
		wantError(t, err, want)
	}
}

func TestAnOversizedFileIsRefusedUnread(t *testing.T) {
	eachReader(t, "", func(t *testing.T, path string) {
		if err := os.Truncate("in.yaml", maxBytes+1); err != nil {
			t.Fatal(err)
		}
		_, err := Load(t.Context(), path, Options{})
		wantError(t, err, "in.yaml: the source passes the limit of 256 MiB")
	})
}

func TestAStreamIsRefusedAtTheLimit(t *testing.T) {
	var limits budget
	limits.bytes.Store(maxBytes - 10)
	_, err := limits.read(stdinLabel, rand.NewChaCha8([32]byte{}), 0)
	wantError(t, err, "standard input: the source passes the limit")
}

// cancellingReader ends the context, and then blocks until the test is over.
type cancellingReader struct {
	cancel func()
	over   <-chan struct{}
}

func (r cancellingReader) Read([]byte) (int, error) {
	r.cancel()
	<-r.over
	return 0, io.EOF
}

func TestCancellingReturnsWhileAReadIsBlocked(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Load(ctx, Stdin, Options{Stdin: cancellingReader{cancel, t.Context().Done()}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDamagedManifestsGiveObjectsOrAPlacedError(t *testing.T) {
	sample := configMap("a") + "data: &d {k: \"v\", l: [1, 2.5]}\nspec:\n  <<: *d\n  t: |\n    x\n---\n" +
		`{"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"A","metadata":{"name":"b"}}]}`
	const damage = "\n\t -:{}[]\"'&*!|>#%\x00\xff"
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		text := []byte(sample)
		for range 1 + random.IntN(3) {
			text[random.IntN(len(text))] = damage[random.IntN(len(damage))]
		}
		if _, err := Load(t.Context(), Stdin, Options{Stdin: strings.NewReader(string(text))}); err != nil && !strings.HasPrefix(err.Error(), stdinLabel) {
			t.Fatalf("%q gave %v", text, err)
		}
	}
}
