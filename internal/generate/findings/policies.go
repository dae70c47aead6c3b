package findings

import (
	"slices"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

const admissionGroup = "admissionregistration.k8s.io"

// checkPolicies finds an admission policy of the chart that judges the chart's own objects. The build does not evaluate its expressions.
func checkPolicies(r *release) (found []Finding) {
	for _, binding := range r.Objects {
		denies := slices.ContainsFunc(binding.Tree.List("spec", "validationActions"), func(n *tree.Node) bool { return n.Text == "Deny" })
		if binding.GroupKind() != "ValidatingAdmissionPolicyBinding."+admissionGroup || !denies {
			continue
		}
		at := slices.IndexFunc(r.Objects, func(o *object.Object) bool {
			return o.GroupKind() == "ValidatingAdmissionPolicy."+admissionGroup && o.Name == binding.Tree.Str("spec", "policyName")
		})
		if at < 0 {
			continue
		}
		// Its constraints select as a webhook's rules and selectors do.
		policy := r.Objects[at]
		constraints := policy.Tree.Get("spec", "matchConstraints")
		matcher := webhook{Node: constraints.With(constraints.Get("resourceRules"), "rules"), configuration: policy}
		if slices.ContainsFunc(r.Objects, func(o *object.Object) bool {
			return matcher.hasRuleFor(r.resourceOf(o), "CREATE", "UPDATE") && matcher.selects(liveLabels(o), r.labelsOfNamespace(r.namespaceOf(o)))
		}) {
			found = append(found, PolicyMayRefuse.About(policy, policy.String(), "%s judges objects of the chart itself, so it may refuse an upgrade even where the install worked").
				Fix("check that they pass it").Advise("if it does, delete its binding "+binding.Name+" and upgrade again"))
		}
	}
	return found
}
