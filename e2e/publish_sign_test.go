//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv"
	"github.com/chartpack/chartpack/internal/testenv/forge"
)

const keyPassphrase = "correct horse"

// gpgKeys are exports of an RSA key whose primary may only certify, which Helm itself cannot sign with.
type gpgKeys struct{ public, armored, binary, subkeyOnly string }

func newGPGKeys(t *testing.T) gpgKeys {
	t.Helper()
	// The agent's socket lies in this folder, so its path must be short.
	home, err := os.MkdirTemp("", "gpg")
	testenv.Must(t, err)
	env := testenv.New(t).With("GNUPGHOME=" + home)
	t.Cleanup(func() {
		env.Run("gpgconf", "--kill", "gpg-agent")
		testenv.Must(t, os.RemoveAll(home))
	})
	testenv.WriteFile(t, home+"/gpg-agent.conf", "s2k-count 65536\n")
	gpg := func(args ...string) {
		env.Run("gpg", append([]string{"--batch", "--pinentry-mode=loopback", "--passphrase", keyPassphrase}, args...)...)
	}
	gpg("--generate-key", testenv.WriteFile(t, env.Path("key.txt"), "Key-Type: RSA\nKey-Length: 2048\nKey-Usage: cert\n"+
		"Subkey-Type: RSA\nSubkey-Length: 2048\nSubkey-Usage: sign\nName-Real: Charts\nName-Email: charts@example.com\nPassphrase: "+keyPassphrase+"\n"))
	keys := gpgKeys{env.Path("public.gpg"), env.Path("key.asc"), env.Path("key.gpg"), env.Path("subkey.gpg")}
	gpg("--output", keys.public, "--export")
	gpg("--output", keys.armored, "--armor", "--export-secret-keys")
	gpg("--output", keys.binary, "--export-secret-keys")
	gpg("--output", keys.subkeyOnly, "--export-secret-subkeys")
	return keys
}

func TestHelmVerifiesSignedCharts(t *testing.T) {
	t.Parallel()
	keys, registry := newGPGKeys(t), testenv.StartRegistry(t)
	repo := host(t, testenv.Example(), "v0.1.0")
	env := repo.With("GITHUB_TOKEN=" + repo.hub.Token)
	awkward := `description: "- one\n...\ntwo  "`
	passphraseFile := testenv.WriteFile(t, env.Home+"/passphrase.txt", "\ufeff"+keyPassphrase+"\r\n")
	versions := []string{"1.0.0", "2.0.0+k8s.1", "3.0.0"}

	first := []string{"publish", smallPackage(t, env, versions[0], awkward), "--to", "pages", "--sign-key"}
	env.Fail("is locked", "chartpack", append(first, keys.armored)...)
	env.With("CHARTPACK_PASSPHRASE=wrong").Fail("does not unlock", "chartpack", append(first, keys.armored)...)
	env.Fail("contains 0 secret keys", "chartpack", append(first, keys.public)...)
	env.With("CHARTPACK_PASSPHRASE="+keyPassphrase).Run("chartpack", append(first, keys.armored)...)
	env.Run("chartpack", "publish", smallPackage(t, env, versions[1]), "--to", "github", "--sign-key", keys.binary, "--passphrase-file", passphraseFile)
	publishJSON(t, env.WithStdin(registry.Password), append(withPassword(registry),
		smallPackage(t, env, versions[2]), "--sign-key", keys.subkeyOnly, "--passphrase-file", passphraseFile)...)

	testenv.EachHelm(t, func(t *testing.T, env *testenv.Env) {
		env.HelmLogin(registry)
		env.Run("helm", "repo", "add", "acme", repo.hub.PagesURL)
		for i, chart := range []string{"acme/web", "acme/web", "oci://" + registry.Host + "/charts/web"} {
			pulled := env.Run("helm", "pull", chart, "--version", versions[i], "--verify", "--keyring", keys.public, "--ca-file", registry.CAFile)
			expectText(t, pulled.Output(), "Signed by: Charts")
			file := fmt.Sprintf("web-%s.tgz", versions[i])
			expectText(t, env.Run("helm", "verify", file, "--keyring", keys.public).Output(), "Signed by: Charts")
		}
		testenv.WriteFile(t, env.Path("web-1.0.0.tgz"), string(forge.Chart("web", "1.0.0")))
		env.Fail("sha256 sum does not match", "helm", "verify", "web-1.0.0.tgz", "--keyring", keys.public)
	})
}
