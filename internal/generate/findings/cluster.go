package findings

import (
	"cmp"

	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/namespace"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

func checkCRDs(r *release) (found []Finding) {
	for _, o := range r.Objects {
		if kinds.IsCustom(o) && r.crds[o.GroupKind()] == nil {
			found = append(found, MissingCRD.About(o, o.GroupKind(), "the cluster must already have the CRDs of %s"))
		}
	}
	return found
}

func checkNamespaces(r *release) (found []Finding) {
	for _, o := range r.Objects {
		if name := r.namespaceOf(o); name != r.Home && namespace.IsValid(name) && !namespace.IsShared(name) && r.namespaceObject(name) == nil {
			found = append(found, MissingNamespace.About(o, name, "the chart puts objects in namespaces that it does not create, and that must exist first: %s").
				Fix("add a Namespace to the source, unless something else creates it").Advise("create any that is missing with kubectl create namespace"))
		}
	}
	return found
}

func isDefaultAccount(o *object.Object) bool {
	return o.GroupKind() == kinds.ServiceAccount && o.Name == "default" && !isHook(o)
}

func checkDefaultAccounts(r *release) (found []Finding) {
	for _, o := range r.Objects {
		if !isDefaultAccount(o) {
			continue
		}
		const remedy, takeOver = "or else give the pods an account with another name", "install with --take-ownership"
		f := DefaultAccount.About(o, o.String(), "the cluster creates %s by itself, and Helm refuses an object that is not its release's")
		if r.IsDefault && r.namespaceObject(r.namespaceOf(o)) == nil {
			found = append(found, f.Fix("the install commands hand it to the release first, so run them all, "+remedy).
				Advise("the commands above hand it to the release first"))
		} else {
			found = append(found, f.Fix("if the install fails for that, "+takeOver+", "+remedy).Advise("if the install fails for that, "+takeOver))
		}
	}
	return found
}

// DefaultAccounts lists the namespaces whose default ServiceAccount is among objects and can be handed
// to the release before the install. The home namespace is "".
func DefaultAccounts(home string, objects []*object.Object) []string {
	created := map[string]bool{}
	for _, o := range objects {
		if o.GroupKind() == kinds.Namespace {
			created[o.Name] = true
		}
	}
	var namespaces []string
	for _, o := range objects {
		switch {
		case !isDefaultAccount(o):
		case cmp.Or(o.Namespace, home) == home:
			namespaces = append(namespaces, "")
		case namespace.IsValid(o.Namespace) && !created[o.Namespace]:
			namespaces = append(namespaces, o.Namespace)
		}
	}
	return namespaces
}

// ClusterOwned lists what pods at home cannot start without, and what only the cluster's own namespace has.
// It is empty unless home is such a namespace.
func ClusterOwned(home string, objects []*object.Object) []string {
	if !namespace.IsSystem(home) {
		return nil
	}
	r := newRelease(&Source{Home: home}, Build{Objects: objects, Identities: make([]object.ID, len(objects))}, nil)
	var missing []string
	for _, o := range objects {
		for _, need := range r.podNeeds(o) {
			if need.certain && need.Namespace == home && r.byID[need.ID] == nil && need.Name != "kube-root-ca.crt" {
				missing = append(missing, need.Kind+"/"+need.Name)
			}
		}
	}
	return missing
}
