//go:build e2e && long

package e2e

import (
	"slices"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

// Whether Helm deletes a key depends on how the revision before was applied, which no template can see.
func TestWhatProgramsWriteOutlastsAChangeOfHelm(t *testing.T) {
	t.Parallel()
	type way struct{ name, helm, flag string }
	helm3, client, server := way{"three", "helm3", "--timeout=1m"}, way{"client", "helm4", "--server-side=false"}, way{"server", "helm4", "--server-side=true"}
	charts, cluster := buildFilled(t), testenv.StartCluster(t, testenv.WithControllers)
	for _, ways := range [][2]way{{helm3, helm3}, {helm3, server}, {server, server}, {server, client}, {server, helm3}} {
		for from, chart := range map[string]string{"released": charts.released, "first": charts.first} {
			name := from + "-" + ways[0].name + "-" + ways[1].name
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				r := newFilledRelease(t, testenv.New(t).WithHelm(ways[0].helm).WithCluster(cluster), name)
				r.helm("install", chart, "--create-namespace", ways[0].flag)
				// The keys of tls stay empty for now, and mixed gains one beside those that the source has.
				added := append([]string{"secret/mixed/added"}, addedKeys...)
				r.write("filled", slices.Concat([]string{"secret/keys/encryption-key", "secret/mixed/password", "configmap/state/leader"}, added)...)
				r.write("\xff\x00", "secret/loose/token")
				r.Env = r.WithHelm(ways[1].helm)
				// The first may only empty a withdrawn key.
				r.helm("upgrade", charts.next, ways[1].flag)
				for range 2 {
					r.helm("upgrade", charts.next, ways[1].flag)
					r.expect("an upgrade", nextEntries)
				}
				r.write("rotated", "secret/keys/encryption-key", "secret/tls/tls.key", "secret/logins/NEW_KEY")
				r.helm("rollback", "3")
				r.expect("a rollback")
				if ways[0] == server && ways[1] == server {
					r.Try("helm", r.args("rollback", "1")...)
					if r.get("secret/mixed")[0].Text("data", "added") == "" {
						t.Error("a rollback to the first revision deleted a key that it never had")
					}
				}
			})
		}
	}
}
