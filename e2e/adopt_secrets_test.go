//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
)

func neverChangesLiveSecretData(t *testing.T, env *testenv.Env, namespace string) {
	secret := func(name, content string) string {
		return "{apiVersion: v1, kind: Secret, metadata: {name: " + name + "}, " + content + "}"
	}
	source := secret("db", "stringData: {password: changeme}")
	kubectlApply(env, namespace, source, secret("pin", "data: {pin: NzMx, user: YWRh}"))
	env.WithStdin(secret("token", "stringData: {token: s3cr3t}")).Run("kubectl", "apply", "--server-side", "-f", "-", "-n", namespace)
	env.Run("kubectl", "patch", "secret/db", "-n", namespace, `--patch={"stringData": {"password": "rotated"}}`)
	before := env.Get("secrets", "-n", namespace)

	kept := env.WithStdin(source).Build("kept", "-", "--name=kept", "--secret=Secret/db=keep")
	asked := env.WithStdin(source).Build("asked", "-", "--name=asked", "--secret=Secret/db=value")
	for _, c := range []struct {
		want string
		args []string
	}{
		{"overwritten: password", []string{kept.Dir}},
		{"overwritten: password", []string{asked.Dir, "--set=secrets.db.stringData.password=guessed"}},
		{"overwritten: password", []string{chartOf(t, secret("db", "data: {password: cm90YXRlZA==}, stringData: {password: guessed}"))}},
		{"overwritten: token", []string{chartOf(t, secret("token", "data: {token: Z3Vlc3NlZA==}"))}},
		{"overwritten: token", []string{chartOf(t, secret("token", `stringData: {token: ""}`))}},
		{"overwritten: token", []string{chartOf(t, secret("token", "stringData: {token: null}"))}},
		{"removed: pin", []string{chartOf(t, secret("pin", "stringData: {user: ada}"))}},
		{"removed: pin, user", []string{chartOf(t, secret("pin", "type: Opaque"))}},
		{"would refuse it: stringData.pin", []string{chartOf(t, secret("pin", "stringData: {pin: 731, user: ada}"))}},
		{"unknown field", []string{chartOf(t, secret("token", "stringData: {token: s3cr3t}, colour: red"))}},
	} {
		args := append([]string{"adopt", "ops", "-n", namespace}, c.args...)
		plan := env.Run("chartpack", args...).Stdout
		expectText(t, plan, c.want, "Cannot adopt: 1 blocker.")
		// The server's address may have any digits.
		_, plan, _ = strings.Cut(plan, "\n")
		printed := plan + env.Fail(c.want, "chartpack", append(args, "--apply", "--quiet")...).Output() +
			testenv.JSON(testenv.ParseMap(t, env.Run("chartpack", append(args, "--json")...).Stdout)["releases"])
		for _, unwanted := range []string{"changeme", "Y2hhbmdlbWU", "rotated", "cm90YXRlZA", "guessed", "Z3Vlc3NlZA", "s3cr3t", "czNjcjN0", "731", "NzMx", "and stays"} {
			if strings.Contains(printed, unwanted) {
				t.Errorf("%q is in:\n%s", unwanted, printed)
			}
		}
	}
	testenv.Equal(t, before, env.Get("secrets", "-n", namespace))

	t.Log("The live data, in either spelling, lets the adoption through")
	same := chartOf(t, secret("db", "stringData: {password: rotated}"), secret("pin", `stringData: {pin: "731", user: ada}`), secret("token", "data: {token: czNjcjN0}"))
	expectText(t, env.Run("chartpack", "adopt", "ops", same, "-n", namespace, "--apply").Stdout, "change fields of 0 objects")
	testenv.Equal(t, essentials(before), essentials(env.Get("secrets", "db", "pin", "token", "-n", namespace)))
	helm4ServerSide.upgrade(env, "ops", same, "-n", namespace)
	testenv.Equal(t, essentials(before), essentials(env.Get("secrets", "db", "pin", "token", "-n", namespace)))
}

func stopsAtOtherControllers(t *testing.T, env *testenv.Env, namespace string) {
	account := func(name, metadata string) string {
		return "{apiVersion: v1, kind: ServiceAccount, metadata: {name: " + name + ", " + metadata + "}}"
	}
	const owner = "ownerReferences: [{apiVersion: example.com/v1, kind: Site, name: home, uid: a, controller: "
	live, chart := []string{}, []string{account("managed", "")}
	for name, metadata := range map[string]string{
		"argo":     "annotations: {argocd.argoproj.io/tracking-id: a}",
		"flux":     "labels: {kustomize.toolkit.fluxcd.io/name: a}",
		"olm":      "labels: {olm.owner: a}",
		"child":    owner + "true}]",
		"related":  owner + "false}]",
		"labelled": "labels: {app.kubernetes.io/instance: a}, annotations: {argocd.argoproj.io/sync-wave: '1'}",
	} {
		live, chart = append(live, account(name, metadata)), append(chart, account(name, ""))
	}
	kubectlApply(env, namespace, live...)
	env.WithStdin(account("managed", "labels: {app.kubernetes.io/instance: a}")).
		Run("kubectl", "apply", "--server-side", "--field-manager=argocd-controller", "-f", "-", "-n", namespace)

	blockers := map[string]any{}
	for _, blocker := range testenv.ParseMap(t, env.Run("chartpack", "adopt", "ops", chartOf(t, chart...), "-n", namespace, "--json").Stdout).Maps("blockers") {
		blockers[strings.TrimPrefix(blocker.Text("subject"), namespace+"/ServiceAccount/")], _, _ = strings.Cut(blocker.Text("message"), ",")
	}
	expectData(t, blockers, `{argo: was applied by Argo CD, managed: was applied by Argo CD, flux: was applied by Flux,
  olm: was applied by OLM, child: is owned by Site/home}`)
}
