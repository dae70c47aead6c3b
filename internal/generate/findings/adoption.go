package findings

// The blockers of adopt that a user can accept.
var (
	CRDDropsFields      = definePublish("crd-drops-fields")
	CRDValuesDiffer     = definePublish("crd-values-differ")
	HookMeetsLiveObject = definePublish("hook-meets-live-object")
	JobWouldRun         = definePublish("job-would-run")
	LiveCRDLacksFields  = definePublish("live-crd-lacks-fields")
	OtherController     = definePublish("other-controller")
	OverwritesField     = definePublish("overwrites-field")
	ReleaseBusy         = definePublish("release-busy")
	UncheckedChange     = definePublish("unchecked-change")
)
