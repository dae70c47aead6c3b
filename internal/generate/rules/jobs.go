package rules

// What an upgrade does with a Job, whose pod Kubernetes does not let change.
const (
	RerunJob   = "rerun"
	RunJobOnce = "once"
)
