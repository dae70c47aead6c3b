package pages

import (
	"bytes"
	"context"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/helm/index"
	"github.com/chartpack/chartpack/internal/publish"
)

const (
	landingName = "index.html"
	// seal ends a landing page with the digest of the rest, which shows that nobody has edited it.
	seal        = "<!-- chartpack keeps this page up to date until you edit it. %s -->\n"
	landingHead = `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Helm charts</title>
<style>
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto; padding: 0 1rem }
pre { background: #8882; padding: 1rem; overflow-x: auto }
</style>
`
	landingTitle = `<h1>Helm charts</h1>
<p>Every version is listed in <a href="index.yaml">index.yaml</a>.</p>
`
)

// mayWriteLandingPage reports whether the folder has no front page, or one of ours that is unedited.
func (s *Site) mayWriteLandingPage(ctx context.Context) (bool, error) {
	if found, ok := s.branch.files[s.path(landingName)]; ok {
		if !found.regular() {
			return false, nil
		}
		page, err := s.branch.read(ctx, s.path(landingName), index.MaxSize)
		body := page[:max(0, len(page)-len(sealOf(nil)))]
		return err == nil && bytes.HasSuffix(page, sealOf(body)), err
	}
	fronts := []string{"index.htm", "index.md", "index.markdown"}
	if !s.branch.has(".nojekyll") {
		fronts = append(fronts, "README.md", "readme.md") // Jekyll makes the front page of these.
	}
	return !slices.ContainsFunc(fronts, func(name string) bool { return s.branch.has(s.path(name)) }), nil
}

// canonical is where a landing page of ours records the repository's address.
const canonical = `<link rel="canonical" href="`

// recordedURL returns the address that an earlier run put on the landing page, or "".
func (s *Site) recordedURL(ctx context.Context) (string, error) {
	ours, err := s.mayWriteLandingPage(ctx)
	if !ours || !s.branch.has(s.path(landingName)) {
		return "", err
	}
	page, err := s.branch.read(ctx, s.path(landingName), index.MaxSize)
	_, rest, _ := bytes.Cut(page, []byte(canonical))
	address, _, _ := bytes.Cut(rest, []byte(`"`))
	return html.UnescapeString(string(address)), err
}

func sealOf(body []byte) []byte { return fmt.Appendf(nil, seal, archive.Digest(body)) }

func landingPage(charts *index.Index, url string) []byte {
	page := bytes.NewBufferString(landingHead)
	if url != "" {
		page.WriteString(canonical + html.EscapeString(url) + "\">\n")
	}
	page.WriteString(landingTitle)
	for _, name := range slices.Sorted(maps.Keys(charts.Entries)) {
		entry, found := charts.Latest(name)
		if !found || entry.Annotation(chartmeta.CRDChartOf) != "" {
			continue
		}
		install := publish.Install{Repository: url, Name: name, Version: entry.Version, Namespace: entry.Annotation(chartmeta.HomeNamespace)}
		install.Setup = chartmeta.ReadSetup(entry.Annotation(chartmeta.InstallSetup))
		install.Release = chartmeta.SuggestedRelease(name, map[string]string{
			chartmeta.NamingAnnotation: entry.Annotation(chartmeta.NamingAnnotation), chartmeta.CRDChart: entry.Annotation(chartmeta.CRDChart),
		})
		commands := install.After(listedCRDCharts(charts, name, entry.Version))
		fmt.Fprintf(page, "<h2>%s <small>%s</small></h2>\n<p>%s</p>\n<pre>%s</pre>\n",
			html.EscapeString(name), html.EscapeString(entry.Version), html.EscapeString(entry.Description), html.EscapeString(commands))
		if notices := entry.Annotation(chartmeta.Notices); notices != "" {
			fmt.Fprintf(page, "<ul>\n<li>%s</li>\n</ul>\n", strings.ReplaceAll(html.EscapeString(notices), "\n", "</li>\n<li>"))
		}
	}
	if url == "" {
		fmt.Fprintf(page, "<p>%s is the address of this page.</p>\n", publish.UnknownRepository)
	}
	return append(page.Bytes(), sealOf(page.Bytes())...)
}

// listedCRDCharts finds the CRD charts of a chart and its subcharts in the index. A subchart itself need not be listed.
func listedCRDCharts(charts *index.Index, name, version string) []archive.CRDChart {
	var found []archive.CRDChart
	seen := map[index.Subchart]bool{}
	var visit func(index.Subchart)
	visit = func(chart index.Subchart) {
		if seen[chart] {
			return
		}
		seen[chart] = true
		entry, _ := charts.Find(chart.Name, chart.Version)
		for _, subchart := range entry.Subcharts() {
			visit(subchart)
		}
		crdChart := chartmeta.CRDChartName(chart.Name)
		if crds, _ := charts.Find(crdChart, chart.Version); crds.Annotation(chartmeta.CRDChartOf) == chart.Name {
			found = append(found, archive.CRDChart{Name: crdChart, Version: crds.Version})
		}
	}
	visit(index.Subchart{Name: name, Version: version})
	return found
}
