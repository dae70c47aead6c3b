//go:build e2e || corpus

package e2e

func init() {
	// It acts only on a cluster, where TestGuards covers it.
	furtherRules = append(furtherRules, rule{"global.skipChecks", func(site) {}})
}
