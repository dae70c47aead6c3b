package findings

// The codes of publish's own checks.
var (
	BreakingChange = definePublish("breaking-change")
	DataLoss       = definePublish("data-loss")
	NotCompared    = definePublish("not-compared")
	UntrackedFile  = definePublish("untracked-file")
	// MayBreak is only a note.
	MayBreak = definePublish("may-break")
)
