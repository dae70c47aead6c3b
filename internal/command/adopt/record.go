package adopt

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/helm"
)

// adoptedDescription shows in `helm history`, and lets a rerun know its own work.
const adoptedDescription = "Adopted by chartpack"

// planRecord prepares the release's record, and reports whether the name is free for it.
func (p *Plan) planRecord(ctx context.Context, r *Release, rendered *helm.Rendered, values map[string]any, crdChart bool) (bool, error) {
	latest, deployed, err := p.history(ctx, r.Name)
	if err != nil {
		return false, fmt.Errorf("reading the release %s: %w", r.Name, err)
	}
	r.record, err = rendered.Record(helm.RecordOptions{
		Release: r.Name, Namespace: p.Namespace, Revision: latest.number + 1,
		Values: values, Description: adoptedDescription, Time: time.Now(),
	})
	if err != nil {
		return false, fmt.Errorf("rendering %s: %w", r.Chart, err)
	}
	subject := "release " + r.Name
	if deployed != nil {
		p.judgeDeployed(r, deployed, crdChart)
		return false, nil
	}
	if strings.HasPrefix(latest.status, "pending") || latest.status == "uninstalling" {
		p.blockRelease(findings.ReleaseBusy, r.Name, "is "+latest.status+", so a Helm command may be at work on it, and may delete its objects",
			"Wait until that command has ended.")
	}
	if err := p.writeRecord(ctx, r.record, []string{metav1.DryRunAll}); apierrors.IsInvalid(err) || apierrors.IsRequestEntityTooLargeError(err) {
		p.block(subject, "its record cannot be stored: "+explain(err), "A release must fit in 1 MiB; build the chart with --crds dir.")
	} else if err != nil {
		p.block(subject, "its record cannot be stored: "+explain(err), "")
	}
	return true, nil
}

func (p *Plan) judgeDeployed(r *Release, deployed *helm.Record, crdChart bool) {
	var chart, version string
	if deployed.Chart != nil && deployed.Chart.Metadata != nil {
		chart, version = deployed.Chart.Metadata.Name, deployed.Chart.Metadata.Version
	}
	sameChart := chart == r.Chart && version == r.Version
	same := sameValues(deployed.Config, r.record.Config)
	if r.Exists = sameChart && (crdChart || same); r.Exists {
		// A CRD chart may have been installed by hand, or for another chart, so its own values stand.
		hasGiven := sameValues(helm.MergeValues(deployed.Config, r.record.Config), deployed.Config)
		if !hasGiven && !slices.Equal(strings.Fields(deployed.Manifest), strings.Fields(r.record.Manifest)) {
			p.blockRelease(findings.CRDValuesDiffer, r.Name, "is in place with other values, so the given ones do not reach its CRDs",
				"First give them to it with `helm upgrade`.")
		}
		return
	}
	message := fmt.Sprintf("already exists, with the chart %s %s", chart, version)
	if sameChart {
		message += " and other values"
	}
	p.block("release "+r.Name, message, "Change it with `helm upgrade`, or choose another name.")
}

func sameValues(a, b map[string]any) bool {
	// A stored record has been through JSON, which rounds large numbers.
	canonical := func(values map[string]any) string {
		var decoded any
		text, _ := json.Marshal(values)
		_ = json.Unmarshal(text, &decoded)
		text, _ = json.Marshal(decoded)
		return string(text)
	}
	return len(a)+len(b) == 0 || canonical(a) == canonical(b)
}

type revision struct {
	number int
	status string
}

// history returns a release's last revision, and the deployed revision if there is one.
func (p *Plan) history(ctx context.Context, release string) (latest revision, deployed *helm.Record, err error) {
	list, err := p.cluster.secrets(p.Namespace).List(ctx, metav1.ListOptions{LabelSelector: labels.Set{"owner": "helm", "name": release}.String()})
	if err != nil {
		return latest, nil, err
	}
	for _, secret := range list.Items {
		number, _ := strconv.Atoi(secret.GetLabels()["version"]) // Helm writes a number.
		status := secret.GetLabels()["status"]
		if number > latest.number {
			latest = revision{number, status}
		}
		if status != "deployed" || (deployed != nil && deployed.Version > number) {
			continue
		}
		stored, _, _ := unstructured.NestedString(secret.Object, "data", "release")
		encoded, err := base64.StdEncoding.DecodeString(stored)
		if err != nil {
			return latest, nil, err
		}
		if deployed, err = helm.DecodeRecord(encoded); err != nil {
			return latest, nil, err
		}
	}
	return latest, deployed, nil
}

// writeRecord creates the Secret that makes the objects a release. It leaves the way of applying
// unstated, as Helm 3 does: Helm 4 then upgrades client-side until it is told otherwise.
func (p *Plan) writeRecord(ctx context.Context, record *helm.Record, dryRun []string) error {
	encoded, err := helm.EncodeRecord(record)
	if err != nil {
		return err
	}
	secret := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "Secret", "type": "helm.sh/release.v1",
		"data": map[string]any{"release": base64.StdEncoding.EncodeToString(encoded)},
	}}
	secret.SetName(fmt.Sprintf("sh.helm.release.v1.%s.v%d", record.Name, record.Version))
	secret.SetLabels(map[string]string{
		"owner": "helm", "name": record.Name, "status": record.Info.Status.String(),
		"version": strconv.Itoa(record.Version), "createdAt": strconv.FormatInt(record.Info.LastDeployed.Unix(), 10),
	})
	_, err = p.cluster.secrets(p.Namespace).Create(ctx, secret, metav1.CreateOptions{FieldManager: helmManager, DryRun: dryRun})
	return err
}
