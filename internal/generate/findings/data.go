package findings

import "github.com/chartpack/chartpack/internal/manifest/kinds"

// The codes of what an uninstall does to data.
var (
	UninstallDeletesData = define("uninstall-deletes-data", Error, never)
	ClaimsDeleted        = define("claims-deleted", ForUser, always)
)

func checkClaimRetention(r *release) (found []Finding) {
	for _, o := range r.Objects {
		if kinds.DeletesClaims(o) {
			found = append(found, ClaimsDeleted.About(o, o.String(), "an uninstall deletes the claims of %s and their data, as its retention policy says").
				Advise("to keep them, set the workload's persistentVolumeClaimRetentionPolicy.whenDeleted to Retain"))
		}
	}
	return found
}
