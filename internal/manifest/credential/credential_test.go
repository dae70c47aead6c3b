package credential

import (
	"encoding/base64"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/testenv/treetest"
)

func b64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

const (
	random  = "q8Zr2LmX7vK1pT4w"
	keyBody = "TWFkZSB1cCBmb3IgYSB0ZXN0OyB0aGlzIGlzIG5vIGtleS4="
	key     = "-----BEGIN EC PRIVATE KEY-----\n" + keyBody + "\n-----END EC PRIVATE KEY-----\n"
	cert    = "-----BEGIN CERTIFICATE-----\n" + keyBody + "\n-----END CERTIFICATE-----\n"
)

func file(text string) string { return "{file: " + strconv.Quote(text) + "}" }

func TestCredentialsAreFoundAndHidden(t *testing.T) {
	for manifest, secret := range map[string]string{
		"{env: [{name: DB_PASSWORD, value: hunter2}]}":                                   "hunter2",
		"{env: [{name: PGPASSWORD, value: correct horse staple}]}":                       "horse",
		"{env: [{name: SMTP_PASS, value: '48291736'}]}":                                  "48291736",
		"{env: [{name: PASSWORD_PROD, value: 'Tig3r!7x'}]}":                              "Tig3r",
		"{env: [{name: API_TOKEN, value: plum-harbor-fish}]}":                            "plum",
		"{env: [{name: SECRET_KEY, value: abcd1234efgh}]}":                               "abcd1234",
		"{env: [{name: WEBHOOK_SECRET, value: abcd1234efgh}]}":                           "abcd1234",
		"{env: [{name: DB_PASSWORD, value: SuperSecret2026!}]}":                          "2026",
		"{env: [{name: DB_PASSWORD, value: '${PW0:=hunter2}'}]}":                         "hunter2",
		"{env: [{name: A, value: 'x${DB_PASSWORD:-hunter2}'}]}":                          "hunter2",
		"{env: [{name: OPTS, value: '-Xmx1g -Ddb.password=hunter2 -a'}]}":                "hunter2",
		"{env: [{name: A, value: ghp_" + random + random + "}]}":                         random,
		"{url: 'postgres://app:hunter2@db.example.com/shop'}":                            "hunter2",
		"{url: 'redis://:p%40ss9@cache'}":                                                "40ss9",
		"{url: 'amqp://app:Ab3/x9Qz+k@mq:5672/'}":                                        "x9Qz",
		"{url: 'https://" + random + "@git.example.com/a.git'}":                          random,
		"{url: 'https://a.example.com/?x=1&token=" + random + "&y=2'}":                   random,
		"{url: 'https://hooks.slack.com/services/T0/B0/" + random + "'}":                 random,
		"{dsn: 'app:hunter2@tcp(db:3306)/shop'}":                                         "hunter2",
		"{dsn: 'Server=db;User Id=app;Password=hunter2;'}":                               "hunter2",
		"{dsn: 'host=db password=hunter2 user=app'}":                                     "hunter2",
		"{url: 'smtp://me@example.com:hunter2@mail'}":                                    "hunter2",
		"{proxy: 'app:Tig3r7wx@proxy.example.com:3128'}":                                 "Tig3r",
		"{BASIC_AUTH: 'admin:swordfish'}":                                                "swordfish",
		file("define('DB_PASSWORD', 'hunter2');"):                                        "hunter2",
		"{args: [--password, hunter2]}":                                                  "hunter2",
		"{args: [--client-secret=plum-harbor-71]}":                                       "plum",
		"{command: [redis-server, --requirepass, hunter2]}":                              "hunter2",
		"{command: [mysql, -uroot, -phunter2]}":                                          "hunter2",
		"{command: [curl, -u, 'me:hunter2', 'http://a']}":                                "hunter2",
		"{command: [sh, -c, 'run --password hunter2 --fast']}":                           "hunter2",
		"{httpHeaders: [{name: Authorization, value: Bearer " + random + "}]}":           random,
		"{httpHeaders: [{name: Authorization, value: Basic " + b64("me:hunter2") + "}]}": b64("me:hunter2"),
		"{annotations: {a.example.com/api-key: " + random + "}}":                         random,
		"{spec: {auth: {password: {value: hunter2}}}}":                                   "hunter2",
		"{spec: {secret: 123e4567-e89b-12d3-a456-426614174000}}":                         "e89b",
		"{items: [{kind: Secret, data: {seed: " + b64("hunter2") + "}}]}":                b64("hunter2"),
		"{openAPIV3Schema: {properties: {password: {default: hunter2}}}}":                "hunter2",
		"{binaryData: {a: " + b64("password=hunter2\n") + "}}":                           b64("password=hunter2\n"),
		"{PASSWORD_DB: Wint3r2026}":                                                      "Wint3r",
		"{ADMIN_PASSWORD_PROD: winterishere}":                                            "winter",
		"{RABBITMQ_ERLANG_COOKIE: QWOKDJSALRPCLNME}":                                     "QWOK",
		"{a: 'jdbc:oracle:thin:app/hunter2@db:1521/x'}":                                  "hunter2",
		"{a: whsec_" + random + random + "}":                                             random,
		"{a: SG." + random + "." + random + random + "}":                                 random,
		"{a: '1234567890:AA" + random + random + "'}":                                    random,
		file(`{"kty": "EC", "d": "` + random + random + `"}`):                            random,
		file("db:5432:shop:app:hunter2\n"):                                               "hunter2",
		file("user app on >hunter2 ~* +@all\n"):                                          "hunter2",
		file("api_keys:\n  - " + random + "\n"):                                          random,
		file(`{"tokens": ["` + random + `"]}`):                                           random,
		file("db.password=!Wint3r\n"):                                                    "Wint3r",
		file("ALTER ROLE app PASSWORD 'hunter2';"):                                       "hunter2",
		file(key):                                             keyBody,
		file(strconv.Quote(key)):                              keyBody,
		file("ca: 1\nx: " + b64(key)):                         b64(key),
		file("db:\n  password: hunter2 # real\n"):             "hunter2",
		file("password: |\n  hunter2\n"):                      "hunter2",
		file("[db]\npassword = hunter2\n"):                    "hunter2",
		file(`{"db":{"password":"hunter2"}}`):                 "hunter2",
		file(strconv.Quote(`{"password":"hunter2"}`)):         "hunter2",
		file("<db><password>hunter2</password></db>"):         "hunter2",
		file(`<property name="password" value="hunter2"/>`):   "hunter2",
		file("env:\n- name: DB_PASSWORD\n  value: hunter2\n"): "hunter2",
		file("port 6379\nrequirepass hunter2\n"):              "hunter2",
		file("CREATE USER app IDENTIFIED BY 'hunter2';"):      "hunter2",
		file("ALTER ROLE app WITH PASSWORD 'hunter2';"):       "hunter2",
		file("export API_KEY=\"abcd1234efgh\"\n"):             "abcd1234",
		file("# token: " + random + "\n"):                     random,
		file("me:$apr1$Qx7bT2kL$m9Qx7bT2kLm9Qx7bT2kLm9\n"):    "Qx7b",
	} {
		root := treetest.Parse(t, manifest)
		if len(In(root)) == 0 {
			t.Errorf("nothing is found in %s", manifest)
		} else if shown := Hide(nil, root).JSON(); strings.Contains(shown, secret) {
			t.Errorf("%s shows as %s", manifest, shown)
		}
	}
}

func TestWhatOnlyRefersToACredentialPasses(t *testing.T) {
	for _, manifest := range []string{
		"{kind: Secret, stringData: {password: hunter2}}",
		"{env: [{name: DB_PASSWORD, valueFrom: {secretKeyRef: {name: db-btm7745d85, key: password}}}]}",
		"{a: {password: $(DB_PASSWORD)}, b: {password: '${DB_PASSWORD}'}, c: {password: '{{ .pw }}'}, d: {password: <password>}}",
		"{a: {password: changeme}, b: {password: postgres}, c: {password: ''}, d: {password: true}, e: {token: YOUR_TOKEN}}",
		"{PASSWORD_FILE: /run/pw, password: /etc/db/password, token: token.txt, PWD: /work, clientSecret: $dex.clientSecret}",
		"{secret: webhook-server-cert, tlsSecret: oauth2-proxy-tls, WEBHOOK_SECRET: hook-7, existingSecret: db-btm7745d85}",
		"{secretKey: aws-secret-access-key, passwordKey: pw1, key: node.kubernetes.io/not-ready, topologyKey: zone}",
		"{password: db-password, token: 'vault:secret/data/a#b', secret: 'arn:aws:secretsmanager:eu:1:secret:db-Ab12Cd'}",
		"{PASSWORD_ENCRYPTION: scram-sha-256, TOKEN_TTL: 3600s, maxTokens: 4096, tokenUrl: 'https://a/token'}",
		"{args: [--password-stdin, --verbose, --token, --other, --tls-private-key-file=/tls/tls.key, '--secret=$(NS)/tls']}",
		"{url: 'postgres://app:$(PW)@db', a: 'https://user:password@host', b: 'ssh://git@host/a', c: 'http://a:80/b@c'}",
		"{image: 'ghcr.io/a/token:v1.2.3-rc1', a: 'oci://host:5000/a@sha256:" + random + "', b: 'auth:8080'}",
		"{annotations: {checksum/secret: 9f86d081884c7d659a2feaa0c55ad015, secret.example.com/reload: db-1}}",
		"{publicKey: " + random + ", key: " + b64(cert) + ", sshKey: ssh-ed25519 AAAA" + random + "}",
		"{spec: {encryptedData: {password: Ag" + random + "}, password: 'ENC[AES256_GCM,data:" + random + "]'}}",
		"{openAPIV3Schema: {properties: {password: {description: 'password: " + random + "', example: hunter2}}}}",
		"{image: 'nginx:1.25-Alpine3@sha256:1234', a: 'mailto:Ops2026x@example.com', id: AKIAIOSFODNN7EXAMPLE}",
		"{CSRF_TOKEN: X-CSRF-Token, RESET_PASSWORD: never, USE_TOKEN: serviceaccount, PASSWORD_DB: accounts}",
		file("passwd: files\ngroup: files\n"), file(`echo "wrong password: retrying"`),
		file("password: !include pw.yaml\nsecrets:\n- name: tls\nkeys: [tls.crt]\nhasToken = !isEmpty(token1)\n"),
		file("db:5432:shop:app:$PASSWORD\n"), file(`{"kty": "EC", "x": "` + random + random + `"}`),
		"{_example: 'password: hunter2'}",
		file("# token: " + random + " # example\npassword: yourpassword\n"),
		file(cert), file("-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----"),
		file("# password: hunter2\npassword: the one that you chose\n"),
		file("PASSWORD=$(cat /pw)\nmysql -p\"$PASSWORD\" -h db\necho \"password: $PASSWORD\"\n: ${TOKEN:?missing}\n"),
		file("password = os.environ['PW']\ntoken = args.token\nif password == other:\n  secret = load_secret()\n"),
		file("proxy_pass http://backend;\nfastcgi_pass backend:9000;\nauth_basic \"Restricted\";\n"),
		file(`{"password": "Enter your password", "key": "Q-1234", "token": null}`),
	} {
		for _, found := range In(treetest.Parse(t, manifest)) {
			t.Errorf("%s at %s, %q, in %s", found.Kind, found.Path, found.Text, manifest)
		}
	}
}

func TestAKnownCredentialIsHiddenAnywhere(t *testing.T) {
	var known Known
	known.Learn(treetest.Parse(t, `{env: [{name: PASSWORD, value: 'a"b-1'}]}`))
	known.Learn(treetest.Parse(t, "{kind: Secret, data: {user: "+b64("shop-user")+", seed: "+b64("plum-harbor")+"}}"))
	const want = `(hidden), "(hidden)", x(hidden), shop-user`
	if got := known.Text(`a"b-1, "a\"b-1", xplum-harbor, shop-user`); got != want {
		t.Errorf("got %s", got)
	}
}

func TestMatchesLieWithinAnyText(t *testing.T) {
	pieces := []string{
		"password", "--token", "key", "=", ":", " ", "\n", `"`, "'", `\`, "${", "}", "://", "@", "<", ">", "value",
		"hunter2", random, "İ", "\xff", "eyJ", "-", "Bearer ", "mysql -p", ")",
	}
	dice := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		var text strings.Builder
		for range 1 + dice.IntN(10) {
			text.WriteString(pieces[dice.IntN(len(pieces))])
		}
		for _, m := range InText("password", text.String()) {
			if m.Start < 0 || m.Start >= m.End || m.End > text.Len() {
				t.Fatalf("%+v in %q", m, text.String())
			}
		}
	}
}
