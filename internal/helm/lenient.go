package helm

import "github.com/chartpack/chartpack/internal/manifest/tree"

// ParseLeniently reads one document as an install does: of two equal keys, the later wins.
func ParseLeniently(text []byte) (*tree.Node, error) { return parseLeniently(text) }
