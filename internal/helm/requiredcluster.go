package helm

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/chartpack/chartpack/internal/helm/chartmeta"
)

// RequiredCluster is what a chart asks of a cluster, as `helm template` takes it.
type RequiredCluster struct {
	APIVersions []string `json:"apiVersions,omitempty"`
	KubeVersion string   `json:"kubeVersion,omitempty"`
}

// Annotation is the value of chartmeta.RequiredCluster, or "" if any cluster will do.
func (r RequiredCluster) Annotation() string {
	if len(r.APIVersions) == 0 && r.KubeVersion == "" {
		return ""
	}
	data, _ := json.Marshal(r) // It has only strings.
	return string(data)
}

// OnRequiredCluster adds what the chart is known to ask of a cluster. A version of Kubernetes in opts wins.
func (c *Chart) OnRequiredCluster(opts RenderOptions) RenderOptions {
	var required RequiredCluster
	_ = json.Unmarshal([]byte(c.Metadata().Annotations[chartmeta.RequiredCluster]), &required) // Other text asks for nothing.
	opts.APIVersions = slices.Concat(opts.APIVersions, required.APIVersions)
	opts.KubeVersion = cmp.Or(opts.KubeVersion, required.KubeVersion)
	return opts
}
