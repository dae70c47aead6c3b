package diff

import (
	"encoding/base64"
	"slices"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// The conditions of immutableRules. Each is true if the server refuses the change.

func wasSet(keys ...string) func(old, current *tree.Node) bool {
	return func(old, _ *tree.Node) bool { return old.Get(keys...) != nil }
}

func wasImmutable(old, _ *tree.Node) bool { return isTrue(old.Get("immutable")) }

// changesLockedData is false where a key of an immutable Secret only moves between data and stringData.
func changesLockedData(old, current *tree.Node) bool {
	data := func(secret *tree.Node) *tree.Node {
		all := tree.NewMap(secret.Entries("data")...)
		for _, field := range secret.Entries("stringData") {
			all = all.With(tree.NewString(base64.StdEncoding.EncodeToString([]byte(field.Value.Text))), field.Key)
		}
		return all
	}
	return wasImmutable(old, current) && !tree.Equal(data(old), data(current))
}

// notElastic is false for an Indexed Job whose completions move with its parallelism, and for the default written out.
func notElastic(old, current *tree.Node) bool {
	completions := func(job *tree.Node) *tree.Node {
		if job.Get("spec", "completions") == nil && job.Get("spec", "parallelism") == nil {
			return tree.NewInt(1)
		}
		return job.Get("spec", "completions")
	}
	elastic := current.Str("spec", "completionMode") == "Indexed" && tree.Equal(completions(current), current.Get("spec", "parallelism"))
	return !elastic && !tree.Equal(completions(old), completions(current))
}

// beyondScheduling is false where a Job that starts suspended only changes where its pods may run.
func beyondScheduling(old, current *tree.Node) bool {
	fixed := func(job *tree.Node) *tree.Node {
		pod := job.Get("spec", "template", "spec")
		for _, key := range []string{"nodeSelector", "tolerations", "schedulingGates", "affinity"} {
			pod = pod.With(nil, key)
		}
		affinity := job.Get("spec", "template", "spec", "affinity")
		return pod.With(affinity.Get("podAffinity"), "podAffinity").With(affinity.Get("podAntiAffinity"), "podAntiAffinity")
	}
	// To remove the whole map of labels also removes those that the server put there for the selector.
	labelled := func(job *tree.Node) bool { return job.Get("spec", "template", "metadata", "labels") != nil }
	return !isTrue(old.Get("spec", "suspend")) || (labelled(old) && !labelled(current)) || !tree.Equal(fixed(old), fixed(current))
}

// beyondPodUpdates is false for new images, more tolerations, fewer scheduling gates and an earlier deadline.
func beyondPodUpdates(old, current *tree.Node) bool {
	before, after := old.Get("spec"), current.Get("spec")
	lacksSome := func(pod, other *tree.Node, key string) bool {
		return slices.ContainsFunc(other.List(key), func(wanted *tree.Node) bool {
			return !slices.ContainsFunc(pod.List(key), func(n *tree.Node) bool {
				return tree.Equal(n.With(nil, "tolerationSeconds"), wanted.With(nil, "tolerationSeconds"))
			})
		})
	}
	from, to := before.Get("activeDeadlineSeconds"), after.Get("activeDeadlineSeconds")
	return (from != nil && (to == nil || number(to) > number(from))) ||
		lacksSome(after, before, "tolerations") || lacksSome(before, after, "schedulingGates") ||
		!tree.Equal(fixedInPod(before), fixedInPod(after))
}

// podDefaults are filled in for a Pod, but not for a pod template.
var podDefaults = map[string]string{
	"enableServiceLinks": `true`, "preemptionPolicy": `"PreemptLowerPriority"`, "priority": `0`, "serviceAccountName": `"default"`,
}

func fixedInPod(spec *tree.Node) *tree.Node {
	for _, field := range spec.Entries() {
		switch field.Key {
		case "tolerations", "schedulingGates", "activeDeadlineSeconds":
			spec = spec.With(nil, field.Key)
		case "containers", "initContainers":
			containers := slices.Clone(field.Value.Items)
			for i, container := range containers {
				containers[i] = container.With(nil, "image")
			}
			spec = spec.With(tree.NewList(containers...), field.Key)
		default:
			if podDefaults[field.Key] == field.Value.JSON() {
				spec = spec.With(nil, field.Key)
			}
		}
	}
	return spec
}

// setsAddress is false where the new Service names no address, as the server then keeps the one it has.
func setsAddress(old, current *tree.Node) bool {
	return current.Str("spec", "clusterIP") != "" && old.Str("spec", "type") != "ExternalName"
}

// changesFirst is false where a Service only gains or loses a second IP family. A headless one has no address to keep.
func changesFirst(key string) func(old, current *tree.Node) bool {
	return func(old, current *tree.Node) bool {
		from, to := old.List("spec", key), current.List("spec", key)
		headless := key == "ipFamilies" && current.Str("spec", "clusterIP") == "None"
		return len(from) > 0 && len(to) > 0 && !tree.Equal(from[0], to[0]) && !headless
	}
}

func staysLoadBalancer(old, current *tree.Node) bool {
	return old.Str("spec", "type") == "LoadBalancer" && current.Str("spec", "type") == "LoadBalancer"
}

// movesHealthCheck is false where the new Service names no port, as the server then keeps the one it has.
func movesHealthCheck(old, current *tree.Node) bool {
	return old.Get("spec", "healthCheckNodePort") != nil && current.Get("spec", "healthCheckNodePort") != nil
}

// beyondSecondRange is false where a ServiceCIDR only gains a range of the other IP family.
func beyondSecondRange(old, current *tree.Node) bool {
	from, to := old.List("spec", "cidrs"), current.List("spec", "cidrs")
	return len(from) != 1 || len(to) != 2 || !tree.Equal(from[0], to[0])
}

// otherScopes is false for the same scopes in another order.
func otherScopes(old, current *tree.Node) bool {
	scopes := func(quota *tree.Node) []string {
		return slices.Compact(slices.Sorted(slices.Values(texts(quota.Get("spec"), "scopes"))))
	}
	return !slices.Equal(scopes(old), scopes(current))
}

func shrinks(old, current *tree.Node) bool {
	from, to := old.Get("spec", "resources", "requests", "storage"), current.Get("spec", "resources", "requests", "storage")
	return from != nil && to != nil && number(to) < number(from)
}

func beyondStorage(old, current *tree.Node) bool {
	others := func(claim *tree.Node) *tree.Node {
		return claim.Get("spec", "resources", "requests").With(nil, "storage")
	}
	return !tree.Equal(others(old), others(current))
}

func unsetsAttributesClass(_, current *tree.Node) bool {
	return current.Get("spec", "volumeAttributesClassName") == nil
}

// beyondExpandSecret is false where a CSI volume only gains the Secret for expanding it.
func beyondExpandSecret(old, current *tree.Node) bool {
	return current.Get("spec", "csi") == nil || !tree.Equal(old.Get("spec", "csi"), current.Get("spec", "csi").With(nil, "controllerExpandSecretRef"))
}
