package rules

import (
	"regexp"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

const defaultDomain = "cluster.local"

// The chart's replaceDomain helper has the same patterns.
var (
	// beforeDomain ends a Service's DNS name, or is a setting from which a program makes such names.
	beforeDomain = regexp.MustCompile(`((^|[^\w-])svc\.|(?i:cluster[-_.]?domain)["']?[=: ]+["']?)$`)
	// longerName continues a name, which is then in some other domain.
	longerName = regexp.MustCompile(`^\.?[\w-]`)
)

// clusterDomain declares the value on first use. It returns "" if that steps aside.
func (b *binder) clusterDomain() bind.Expr {
	key := globalKey.Child("clusterDomain")
	if !b.isFree(key) {
		return ""
	}
	b.once(key, values.Value{
		Description: "Replaces cluster.local in the DNS names of Services.", Default: tree.NewString(""),
		Schema: values.Matching(`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`).OrNull(),
		// An empty default would replace a dependency's own.
		Hidden: true,
	})
	return ("(" + bind.Value(globalKey) + ")").Key(key[1])
}

// domainSpans binds the cluster's domain in the string at path.
func (b *binder) domainSpans(o *object.Object, path tree.Path, text string) []bind.Span {
	// The name of an object or a label only looks like a DNS name.
	if !strings.Contains(text, defaultDomain) || path.KeyAt(1) == "metadata" || path.KeyAt(1) == "selector" || strings.HasSuffix(strings.ToLower(path.KeyAt(1)), "labels") {
		return nil
	}
	var spans []bind.Span
	for end := 0; strings.Contains(text[end:], defaultDomain); {
		start := end + strings.Index(text[end:], defaultDomain)
		end = start + len(defaultDomain)
		before := text[max(0, start-64):start]
		if start == 0 {
			before = image.NameAt(o.Tree, path) + "="
		}
		if beforeDomain.MatchString(before) && !longerName.MatchString(text[end:]) && b.clusterDomain() != "" {
			domain := bind.Part{Expr: bind.Call("default", bind.Quote(defaultDomain), b.clusterDomain()), IsName: true}
			spans = append(spans, bind.Span{Start: start, End: end, Parts: bind.Text{domain}})
		}
	}
	return spans
}
