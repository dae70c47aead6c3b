package kinds

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v3/pkg/releaseutil"
)

func TestInstallOrderIsHelms(t *testing.T) {
	if diff := cmp.Diff([]string(releaseutil.InstallOrder), InstallOrder); diff != "" {
		t.Error(diff)
	}
}
