package generate

import (
	"fmt"
	"path/filepath"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/source"
)

// reportRepeatedKeys notes where kustomize has dropped one of two values. The chart has what it prints, which may be the wrong one.
func (r reporter) reportRepeatedKeys() {
	if r.source == nil {
		return
	}
	repeated := r.source.RepeatedKeys()
	for _, profile := range r.opts.Profiles {
		repeated = append(repeated, profile.Overlay.RepeatedKeys()...)
	}
	seen := map[source.RepeatedKey]bool{}
	for _, key := range repeated {
		if file := filepath.ToSlash(key.File); !seen[key] {
			seen[key] = true
			r.add(findings.RepeatedKey.About(nil, textfmt.Redact(fmt.Sprintf("%q at %s:%d", key.Key, file, key.Line)),
				"a key appears twice in one map, and kustomize drops one of its values: %s").InFile(file).Fix("remove one"))
		}
	}
}
