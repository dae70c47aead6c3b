package project

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/pkg/chart"
)

// Shipped lists, by their real paths, the files outside the starter whose content goes into a chart.
func (p *Project) Shipped(b *Built) []string {
	files := slices.Concat(b.inputs, p.licenseFiles(b))
	if b.Source != nil {
		files = append(files, b.Source.Touched()...)
	}
	if !b.shipsSecretData() {
		withheld := secretInputs(files)
		files = slices.DeleteFunc(files, func(file string) bool { return withheld[file] })
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (p *Project) licenseFiles(b *Built) []string {
	at := slices.IndexFunc(b.Chart.Files, func(f chart.File) bool { return f.Path == chartmeta.LicenseFile })
	if at < 0 {
		return nil
	}
	var files []string
	for _, dir := range p.foldersAbove(b.Planned.home) {
		entries, _ := os.ReadDir(dir) // A folder that cannot be listed gave no licence.
		for _, entry := range entries {
			file := localfs.RealPath(filepath.Join(dir, entry.Name()))
			if info, err := os.Stat(file); !chartmeta.IsLicenseFile(entry.Name()) || err != nil ||
				!info.Mode().IsRegular() || info.Size() > largestLicense {
				continue
			}
			data, _ := os.ReadFile(file)
			if text := bytes.TrimSpace(textfile.Decode(data)); len(text) > 0 && bytes.Contains(b.Chart.Files[at].Data, text) {
				files = append(files, file)
			}
		}
		if len(files) > 0 {
			break
		}
	}
	return files
}

func (b *Built) shipsSecretData() bool {
	modes := slices.Clone(b.Planned.Settings.Secrets)
	for _, profile := range b.Planned.Settings.ProfileSecrets {
		modes = append(modes, profile.Value...)
	}
	keeps := func(mode config.Entry[string]) bool { return mode.Value == string(chart.SecretKeep) }
	return len(b.UnruledSecrets) > 0 || slices.ContainsFunc(modes, keeps)
}

// secretInputs finds the files that the kustomizations among files give to a secretGenerator, and to no configMapGenerator.
func secretInputs(files []string) map[string]bool {
	onlySecret := map[string]bool{}
	for _, file := range files {
		if !strings.HasPrefix(strings.ToLower(filepath.Base(file)), "kustomization") {
			continue
		}
		text, _ := os.ReadFile(file) // What cannot be read again exempts nothing.
		kustomization, _ := helm.ParseYAML(textfile.Decode(text))
		for _, field := range []string{"secretGenerator", "configMapGenerator"} {
			for _, generator := range kustomization.List(field) {
				names := []string{generator.Str("env")}
				for _, env := range generator.List("envs") {
					names = append(names, env.Text)
				}
				for _, source := range generator.List("files") {
					names = append(names, source.Text[strings.IndexByte(source.Text, '=')+1:]) // It is [KEY=]PATH.
				}
				for _, name := range names {
					path := localfs.RealPath(filepath.Join(filepath.Dir(file), name))
					only, seen := onlySecret[path]
					onlySecret[path] = field == "secretGenerator" && (only || !seen)
				}
			}
		}
	}
	return onlySecret
}
