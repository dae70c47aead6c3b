//go:build e2e

package e2e

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/chartpack/chartpack/internal/testenv"
)

// apiClient calls the test cluster directly, as thousands of kubectl runs would take minutes.
type apiClient struct {
	t         *testing.T
	url       string
	client    *http.Client
	documents map[string]testenv.Object
}

func newAPIClient(t *testing.T, cluster *testenv.Cluster) *apiClient {
	t.Helper()
	file, err := clientcmd.LoadFromFile(cluster.Kubeconfig)
	testenv.Must(t, err)
	config, err := clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	testenv.Must(t, err)
	client, err := rest.HTTPClientFor(config)
	testenv.Must(t, err)
	return &apiClient{t, cluster.URL, client, map[string]testenv.Object{}}
}

func (c *apiClient) call(method, path, contentType string, body any) (ok bool, answer testenv.Object) {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(testenv.JSON(body)))
	testenv.Must(c.t, err)
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("Accept", "application/json")
	response, err := c.client.Do(request)
	testenv.Must(c.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	testenv.Must(c.t, err)
	testenv.Must(c.t, json.Unmarshal(text, &answer))
	return response.StatusCode < http.StatusMultipleChoices, answer
}

func (c *apiClient) document(path string) testenv.Object {
	c.t.Helper()
	if c.documents[path] == nil {
		ok, answer := c.call(http.MethodGet, path, "application/json", nil)
		if !ok {
			c.t.Fatalf("%s: %v", path, answer)
		}
		c.documents[path] = answer
	}
	return c.documents[path]
}

// describe finds the path at which the object's kind is created, and the kind's schema among all of its group.
func (c *apiClient) describe(object testenv.Object, namespace string) (collection string, schema, schemas testenv.Object) {
	group := "/api/v1"
	if version := object.Text("apiVersion"); version != "v1" {
		group = "/apis/" + version
	}
	for _, resource := range c.document(group).Maps("resources") {
		if resource.Kind() == object.Kind() && !strings.Contains(resource.Text("name"), "/") {
			if collection = group + "/" + resource.Text("name"); resource["namespaced"] == true {
				collection = group + "/namespaces/" + namespace + "/" + resource.Text("name")
			}
		}
	}
	schemas = c.document("/openapi/v3"+group).Map("components", "schemas")
	for name := range schemas {
		if strings.HasSuffix(name, "."+object.Text("apiVersion")[strings.LastIndex(object.Text("apiVersion"), "/")+1:]+"."+object.Kind()) {
			schema = schemas.Map(name)
		}
	}
	return collection, schema, schemas
}

// These write as Helm 4 does.
const (
	applyQuery = "?fieldManager=helm&force=true"
	applyType  = "application/apply-patch+yaml"
)

// apply returns the server's refusal, if any.
func (c *apiClient) apply(path string, object any) string {
	if ok, answer := c.call(http.MethodPatch, path+applyQuery, applyType, object); !ok {
		return answer.Text("message")
	}
	return ""
}

// couldCreate tells an object that is refused as a change from one that is invalid in itself.
func (c *apiClient) couldCreate(collection string, object any) bool {
	ok, answer := c.call(http.MethodPost, collection+"?dryRun=All", "application/json", object)
	return ok || answer.Text("reason") == "AlreadyExists"
}

// drops reports whether the server's copy lacks a field that was written, as when its feature gate is off.
func drops(stored, written any) bool {
	switch written := written.(type) {
	case map[string]any:
		fields, _ := stored.(map[string]any)
		for key, value := range written {
			if key != "stringData" && drops(fields[key], value) {
				return true
			}
		}
		return stored == nil
	case []any:
		items, _ := stored.([]any)
		for i, item := range written {
			if i >= len(items) || drops(items[i], item) {
				return true
			}
		}
		return false
	}
	return stored == nil && written != false
}

// trial is a valid change to one field of a sample, and what the server says to it.
type trial struct {
	field, refusal string
	old, new       testenv.Object
}

func (c *apiClient) try(sample testenv.Object, name string) []trial {
	c.t.Helper()
	object := testenv.Object(overlaid(testenv.Object{"metadata": map[string]any{"name": name}}, sample.Map("object")))
	collection, schema, schemas := c.describe(object, name)
	path := collection + "/" + object.Name()
	// A namespace of its own keeps one sample's quota or limits from another.
	refusal := c.apply("/api/v1/namespaces/"+name, testenv.Object{"apiVersion": "v1", "kind": "Namespace", "metadata": testenv.Object{"name": name}}) +
		c.apply("/api/v1/namespaces/"+name+"/serviceaccounts/default", testenv.Object{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": testenv.Object{"name": "default"}}) +
		c.apply(path, object)
	if status := sample.Map("status"); status != nil {
		refusal += c.apply(path+"/status", overlaid(object, testenv.Object{"status": status}))
	}
	if refusal != "" {
		c.t.Fatalf("the sample %s is refused: %s", object.Kind(), refusal)
	}
	var trials []trial
	for _, each := range (mutator{schemas, sample.List("shallow")}).of("", schema, map[string]any(object))[1:] {
		for _, candidate := range each.candidates {
			if !c.couldCreate(collection, candidate) {
				continue
			}
			result := trial{field: each.path, old: object, new: candidate.(map[string]any)}
			ok, answer := c.call(http.MethodPatch, path+applyQuery+"&dryRun=All", applyType, candidate)
			if !ok {
				result.refusal = answer.Text("message")
			}
			// A list item without its key is invalid in itself, though only server-side apply notices.
			if (ok && drops(map[string]any(answer), candidate)) || strings.Contains(result.refusal, "omits all key fields") {
				continue
			}
			trials = append(trials, result)
			break
		}
	}
	if len(trials) == 0 {
		c.t.Errorf("no valid change was found for %s", object.Kind())
	}
	return trials
}

// sweepEveryField looks for disagreement in both directions: a refusal that diff misses, and one that it invents.
func sweepEveryField(t *testing.T, cluster *testenv.Cluster) {
	env, client := testenv.New(t).WithCluster(cluster), newAPIClient(t, cluster)
	text := testenv.ReadFile(t, testenv.Root("internal", "command", "diff", "testdata", "samples.yaml"))
	file := testenv.ParseMap(t, strings.Replace(text, "REQUEST", signingRequest(t), 1))

	covered := slices.Clone(file.List("skipped"))
	for _, sample := range file.Maps("samples") {
		covered = append(covered, sample.Text("object", "kind"))
	}
	for line := range strings.Lines(env.Run("kubectl", "api-resources", "--verbs=create,patch", "--no-headers").Stdout) {
		if columns := strings.Fields(line); !slices.Contains(covered, any(columns[len(columns)-1])) && !strings.Contains(line, "example.com") {
			t.Errorf("no sample for %s", line)
		}
	}

	var trials []trial
	for i, sample := range file.Maps("samples") {
		trials = append(trials, client.try(sample, fmt.Sprint("sample-", i))...)
	}
	var before, after []string
	for i, each := range trials {
		name := testenv.Object{"metadata": map[string]any{"name": fmt.Sprint("trial-", i)}}
		before, after = append(before, testenv.JSON(overlaid(each.old, name))), append(after, testenv.JSON(overlaid(each.new, name)))
	}
	report := testenv.ParseMap(t, env.Run("chartpack", "diff", chartOf(t, before...), chartOf(t, after...), "--json").Stdout).Map("charts", 0)
	rules := map[string][]string{}
	for _, finding := range slices.Concat(report.Maps("breaking"), report.Maps("undecided")) {
		_, name, _ := strings.Cut(finding.Text("subject"), "/")
		rules[name] = append(rules[name], finding.Text("rule"))
	}
	refused := 0
	for i, each := range trials {
		found := rules[fmt.Sprint("trial-", i)]
		foreseen := slices.Contains(found, "immutable-field") || slices.Contains(found, "strategy-change") || slices.Contains(found, "repeated-item") ||
			(slices.Contains(found, "crd-version-removed") && strings.Contains(each.refusal, "storedVersions"))
		if each.refusal != "" {
			refused++
		}
		if foreseen != (each.refusal != "") && !slices.Contains(found, "assigned-field-set") {
			t.Errorf("%s %s: diff finds %v, and the server says %.300q, for\n%s", each.old.Kind(), each.field, found, each.refusal, testenv.JSON(each.new))
		}
	}
	t.Logf("The server refused %d of %d changes", refused, len(trials))
}

func signingRequest(t *testing.T) string {
	t.Helper()
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	request, err := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, key)
	testenv.Must(t, err)
	return base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: request}))
}
