package rules

import (
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func (b *binder) bindRBAC(d *Draft) {
	d.when = append(d.when, b.once(values.Key{"rbac", "create"}, values.Value{
		Description: "Create the roles and their bindings.", Default: tree.NewBool(true), Schema: boolean(),
	}))
	if d.GroupKind() == kinds.ClusterRole || d.GroupKind() == kinds.ClusterRoleBinding {
		b.once(clusterNameSuffix, values.Value{
			Description: "Ends the names of the ClusterRoles and ClusterRoleBindings, such as -blue, so that a second release fits in the cluster.",
			Default:     tree.NewString(""), Schema: values.Matching("^[A-Za-z0-9:._-]*$").Or(tree.Int),
		})
	}
}

func (b *binder) bindServiceAccount(d *Draft) {
	b.creatable(d, "Create the ServiceAccount. Turn this off to use an existing one, by name.")
	if d.hasPlainName() {
		b.Registry.Add(d.key.Child("name"), values.Value{
			Description: "Its name. Pods and role bindings follow it.",
			Default:     tree.NewString(d.Name), Schema: values.Matching("^[a-z0-9][a-z0-9.-]*$"),
		})
		d.reach(d.key.Child("name"), tree.Keys("metadata", "name"), deriveOverride)
	}
	b.annotations(d, "Further annotations, such as a cloud identity.")
}
