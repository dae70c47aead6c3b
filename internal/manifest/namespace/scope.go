package namespace

import (
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// Scope returns the scope in which targets select among objects. A kind is namespaced if it is a built-in
// one that is known to be, or if a CRD among objects says so.
func Scope(home string, objects []*object.Object) object.Scope {
	custom := map[string]bool{}
	for _, o := range objects {
		if o.IsCRD() && o.Tree.Str("spec", "scope") == "Namespaced" {
			custom[kinds.Defined(o)] = true
		}
	}
	return object.Scope{Home: home, IsNamespaced: func(id object.ID) bool { return kinds.IsNamespaced(id) || custom[id.GroupKind()] }}
}
