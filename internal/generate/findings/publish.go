package findings

// The codes of publish's own checks.
var (
	BreakingChange = definePublish("breaking-change")
	DataLoss       = definePublish("data-loss")
	NotCompared    = definePublish("not-compared")
	UntrackedFile  = definePublish("untracked-file")
	// MayBreak and StaleCRDs are only notes.
	MayBreak  = definePublish("may-break")
	StaleCRDs = definePublish("stale-crds")
)
