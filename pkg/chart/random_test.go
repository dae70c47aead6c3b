package chart_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const randomBase = `namespace: home
resources: [web.yaml, rest.yaml]
configMapGenerator: [{name: settings, literals: [LEVEL=info]}]
`

const randomRest = `{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}
`

func randomWorkload(name string, replicas int) string {
	return fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s}
spec:
  replicas: %[2]d
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec:
      serviceAccountName: web
      tolerations: [{key: own}]
      containers:
      - name: main
        image: example.com/%[1]s:1
        command: [run, serve]
        args: [--level=info, --port=80]
        env: [{name: A, value: a}, {name: B, value: b}]
        envFrom: [{configMapRef: {name: settings}}]
`, name, replicas)
}

// randomProject returns a small base, components of the kinds that people write, and an overlay.
// One seed in four has six or seven components, too many for the build to try in all their combinations. The others have three.
func randomProject(seed uint64) kustomizeProject {
	random := rand.New(rand.NewPCG(seed, 1)) //nolint:gosec // The test must be repeatable.
	p := kustomizeProject{files: map[string]string{
		"base/kustomization.yaml": randomBase, "base/web.yaml": randomWorkload("web", 1+random.IntN(2)), "base/rest.yaml": randomRest,
	}}
	count := 3
	if seed%4 == 0 {
		count = 6 + int(seed/4%2)
	}
	// Each of these takes an item from a list of two, so kustomize refuses any three of them. The overlay's number is count.
	var removers []int
	if seed%3 == 1 {
		removers = random.Perm(count + 1)[:3]
	}
	if random.IntN(3) == 0 {
		p.files["base/rest.yaml"] += "---\n" + randomWorkload("api", 2)
	}
	for i := range count {
		name := fmt.Sprint("f", i)
		p.features = append(p.features, name)
		p.files[name+"/kustomization.yaml"] = component(p.randomChanges(random, name, 1+random.IntN(2), nil, slices.Contains(removers, i)))
	}
	// Conflicts make a large project cheaper to compare.
	if count > 3 {
		order := random.Perm(count)
		p.conflicts = map[string]string{p.features[order[0]]: p.features[order[1]], p.features[order[2]]: p.features[order[3]]}
	}
	resources := []string{"../base"}
	switch random.IntN(5) {
	case 0:
		p.included = p.features[random.IntN(len(p.features))]
	case 1:
		p.beside, resources = true, []string{"../twin"}
		p.files["twin/kustomization.yaml"], p.files["twin/web.yaml"], p.files["twin/rest.yaml"] = randomBase, randomWorkload("web", 4), randomRest
	}
	if random.IntN(3) == 0 {
		p.byDefault = p.features[random.IntN(len(p.features))]
	}
	p.files["prod/kustomization.yaml"] = []string{"namespace: home\n", "namespace: prod\n", "namespace: prod\nnamePrefix: prod-\n"}[random.IntN(3)] +
		p.randomChanges(random, "prod", 2+random.IntN(3), resources, slices.Contains(removers, count))
	return p
}

// randomChanges returns the body of the kustomization in the folder name, and adds the files that it needs.
func (p kustomizeProject) randomChanges(random *rand.Rand, name string, count int, resources []string, removes bool) string {
	const pod, main = "/spec/template/spec", "/spec/template/spec/containers/0"
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	lists := map[string][]string{"resources": resources}
	add := func(field, entry string) { lists[field] = append(lists[field], entry) }
	patch := func(kind, text string) {
		add("patches", fmt.Sprintf("{target: {kind: %s, name: %q}, patch: %q}", kind, pick("web", ".*"), "# "+name+"\n"+text))
	}
	container := func(fields string) {
		patch("Deployment", "{apiVersion: apps/v1, kind: Deployment, metadata: {name: any}, spec: {template: {spec: {containers: [{name: main, "+fields+"}]}}}}")
	}
	resource := func(file, text string) {
		p.files[name+"/"+file] = text
		add("resources", file)
	}
	changes := []func(){
		func() { resource("worker.yaml", randomWorkload("worker-"+name, 1)) },
		func() { resource("account.yaml", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: "+name+"}}") },
		func() { container("env: [{name: " + strings.ToUpper(name) + ", value: set}]") },
		func() { container("env: [{name: " + pick("A", "B", "C") + ", value: " + pick("a", name) + "}]") },
		func() { container("env: [{name: " + pick("B", "C") + ", $patch: delete}]") },
		func() { container("resources: {limits: {" + pick("cpu", "memory") + ": " + pick("1", "2") + "}}") },
		func() {
			patch("Deployment", "- {op: add, path: "+main+"/args/"+pick("-", "0")+", value: --"+pick("debug", name)+"}")
		},
		func() {
			patch("Deployment", "- {op: replace, path: "+main+"/args/"+pick("0", "1")+", value: --level="+name+"}")
		},
		func() { patch("Deployment", "- {op: replace, path: "+main+"/env/0/value, value: first-"+name+"}") },
		func() { patch("Deployment", "- {op: replace, path: /spec/replicas, value: "+pick("1", "2", "3")+"}") },
		func() { patch("Deployment", "- {op: add, path: /spec/minReadySeconds, value: "+pick("5", "9")+"}") },
		func() { patch("Deployment", "- {op: add, path: "+pod+"/tolerations/-, value: {key: "+name+"}}") },
		func() { patch("Deployment", "- {op: add, path: "+pod+"/nodeSelector, value: {pool: "+name+"}}") },
		func() {
			patch("Deployment", "- {op: add, path: "+pod+"/containers/-, value: {name: logs-"+name+", image: 'example.com/logs:1'}}")
		},
		func() { patch("Service", "- {op: add, path: /spec/ports/-, value: {name: "+name+", port: 9000}}") },
		func() {
			add("images", "{name: "+pick("example.com/logs", "example.com/web", "mirror.example.com/app")+", "+pick("newTag: "+name, "newName: mirror.example.com/app")+"}")
		},
		func() {
			add("labels", "{pairs: {"+pick("tier", name)+": "+name+"}, includeTemplates: "+pick("true", "false")+"}")
		},
		func() {
			add("configMapGenerator", "{name: settings, behavior: merge, literals: ["+pick("LEVEL", name)+"="+name+"]}")
		},
		func() { add("configMapGenerator", "{name: of-"+name+", literals: [ON=1]}") },
		func() {
			add("replacements", "{source: {kind: Deployment, name: web, fieldPath: spec.template.spec.containers.0.image}, "+
				"targets: [{select: {kind: "+pick("Deployment", "ServiceAccount")+"}, fieldPaths: [metadata.annotations.runs], options: {create: true}}]}")
		},
	}
	for _, i := range random.Perm(len(changes))[:count] {
		changes[i]()
	}
	if removes {
		patch("Deployment", "- {op: remove, path: "+main+"/command/0}")
	}
	var body string
	for _, field := range []string{"resources", "configMapGenerator", "patches", "images", "labels", "replacements"} {
		body += field + ": [" + strings.Join(lists[field], ", ") + "]\n"
	}
	return body
}
