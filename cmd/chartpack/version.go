package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set for releases, with -ldflags "-X main.version=v1.2.3".
var version string

type versionReport struct {
	Version   string `json:"version"`
	Kustomize string `json:"kustomize"`
	Helm      string `json:"helm"`
	Go        string `json:"go"`
	Platform  string `json:"platform"`
}

func currentVersion() versionReport {
	report := versionReport{Version: version, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok {
		report.Version = cmp.Or(version, info.Main.Version)
		for _, module := range info.Deps {
			switch module.Path {
			case "sigs.k8s.io/kustomize/api":
				report.Kustomize = module.Version
			case "helm.sh/helm/v4":
				report.Helm = module.Version
			}
		}
	}
	report.Version = cmp.Or(report.Version, "(devel)")
	return report
}

func newVersionCommand(ui *console) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version of chartpack and of its kustomize and Helm libraries",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			v := currentVersion()
			if ui.json {
				return ui.printJSON(v)
			}
			ui.print(fmt.Sprintf("chartpack %s (kustomize api %s, helm %s, %s, %s)\n", v.Version, v.Kustomize, v.Helm, v.Go, v.Platform))
			return nil
		},
	}
}
