package helm

import (
	"fmt"
	"regexp"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
)

// randomCall finds the template functions whose result differs from call to call, and strings, in which it must not look.
var randomCall = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[.$]?\b(?:gen(?:CA|SelfSignedCert|SignedCert)(?:WithKey)?|genPrivateKey|buildCustomCert|` +
	`rand(?:AlphaNum|Alpha|Numeric|Ascii|Bytes|Int)|uuidv4|bcrypt|htpasswd|now)\b`)

var makesCertificate = regexp.MustCompile(`CA|Cert`)

// Repeatable returns the chart with made-up results, which depend on seed alone, in place of random text, keys and the time.
// Making a key also takes longer than a hundred renders. It may lack the files that no template reads, those of crds/ too.
func (c *Chart) Repeatable(seed int) *Chart { return &Chart{chart: repeatable(c.chart, seed)} }

func repeatable(original *chart.Chart, seed int) *chart.Chart {
	standIn := func(call []byte) []byte {
		// coalesce takes any arguments, and returns the first.
		switch name := string(call); {
		case name[0] == '"', name[0] == '.', name[0] == '$':
			return call
		case name == "now":
			return fmt.Appendf(nil, `(toDate "2006" "%d")`, 2001+seed)
		case name == "randInt":
			return fmt.Appendf(nil, `coalesce %d`, 1+seed)
		case makesCertificate.Match(call):
			return fmt.Appendf(nil, `coalesce (dict "Cert" "certificate%d" "Key" "key%[1]d")`, seed)
		}
		return fmt.Appendf(nil, `coalesce "%drandom"`, seed)
	}
	copied := *original
	copied.Templates = make([]*common.File, len(original.Templates))
	for i, template := range original.Templates {
		copied.Templates[i] = &common.File{Name: template.Name, Data: templateAction.ReplaceAllFunc(template.Data, func(action []byte) []byte {
			return randomCall.ReplaceAllFunc(action, standIn)
		})}
	}
	// A template that copies its whole context would copy each file, byte by byte.
	if !mayReadFiles(original) {
		copied.Files = nil
	}
	var subcharts []*chart.Chart
	for _, subchart := range original.Dependencies() {
		subcharts = append(subcharts, repeatable(subchart, seed))
	}
	copied.SetDependencies(subcharts...)
	return &copied
}

var filesWord = regexp.MustCompile(`\bFiles\b`)

// mayReadFiles is always true within a family of charts, which share their definitions.
func mayReadFiles(c *chart.Chart) bool {
	return !c.IsRoot() || len(c.Dependencies()) > 0 || filesWord.MatchString(fmt.Sprint(c.Values)) ||
		slices.ContainsFunc(c.Templates, func(template *common.File) bool { return filesWord.Match(template.Data) })
}

// WithVersions returns the chart as if it had these versions in Chart.yaml.
func (c *Chart) WithVersions(version, appVersion string) *Chart {
	copied, metadata := *c.chart, *c.chart.Metadata
	metadata.Version, metadata.AppVersion, copied.Metadata = version, appVersion, &metadata
	return &Chart{chart: &copied}
}
