package findings

import "testing"

func TestAPolicyThatJudgesTheChartsOwnObjectsIsNoted(t *testing.T) {
	const head = "{apiVersion: admissionregistration.k8s.io/v1, metadata: {name: p}, kind: ValidatingAdmissionPolicy"
	for _, test := range []struct{ resource, action, want string }{
		{"configmaps", "Deny", "policy-may-refuse-object may refuse an upgrade"},
		{"configmaps", "Warn", ""},
		{"secrets", "Deny", ""},
	} {
		expect(t, "policy", test.want, inspect(t, core("ConfigMap", "c"),
			head+", spec: {matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resources: ["+test.resource+"]}]}}}",
			head+"Binding, spec: {policyName: p, validationActions: ["+test.action+"]}}"))
	}
}
