package findings

// The codes about how the source and the starter are written.
var (
	NeedsHelm4  = define("needs-helm-4", ForUser, always)
	RepeatedKey = define("repeated-key", Note, never)
)
