package chartmeta

// The metadata that a chart adds to the source's objects.
const (
	// ChartLabel is both a label and an annotation.
	ChartLabel     = "helm.sh/chart"
	ManagedByLabel = "app.kubernetes.io/managed-by"
	// ResourcePolicy is Keep on what an uninstall must leave.
	ResourcePolicy = "helm.sh/resource-policy"
	Keep           = "keep"
)

// Annotations that others put on objects.
const (
	// Hook lists the events at which Helm creates the object.
	Hook = "helm.sh/hook"
	// LastApplied is where client-side apply keeps a copy of the whole object.
	LastApplied = "kubectl.kubernetes.io/last-applied-configuration"
)
