//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// mergeCase is one object before and after an upgrade.
type mergeCase struct {
	name, old, new string
	// lucky marks a change that diff calls breaking, and that Helm 3 gets right for this content.
	lucky bool
}

func podCase(name, old, current string) mergeCase {
	manifest := func(pod string) string {
		return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s},
  spec: {selector: {matchLabels: {app: %[1]s}}, template: {metadata: {labels: {app: %[1]s}}, spec: {%[2]s}}}}`, name, pod)
	}
	return mergeCase{name: "Deployment/" + name, old: manifest(old), new: manifest(current)}
}

func containerWith(fields string) string {
	return "containers: [{name: app, image: registry.example.com/app:1, " + fields + "}]"
}

func portCases() []mergeCase {
	const tcp, udp, web = "{name: t, port: 443},", "{name: u, port: 443, protocol: UDP},", "{name: w, port: 80},"
	var cases []mergeCase
	for _, c := range []mergeCase{
		{name: "gains-udp", old: tcp, new: tcp + udp},
		{name: "gains-tcp", old: udp, new: udp + tcp},
		{name: "gains-both", old: web, new: web + tcp + udp},
		{name: "loses-tcp", old: web + tcp + udp, new: web + udp},
		{name: "loses-udp", old: tcp + udp, new: tcp, lucky: true},
		{name: "loses-both", old: web + tcp + udp, new: web},
		{name: "changes-udp", old: tcp + udp, new: tcp + strings.Replace(udp, "name: u", "name: q", 1)},
		{name: "switches", old: tcp, new: udp},
		{name: "keeps-both", old: tcp + udp, new: tcp + udp + web},
	} {
		service := func(ports string) string {
			return "{apiVersion: v1, kind: Service, metadata: {name: " + c.name + "}, spec: {ports: [" + ports + "]}}"
		}
		pod := func(ports string) string {
			return containerWith("ports: [" + strings.ReplaceAll(ports, "port:", "containerPort:") + "]")
		}
		inPod := podCase(c.name, pod(c.old), pod(c.new))
		inPod.lucky = c.lucky
		cases = append(cases, inPod, mergeCase{"Service/" + c.name, service(c.old), service(c.new), c.lucky})
	}
	return append(cases, podCase("first-ports", containerWith(""),
		containerWith("ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]")))
}

func accountCases() []mergeCase {
	account := func(name, old, current string) mergeCase {
		return podCase(name, old+containerWith(""), current+containerWith(""))
	}
	return []mergeCase{
		account("drops-account", "serviceAccountName: a, ", ""),
		account("blanks-account", "serviceAccountName: a, ", `serviceAccountName: "", `),
		account("names-default", "serviceAccountName: a, ", "serviceAccountName: default, "),
		account("drops-both-fields", "serviceAccountName: a, serviceAccount: a, ", ""),
		account("changes-deprecated", "serviceAccount: a, ", "serviceAccount: b, "),
		account("turns-deprecated", "serviceAccountName: a, ", "serviceAccount: b, "),
	}
}

func repeatCases() []mergeCase {
	const first, last, other = "{name: A, value: a},", "{name: A, value: z},", "{name: B, value: b},"
	env := func(name, old, current string) mergeCase {
		return podCase(name, containerWith("env: ["+old+"]"), containerWith("env: ["+current+"]"))
	}
	return []mergeCase{
		env("drops-first", first+other+last, other+last),
		env("drops-equal", first+first+other, first+other),
		env("changes-last", first+last, first+"{name: A, value: x}"),
		env("keeps-repeat", first+last, first+last+other),
		podCase("drops-port", containerWith("ports: [{containerPort: 80}, {containerPort: 80}]"), containerWith("ports: [{containerPort: 80}]")),
	}
}

// merged is what the cases are about, in a manifest or in a live object.
func merged(o testenv.Object) string {
	pod := o.Map("spec", "template", "spec")
	var items []string
	for _, port := range slices.Concat(o.Maps("spec", "ports"), pod.Maps("containers", 0, "ports")) {
		items = append(items, port.Text("name")+"/"+cmp.Or(port.Text("protocol"), "TCP"))
	}
	slices.Sort(items)
	for _, variable := range pod.Maps("containers", 0, "env") {
		items = append(items, variable.Text("name")+"="+variable.Text("value"))
	}
	return fmt.Sprint(items, cmp.Or(pod.Text("serviceAccountName"), pod.Text("serviceAccount"), "default"))
}

// In each of these upgrades Helm reports success. diff must name just the objects that come out wrong.
func TestDiffKnowsWhatAnUpgradeGetsWrong(t *testing.T) {
	t.Parallel()
	cluster := testenv.StartCluster(t)
	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		env = env.WithCluster(cluster)
		cases := slices.Concat(portCases(), accountCases())
		if env.Helm == "helm3" {
			cases = append(cases, repeatCases()...) // Server-side apply refuses a repeat.
		}
		var before, after []string
		for _, c := range cases {
			before, after = append(before, c.old), append(after, c.new)
		}
		old, current := chartOf(t, before...), chartOf(t, after...)
		rules := map[string]string{}
		for _, finding := range testenv.ParseMap(t, env.Run("chartpack", "diff", old, current, "--json").Stdout).Maps("charts", 0, "breaking") {
			rules[finding.Text("subject")] = finding.Text("rule")
		}
		env.Run("helm", "install", "app", old, "--create-namespace", "--namespace="+env.Helm)
		env.Run("helm", "upgrade", "app", current, "--namespace="+env.Helm)
		live := map[string]string{}
		for _, o := range env.Get("services,deployments", "--namespace="+env.Helm) {
			live[o.Kind()+"/"+o.Text("metadata", "name")] = merged(o)
		}
		for _, c := range cases {
			want := merged(testenv.ParseMap(t, c.new))
			foreseen := rules[c.name] == "account-lingers" || rules[c.name] == "shared-merge-key" && env.Helm == "helm3" && !c.lucky
			if wrong := live[c.name] != want; wrong != foreseen {
				t.Errorf("%s has %s and should have %s, and diff says %q", c.name, live[c.name], want, rules[c.name])
			}
		}
	})
}
