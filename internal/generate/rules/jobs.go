package rules

import "github.com/chartpack/chartpack/internal/generate/bind"

// What an upgrade does with a Job, whose pod Kubernetes does not let change.
const (
	RerunJob   = "rerun"
	RunJobOnce = "once"
)

func (b *binder) bindJobMode(d *Draft) {
	switch d.JobMode {
	case RerunJob:
		b.finalStep(d, "rerunJob", "true")
	case RunJobOnce:
		b.finalStep(d, "runJobOnce", bind.Or(bind.Not(".Release.IsInstall"), b.helpers.Include("onCluster", bind.Root)))
	}
}
