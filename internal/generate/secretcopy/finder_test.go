package secretcopy

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"html"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func parse(t *testing.T, text string) *object.Object {
	t.Helper()
	root, err := helm.ParseYAML([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return object.New(root)
}

func finderOf(t *testing.T, key, text string) *Finder {
	t.Helper()
	secret := parse(t, "{apiVersion: v1, kind: Secret, metadata: {name: shop-db}}")
	service := parse(t, "{apiVersion: v1, kind: Service, metadata: {name: katib-db}}")
	return New([]Data{{Secret: secret, Owner: "Secret/db", Key: key, Text: text}}, []*object.Object{service})
}

func outcome(copies []Copy) string {
	if len(copies) > 0 {
		return "fails"
	}
	return "passes"
}

func b64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestTheTextAndItsPlaceDecide(t *testing.T) {
	const (
		body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\nBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
		key  = "-----BEGIN PRIVATE KEY-----\n" + body + "\n-----END PRIVATE KEY-----\n"
		cert = "-----BEGIN CERTIFICATE-----\n" + body + "\n-----END CERTIFICATE-----\n"
	)
	for _, test := range []struct{ key, text, spec, want string }{
		{"username", "admin", "{user: admin, role: admin}", "passes"},
		{"port", "5432", "{port: 5432}", "passes"},
		{"host", "db.shop.svc.cluster.local", "{host: db.shop.svc.cluster.local}", "passes"},
		{"DATABASE_URL", "postgres://db:5432/shop", "{url: 'postgres://db:5432/shop'}", "passes"},
		{"ca.crt", cert, "{caBundle: " + b64(cert) + "}", "passes"},
		{"password", "${DB_PASSWORD}", "{password: '${DB_PASSWORD}'}", "passes"},
		{"password", "postgres", "{image: 'postgres:17', user: postgres, url: 'postgres://db'}", "passes"},
		{"password", "password", "{secretKeyRef: {key: password}, secretKey: password}", "passes"},
		{"password", "katib-db", "{host: katib-db, existingSecret: katib-db}", "passes"},
		{"password", "hunter2", "{text: hunter22}", "passes"},
		{"password", "dev-password", "{secretKeyRef: {key: dev-password}}", "passes"},
		{"TOKEN_AUDIENCE", "api.example.com", "{host: api.example.com}", "passes"},
		{"config.yaml", "existingSecret: mail-login\npasswordKey: mail-pw-1", "{secretKeyRef: {name: mail-login, key: mail-pw-1}}", "passes"},
		{"ssh-key", "/etc/keys/id_rsa", "{mountPath: /etc/keys/id_rsa}", "passes"},
		{"ssh-key", "/Qx7/bT2kLm9", "{mountPath: /Qx7/bT2kLm9}", "fails"},
		{"tier", "gold", "{tier: gold}", "passes"},
		{"password", "postgres", "{env: [{name: PGPASSWORD, value: postgres}]}", "passes"},
		{"password", "postgres", "{url: 'postgres://app:postgres@db'}", "passes"},

		{"password", "swordfish", "{menu: grilled swordfish}", "fails"},
		{"PASSWORD_ENCRYPTION", "scram-sha-256", "{encryption: scram-sha-256}", "fails"},
		{"other", "blue-green-7", "{other: blue-green-7}", "fails"},
		{"DB_CONN", "Plum-Harbor-71", "{env: [{name: BOOT_ARG, value: Plum-Harbor-71}]}", "fails"},
		{"username", "Plum-Harbor-71", "{a: Plum-Harbor-71}", "fails"},
		{"password", "Tig3r!7", `{sql: "BY 'Tig3r!7';"}`, "fails"},
		{"password", "katib", "{password: katib}", "fails"},
		{"password", "hunter2", "{a: f52fbd32b2b3b86ff88ef6c490628285f482af15ddcb29541f94bcf526a3f6c7}", "fails"},
		{"password", "hunter2", "{env: [{name: DB_PASSWORD, value: hunter2}]}", "fails"},
		{"password", "hunter2", "{args: [--password, hunter2]}", "fails"},
		{"password", "hunter2", "{args: [--db-password=hunter2]}", "fails"},
		{"password", "hunter2", `{config: "a: b\npassword: 'hunter2'\n"}`, "fails"},
		{"password", "hunter2", "{url: 'mysql://app:hunter2@db'}", "fails"},
		{"password", "hunter2", "{header: Basic " + b64("app:hunter2") + "}", "fails"},
		{"password", "hunter2", "{data: {password: " + b64("hunter2") + "}}", "fails"},
		{"password", "correct-horse\n", "{a: xcorrect-horsex}", "fails"},
		{"password", "correct-horse", "{users: {correct-horse: {a: correct-horse}}}", "fails"},
		{"password", "correct-horse", "{a: " + b64(`{"auths":{"r":{"auth":"`+b64("me:correct-horse")+`"}}}`) + "}", "fails"},
		{"password.txt", "correct-horse", "{a: correct-horse}", "fails"},
		{"PASSWORD_PROD", "hunter2", "{password: hunter2}", "fails"},
		{"other", "q8Zr2LmX7vK1pT4w", "{a: q8Zr2LmX7vK1pT4w}", "fails"},
		{"url", "https://hooks.example.com/T0/q8Zr2LmX7vK1pT4w", "{a: 'https://hooks.example.com/T0/q8Zr2LmX7vK1pT4w'}", "fails"},
		{"url", "postgres://app:p%40ss-word@db/shop", "{a: p@ss-word}", "fails"},
		{"dsn", "host=db password=correct-horse user=app", "{a: correct-horse}", "fails"},
		{"dsn", "host=db password=correct-horse user=shop-user", "{a: shop-user}", "passes"},
		{"auth", "me:correct-horse", "{a: correct-horse}", "fails"},
		{".dockerconfigjson", `{"auths":{"r.example.com":{"auth":"` + b64("me:correct-horse") + `"}}}`, "{a: correct-horse}", "fails"},
		{".dockerconfigjson", `{"auths":{"r.example.com":{"auth":"` + b64("me:correct-horse") + `"}}}`, "{image: r.example.com/me}", "passes"},
		{"tls.key", key, "{config: " + strconv.Quote("key: |\n  "+strings.ReplaceAll(key, "\n", "\n  ")) + "}", "fails"},
		{"app.conf", "first line\nsecond line\n", `{a: "x:\n  first line\n  second line"}`, "fails"},
		{"store", "\x00\x01\xfe\xffbinary", "{a: " + b64("z\x00\x01\xfe\xffbinary") + "}", "fails"},
	} {
		copies := finderOf(t, test.key, test.text).InObject(parse(t, "{apiVersion: a/v1, kind: App, metadata: {name: app}, spec: "+test.spec+"}"), nil)
		if got := outcome(copies); got != test.want {
			t.Errorf("%s: %q in %s %s, want that it %s", test.key, test.text, test.spec, got, test.want)
		}
		for _, c := range copies {
			if test.want == "fails" && strings.Contains(c.Place, strings.TrimSpace(test.text)) {
				t.Errorf("the message shows the data: %s", c.Place)
			}
		}
	}
}

func TestAPasswordIsFoundUnderAnyTwoEncodings(t *testing.T) {
	encodings := map[string]func(string) string{
		"plain": strings.Clone, "query": url.QueryEscape, "path": url.PathEscape, "XML": html.EscapeString, "ASCII": strconv.QuoteToASCII,
		"JSON":          func(s string) string { text, _ := json.Marshal(s); return string(text) },
		"YAML":          tree.Spell,
		"single quotes": func(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" },
		"base64":        b64,
		"base64, 1 in":  func(s string) string { return b64(":" + s + "@") },
		"base64, 2 in":  func(s string) string { return b64("u:" + s) },
		"base64url":     func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
		"gzip": func(s string) string {
			var zipped bytes.Buffer
			writer := gzip.NewWriter(&zipped)
			_, _ = writer.Write([]byte(s))
			_ = writer.Close()
			return b64(zipped.String())
		},
	}
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune(`abXY19 '"\/&<>+%@:?~é😀`)
	for range 10 {
		password := "p-"
		for range 7 + random.IntN(6) {
			password += string(alphabet[random.IntN(len(alphabet))])
		}
		password += "z"
		finder := finderOf(t, "password", password)
		for innerName, inner := range encodings {
			for outerName, outer := range encodings {
				if outcome(finder.InFile("f", []byte("text "+outer(inner(password))+" more"), false)) != "fails" {
					t.Errorf("%q is missed in %s within %s", password, innerName, outerName)
				}
			}
		}
	}
}

func TestAReplacementsCopyIsCertain(t *testing.T) {
	pod := parse(t, `{apiVersion: v1, kind: Pod, metadata: {name: app, annotations: {a.b/c: admin}},
		spec: {containers: [{name: app, args: [--user=admin], env: [{name: USER, value: admin}, {name: ROLE, value: admin}]}]}}`)
	for replacement, want := range map[string]string{
		"name: db, fieldPath: stringData.username}, targets: [{fieldPaths: ['spec.containers.[name=app].env.[name=USER].value']}]": "env[name=USER].value",
		"name: db, fieldPath: stringData.username}, targets: [{select: {kind: Pod}, fieldPaths: ['spec.containers.*.args.0']}]":    "args[0]",
		"name: db, fieldPath: stringData.username}, targets: [{fieldPaths: ['metadata.annotations.[a.b/c]']}]":                     "a.b/c",
		"name: db, fieldPath: stringData.username}, targets: [{select: {kind: Job}, fieldPaths: ['spec.containers.0.args.0']}]":    "",
		"name: other, fieldPath: stringData.username}, targets: [{fieldPaths: ['spec.containers.0.args.0']}]":                      "",
		"name: db, fieldPath: metadata.name}, targets: [{fieldPaths: ['spec.containers.0.args.0']}]":                               "",
	} {
		replacements := ReplacementsIn([]byte("replacements: [{source: {kind: Secret, " + replacement + "}]"))
		copies := finderOf(t, "username", "admin").InObject(pod, replacements)
		if len(replacements) != 1 || want == "" && len(copies) > 0 || want != "" && (len(copies) != 1 || !strings.Contains(copies[0].Place, want)) {
			t.Errorf("%s: got %v, want %q", replacement, copies, want)
		}
	}
}
