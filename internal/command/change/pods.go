package change

import "github.com/chartpack/chartpack/internal/manifest/object"

// RollsPods reports whether a change to the object's spec.template replaces its running pods.
func RollsPods(o *object.Object) bool {
	if o.Group != "apps" {
		return false
	}
	if o.Kind == "StatefulSet" || o.Kind == "DaemonSet" {
		return o.Tree.Str("spec", "updateStrategy", "type") != "OnDelete"
	}
	return o.Kind == "Deployment"
}
