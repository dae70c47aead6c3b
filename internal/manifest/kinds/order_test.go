package kinds

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	helm3 "helm.sh/helm/v3/pkg/releaseutil"
	helm4 "helm.sh/helm/v4/pkg/release/v1/util"
)

func TestInstallOrderIsHelms(t *testing.T) {
	if diff := cmp.Diff([]string(helm3.InstallOrder), InstallOrder); diff != "" {
		t.Error(diff)
	}
	// Helm 3 has these among the kinds that it does not know.
	longer := slices.Concat(InstallOrder, []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"})
	if diff := cmp.Diff([]string(helm4.InstallOrder), longer); diff != "" {
		t.Error(diff)
	}
}
