package gitops

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

const (
	syncOptionsKey = "argocd.argoproj.io/sync-options"
	syncWaveKey    = "argocd.argoproj.io/sync-wave"
	// syncRetries lets an application wait out a CRD chart that is still syncing.
	syncRetries = 10
)

// ArgoOptions shapes the Applications.
type ArgoOptions struct {
	// Namespace is Argo CD's own, and Server the cluster to install into.
	Namespace, Project, Server string
	// Prune and SelfHeal imply AutoSync.
	AutoSync, Prune, SelfHeal bool
	// Parent, if set, adds an app of apps.
	Parent *Parent
}

// Parent is an app of apps: it applies the Applications that it finds in a folder of a git repository.
type Parent struct {
	Name, RepoURL, Path, Revision string
}

// ArgoCD returns an Application for each release. None has a finalizer, so to remove one deletes nothing.
func ArgoCD(releases []*Release, repo Repository, opts ArgoOptions) (*Output, error) {
	out := &Output{}
	out.needs("Argo CD 2.8", "valuesObject")
	if opts.Parent != nil {
		if slices.ContainsFunc(releases, func(r *Release) bool { return r.Name == opts.Parent.Name }) {
			return nil, fmt.Errorf("the app of apps and one of its Applications are both called %s; choose another --apps-name", opts.Parent.Name)
		}
		out.Objects = append(out.Objects, opts.parent())
	}
	for _, r := range releases {
		out.Objects = append(out.Objects, opts.application(r, repo, namespaceMetadata(releases, r.Namespace)))
		if len(r.After) > 0 {
			out.needs("Argo CD 3.1", "SkipDryRunOnMissingResource on an Application")
		}
		out.Warnings = append(out.Warnings, r.warnings()...)
		if modes := generatedCertificates(r.Values, nil); len(modes) > 0 {
			out.Warnings = append(out.Warnings, fmt.Sprintf("the values of %s set %s to generate, but Argo CD cannot look a generated CA up, "+
				"so each sync would replace it; use certManager, or existing with caBundle", r.Name, textfmt.List(modes, "and")))
		}
		if items := r.repeatedItems(); items != "" && r.hasLargeObject() {
			out.Warnings = append(out.Warnings, r.Name+" needs server-side apply for a large object, and that refuses repeated items: "+items+
				"; remove them from the source, or build with --crds chart")
		}
		// Without automatic pruning, it takes a person's sync to lose an object.
		if opts.Prune && !r.OnlyCRDs {
			out.Warnings = append(out.Warnings, r.pruneRisks()...)
		} else {
			out.Notes = append(out.Notes, r.pruneRisks()...)
		}
	}
	opts.addRegistry(out, repo, releases[len(releases)-1])
	return out, nil
}

// generatedCertificates names the modes that are generate among values, which are at path, and among those of subcharts.
func generatedCertificates(values *tree.Node, path []string) []string {
	var modes []string
	for _, certificate := range values.Entries("certificates") {
		if certificate.Value.Str("mode") == "generate" {
			modes = append(modes, tree.Keys(slices.Concat(path, []string{"certificates", certificate.Key, "mode"})...).String())
		}
	}
	for _, field := range values.Entries() {
		modes = append(modes, generatedCertificates(field.Value, append(slices.Clip(path), field.Key))...)
	}
	return modes
}

func (o ArgoOptions) application(r *Release, repo Repository, namespace chartmeta.NamespaceMetadata) *tree.Node {
	source := fields{
		"repoURL": text(repo.argoAddress()), "chart": text(r.Chart), "targetRevision": text(r.Version),
		"helm": fields{"releaseName": text(r.Name), "valuesObject": when(len(r.Values.Fields) > 0, r.Values)}.node(),
	}
	options := []*tree.Node{text("CreateNamespace=true")}
	if r.hasLargeObject() {
		options = append(options, text("ServerSideApply=true"))
	}
	policy, annotations := fields{"automated": o.automated(o.Prune && !r.OnlyCRDs)}, fields{}
	if len(r.After) > 0 {
		options = append(options, text("SkipDryRunOnMissingResource=true"))
		policy["retry"] = fields{"limit": tree.NewInt(syncRetries)}.node()
	}
	if r.OnlyCRDs {
		annotations = fields{syncWaveKey: text("-1"), syncOptionsKey: text("Prune=false,Delete=false")}
	}
	policy["managedNamespaceMetadata"] = when(!r.OnlyCRDs && !namespace.IsZero(), metadataFields(namespace).node())
	filled := r.filledKeys()
	if len(filled) > 0 {
		options = append(options, text("RespectIgnoreDifferences=true"))
	}
	policy["syncOptions"] = tree.NewList(options...)
	application := o.manifest(r.Name, annotations, source, o.Server, r.Namespace, policy.node())
	return application.With(when(len(filled) > 0, tree.NewList(filled...)), "spec", "ignoreDifferences")
}

func (o ArgoOptions) parent() *tree.Node {
	source := fields{"repoURL": text(o.Parent.RepoURL), "path": text(o.Parent.Path), "targetRevision": text(o.Parent.Revision)}
	automated := o.automated(o.Prune)
	// The parent finds itself in that folder too. Were it its own child, it would wait on its own health.
	skipped := fields{"argocd.argoproj.io/hook": text("Skip")}
	return o.manifest(o.Parent.Name, skipped, source, "", o.Namespace, when(automated != nil, fields{"automated": automated}.node()))
}

func (o ArgoOptions) manifest(name string, annotations, source fields, server, namespace string, policy *tree.Node) *tree.Node {
	const ownCluster = "https://kubernetes.default.svc"
	destination := fields{"server": text(cmp.Or(server, ownCluster)), "namespace": text(namespace)}
	return manifest("argoproj.io/v1alpha1", "Application", o.Namespace, name, annotations, fields{
		"project": text(o.Project), "source": source.node(), "destination": destination.node(), "syncPolicy": policy,
	})
}

func (o ArgoOptions) automated(prune bool) *tree.Node {
	return when(o.AutoSync || o.Prune || o.SelfHeal, fields{"prune": flag(prune), "selfHeal": flag(o.SelfHeal)}.node())
}
