package findings

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

const (
	preInstall  = "pre-install"
	postInstall = "post-install"
	preUpgrade  = "pre-upgrade"
	postUpgrade = "post-upgrade"
	preRollback = "pre-rollback"
	preDelete   = "pre-delete"
	postDelete  = "post-delete"
)

// earlierEvents has Helm's events, each with those that a release has been through by then.
var earlierEvents = map[string][]string{
	preInstall:      nil,
	postInstall:     {preInstall},
	"test":          {preInstall, postInstall},
	preUpgrade:      {preInstall, postInstall},
	postUpgrade:     {preInstall, postInstall, preUpgrade},
	preRollback:     {preInstall, postInstall, preUpgrade, postUpgrade},
	"post-rollback": {preInstall, postInstall, preUpgrade, postUpgrade, preRollback},
	preDelete:       {preInstall, postInstall},
	postDelete:      {preInstall, postInstall, preDelete},
}

func isHook(o *object.Object) bool {
	return o.Tree.Get("metadata", "annotations", chartmeta.Hook) != nil
}

// eventsOf returns the events at which Helm creates a hook. It never creates one that names an event that it does not know.
func eventsOf(o *object.Object) []string {
	events := helm.Resource{Object: o}.HookEvents()
	for i, event := range events {
		if event == "test-success" {
			events[i] = "test"
		} else if _, known := earlierEvents[event]; !known {
			return nil
		}
	}
	return events
}

func runsAt(o *object.Object, event string) bool {
	return isHook(o) && slices.Contains(eventsOf(o), event)
}

// compareHooks orders the hooks of one event as Helm creates them: by weight, then name, then kind.
func compareHooks(a, b *object.Object) int {
	weight := func(o *object.Object) int {
		// Helm, too, takes what is not a number for 0.
		number, _ := strconv.Atoi(o.Tree.Str("metadata", "annotations", "helm.sh/hook-weight"))
		return number
	}
	return cmp.Or(cmp.Compare(weight(a), weight(b)), strings.Compare(a.Name, b.Name), kinds.Compare(a.Kind, b.Kind))
}

func checkHook(o *object.Object) []Finding {
	switch {
	case !isHook(o):
		return nil
	case o.IsCRD():
		return []Finding{CRDIsHook.About(o, o.String(), "%s is a Helm hook, which Helm 3 fails to create once it exists").
			Fix("remove its helm.sh/hook annotation from the source")}
	case slices.Contains([]string{kinds.PersistentVolumeClaim, "PersistentVolume", kinds.Namespace}, o.GroupKind()) && !slices.Equal(eventsOf(o), []string{"test"}):
		return []Finding{HookHoldsData.About(o, o.String(), "%s is a Helm hook, so Helm deletes it, with all that it holds, whenever it runs that hook again").
			Fix("remove its helm.sh/hook annotation from the source")}
	}
	subject := o.String() + " (" + o.Tree.Str("metadata", "annotations", chartmeta.Hook) + ")"
	return []Finding{HelmHook.About(o, subject, "these are Helm hooks, which Helm creates anew at each of their events and leaves on uninstall: %s")}
}

// checkHookNeeds finds the hooks that run while an object of the chart that they need does not exist.
func checkHookNeeds(r *release) (found []Finding) {
	var bindings map[object.ID][]*object.Object
	var writers map[object.ID]*object.Object
	for _, hook := range r.Objects {
		if !isHook(hook) {
			continue
		}
		needs := []need{{object.ID{Kind: kinds.Namespace, Name: r.namespaceOf(hook)}, true}}
		// Helm waits for no other kind.
		if template := podOf(hook); template != nil && (hook.GroupKind() == kinds.Job || hook.GroupKind() == pod) {
			if bindings == nil {
				bindings, writers = r.bindingsByAccount(), r.secretWriters()
			}
			needs = append(needs, r.podNeeds(hook)...)
			for _, binding := range bindings[object.ID{Namespace: r.namespaceOf(hook), Name: accountOf(template)}] {
				needs = append(needs, r.grantOf(binding)...)
			}
		}
		for _, event := range eventsOf(hook) {
			for _, need := range needs {
				if needed := r.byID[need.ID]; needed != nil {
					found = append(found, checkHookNeed(hook, event, needed, need.certain)...)
				} else if writer := writers[need.ID]; writer != nil && event == preInstall {
					for _, f := range checkHookNeed(hook, event, writer, need.certain) {
						f.Subject += " (for the Secret " + need.Name + ")"
						found = append(found, f)
					}
				}
			}
		}
	}
	return found
}

// secretWriters returns, by the Secret, the objects for which a controller writes one.
func (r *release) secretWriters() map[object.ID]*object.Object {
	writers := map[object.ID]*object.Object{}
	for _, o := range r.Objects {
		secret := object.ID{Kind: kinds.Secret, Namespace: r.namespaceOf(o)}
		switch o.GroupKind() {
		case "Certificate.cert-manager.io":
			secret.Name = o.Tree.Str("spec", "secretName")
		case "ExternalSecret.external-secrets.io":
			secret.Name = cmp.Or(o.Tree.Str("spec", "target", "name"), o.Name)
		case "SealedSecret.bitnami.com":
			secret.Name = o.Name
		default:
			continue
		}
		writers[secret] = o
	}
	return writers
}

func (r *release) bindingsByAccount() map[object.ID][]*object.Object {
	bindings := map[object.ID][]*object.Object{}
	for _, o := range r.Objects {
		if o.GroupKind() != kinds.RoleBinding && o.GroupKind() != kinds.ClusterRoleBinding {
			continue
		}
		for _, subject := range o.Tree.List("subjects") {
			if subject.Str("kind") == kinds.ServiceAccount {
				account := object.ID{Namespace: cmp.Or(subject.Str("namespace"), r.namespaceOf(o)), Name: subject.Str("name")}
				bindings[account] = append(bindings[account], o)
			}
		}
	}
	return bindings
}

// grantOf returns a binding and its role. Only the hook's program knows whether it uses them.
func (r *release) grantOf(binding *object.Object) []need {
	own := object.ID{Group: binding.Group, Kind: binding.Kind, Namespace: r.namespaceOf(binding), Name: binding.Name}
	role := object.ID{Group: binding.Group, Kind: binding.Tree.Str("roleRef", "kind"), Name: binding.Tree.Str("roleRef", "name")}
	if role.GroupKind() == kinds.Role {
		role.Namespace = own.Namespace
	}
	return []need{{ID: own}, {ID: role}}
}

func checkHookNeed(hook *object.Object, event string, needed *object.Object, certain bool) []Finding {
	why, step := "which Helm creates after it", "a first install"
	switch {
	case runsAt(needed, event) && compareHooks(needed, hook) < 0:
		return nil
	case slices.ContainsFunc(earlierEvents[event], func(earlier string) bool { return runsAt(needed, earlier) }):
		if !slices.Contains(helm.Resource{Object: needed}.HookDeletePolicies(), "hook-succeeded") {
			return nil
		}
		why = "which Helm has deleted by then for its policy hook-succeeded"
	case runsAt(needed, event), event == preInstall:
	case isHook(needed):
		why = "which Helm creates only at other events"
	case event == postDelete && !isKept(needed):
		why = "which Helm deletes before it"
	case event == preUpgrade && needed.Name != needed.BaseName:
		why, certain = "which gets a new name with new data, and which Helm then creates after it", false
	default:
		return nil
	}
	if event != preInstall {
		step = cmp.Or(map[string]string{postInstall: step, preDelete: "an uninstall", postDelete: "an uninstall"}[event], "the "+event+" step")
	}
	code, verb, outcome := HookNeedsObject, " needs ", " will hang or fail"
	if !certain {
		code, verb, outcome = HookMayNeedObject, " may need ", " may hang or fail"
	}
	f := code.About(hook, needed.String(), "")
	f.Before, f.After = "the "+event+" hook "+hook.String()+verb, ", "+why+", so "+step+outcome
	return []Finding{f.Fix("make each a " + event + " hook with a lower helm.sh/hook-weight, or run the hook at another event").
		Advise("--no-hooks skips all hooks")}
}
