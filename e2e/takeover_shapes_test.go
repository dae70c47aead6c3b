//go:build e2e

package e2e

import (
	"slices"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// Each script gives the old chart something that Helm takes, and that a generated chart would not have.
func TestAnyChartThatHelmInstallsIsTakenOverAndPublished(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		script string
		flags  []string
	}{
		"a Secret, a claim and a floating image": {`sed -i 's/ledger:2.0.0/ledger:latest/' old/templates/app.yaml
echo '{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: Xk29dkfjQ83kdLw9}}' > old/templates/login.yaml
echo '{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}}' > old/templates/data.yaml`, []string{"--in-place"}},
		"apiVersion v1, with a subchart": {`sed -i 's/v2/v1/; $ a engine: gotpl' old/Chart.yaml
echo 'dependencies: [{name: db, version: 0.1.0}]' > old/requirements.yaml
helm create db && helm package db --destination old/charts`, nil},
		"a fixed namespace": {`sed -i 's/^  name: ledger$/&\n  namespace: other/' old/templates/*.yaml`, nil},
		"no pair, and capitals in its name": {`rm old/templates/*.yaml
echo '{apiVersion: v1, kind: LimitRange, metadata: {name: limits}, spec: {limits: []}}' > old/templates/limits.yaml
sed -i 's/name: ledger/name: MyLedger/' old/Chart.yaml`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := testenv.New(t).NewRepo(testenv.Root("testdata", "faults", "takeover", "account-lingers-on-upgrade"))
			repo.Shell(c.script)
			o := takeOverIn(t, repo.Env, repo.Path("old"), slices.Concat([]string{"src"}, c.flags)...)
			if !o.expectEqual(t, repo.Env, oldUse{"blue", nil}) {
				t.Error("the old chart does not render")
			}
			repo.Commit("Take over")
			repo.Git("tag", "v2.1.0")
			repo.Run("chartpack", "publish", "--to=pages", "--remote", repo.NewBareRepo(), "--url=http://127.0.0.1:1/charts")
		})
	}
}
