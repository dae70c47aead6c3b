package helm

import (
	"fmt"

	"helm.sh/helm/v4/pkg/chart/common"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/rest"
)

// Cluster is what templates can learn of a real cluster.
type Cluster struct {
	Version version.Info
	// APIVersions lists each GROUP/VERSION and GROUP/VERSION/KIND that it serves.
	APIVersions []string
	// Config serves the lookup function. If it is nil, lookup finds nothing.
	Config *rest.Config
}

// RenderOn renders as `helm install` would on that cluster.
func (c *Chart) RenderOn(cluster Cluster, opts RenderOptions) (*Rendered, error) {
	served := cluster.Version
	if wanted := c.Metadata().KubeVersion; wanted != "" && !chartutil.IsCompatibleRange(wanted, served.GitVersion) {
		return nil, fmt.Errorf("the chart needs Kubernetes %s, and the cluster runs %s", wanted, served.GitVersion)
	}
	opts.Capabilities = common.DefaultCapabilities.Copy()
	opts.Capabilities.KubeVersion = common.KubeVersion{Version: served.GitVersion, Major: served.Major, Minor: served.Minor}
	opts.Capabilities.APIVersions = cluster.APIVersions
	if cluster.Config != nil {
		opts.lookup = engine.NewLookupFunction(cluster.Config)
	}
	return c.Render(opts)
}
