package diff

import "github.com/chartpack/chartpack/internal/manifest/tree"

// NewGrants lists what a role's current rules allow and its old ones did not, one line for each resource or URL.
func NewGrants(old, current []*tree.Node) []string { return newGrants(old, current) }
