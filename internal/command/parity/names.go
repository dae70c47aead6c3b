package parity

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/command/diff"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// WorkloadVerdict says whether a workload keeps its name and selector, without which an upgrade replaces it or fails,
// and gets the account that the new chart means.
type WorkloadVerdict struct {
	Workload string `json:"workload"`
	Kept     bool   `json:"kept"`
	// Detail gives the first release under which it does not.
	Detail string `json:"detail,omitempty"`
}

const longestReleaseName = 53

// Workloads compares each workload's name and selector under short and long release names, and names that contain the chart's.
func (j *Judge) Workloads() ([]WorkloadVerdict, error) {
	old, _, _, err := j.Pairs()
	if err != nil {
		return nil, err
	}
	chart := j.Old.Chart.Metadata().Name
	releases := []string{j.Old.Release.Name, chart, "a", "my-" + chart + "-2", strings.Repeat("long-", 6) + "name", strings.Repeat("x", longestReleaseName)}
	verdicts := []WorkloadVerdict{}
	for _, o := range old {
		if _, isWorkload := kinds.AsWorkload(o.Object); !isWorkload || len(o.HookEvents()) > 0 {
			continue
		}
		verdict := WorkloadVerdict{Workload: o.Label()}
		for _, release := range releases {
			verdict.Detail = cmp.Or(verdict.Detail, j.renamedUnder(release[:min(len(release), longestReleaseName)], old, o))
		}
		verdict.Kept = verdict.Detail == ""
		verdicts = append(verdicts, verdict)
	}
	return verdicts, nil
}

// renamedUnder says how the workload differs under a release name, or returns "".
func (j *Judge) renamedUnder(release string, old Snapshot, workload *Object) string {
	// A release of a chart that names its own namespace is most likely there.
	namespace := cmp.Or(workload.Namespace, j.Old.Release.Namespace)
	renamed, err := j.Old.Under(release, namespace).Render()
	want := old.Follow(renamed)[workload]
	isTwice := want != nil && slices.ContainsFunc(renamed, func(o *Object) bool { return o != want && o.ID == want.ID })
	if err != nil || want == nil || isTwice || !isValidName(want) {
		return "" // No such release exists.
	}
	current, err := j.New.Under(release, namespace).Render()
	if err != nil {
		return fmt.Sprintf("as the release %s, the new chart fails: %s", release, helmMessage(err))
	}
	twin, selector := current.TwinOf(want), tree.Keys("spec", "selector")
	switch {
	case twin == nil:
		return fmt.Sprintf("as the release %s, the new chart has no %s", release, want.Label())
	case !Same(twin.View.At(selector), want.View.At(selector)):
		return fmt.Sprintf("as the release %s, its selector is %s, not %s", release, brief(twin.View.At(selector)), brief(want.View.At(selector)))
	}
	if account := diff.LingeringAccount(want.Object, twin.Object); account != "" {
		return fmt.Sprintf("as the release %s, its pods keep the serviceAccountName %s, which the API server restores; "+
			"set serviceAccountName in the new chart, to default if need be", release, account)
	}
	return ""
}

// isValidName is false where the workload could make no pod, for the length of its name or of a selector's label.
func isValidName(o *Object) bool {
	tooLong := func(n *tree.Node) bool { return len(n.Text) > kinds.LabelRule.Longest }
	selector := o.View.Get("spec", "selector")
	return len(o.Name) <= kinds.NameRuleOf(o.GroupKind()).Longest && (selector == nil || !selector.Any(tooLong))
}
