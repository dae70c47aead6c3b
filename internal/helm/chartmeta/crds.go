package chartmeta

import "github.com/chartpack/chartpack/internal/base/textfmt"

// ApplyCRDs returns the command that upgrades the CRDs in a crds/ folder. Large ones are too big for a client-side
// apply. Helm 4 applies them on every install, and would conflict with any field manager but its own.
func ApplyCRDs(folder string) string {
	return textfmt.ShellCommand("kubectl", "apply", "--server-side", "--force-conflicts", "--filename", folder, "--field-manager", "helm")
}
