package generate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/profile"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// secretUse is what the modes make of the Secrets' data.
type secretUse struct {
	// ofProfilesWithoutMode has the entries of chartmeta.SecretsWithoutMode for data that overlays bring.
	ofProfilesWithoutMode []string
	// keptOfFeatures names the kept Secrets whose data a feature changes, each with that feature.
	keptOfFeatures []string
	// withheld is nil unless some data has the mode value or omit.
	withheld *withheld
}

func (o Options) checkProfileSecrets() error {
	var names []string
	for _, p := range o.Profiles {
		names = append(names, p.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(o.ProfileSecrets)) {
		switch {
		case len(names) == 0:
			return fmt.Errorf("profileSecrets names the profile %s, but the chart has no profiles; add it under profiles, or use secrets", name)
		case !slices.Contains(names, name):
			return fmt.Errorf("profileSecrets names %s, which is not a profile of the chart; use %s", name, textfmt.List(names, "or"))
		}
	}
	return nil
}

// configureProfile returns p with the maintainer's changes. Source is what the source builds, with any features.
func (e *explored) configureProfile(p *profile.Profile, editor *configure.Editor, source []*object.Object) (*profile.Profile, error) {
	editor = editor.ForProfile(p.Name, source)
	for _, rule := range e.opts.ProfileSecrets[p.Name] {
		if err := editor.SetProfileSecretMode(rule.Target, rule.Mode); err != nil {
			return nil, err
		}
	}
	configured := p.Configured(editor, e.sampled[0].Objects)
	return configured, editor.CheckProfileSecrets()
}

// accountForSecrets checks, and records, what the editor has made of the Secrets' data.
func (e *explored) accountForSecrets(editor *configure.Editor) (err error) {
	data := editor.SecretData()
	e.secretsWithoutMode, e.secrets.ofProfilesWithoutMode = secretsWithoutMode(data)
	e.secrets.keptOfFeatures = e.keptOfFeatures(editor)
	e.secrets.withheld, err = e.withhold(data)
	return err
}

// secretName is how messages, and the config that they propose, name the Secret of some data.
func secretName(data configure.SecretData) string {
	if data.Profile != "" {
		return chartmeta.ProfileSecret("Secret/"+data.Secret.BaseName, data.Profile)
	}
	return "Secret/" + data.Secret.BaseName
}

// secretsWithoutMode names the Secrets of the source, and those of profiles, whose data has no mode.
func secretsWithoutMode(all []configure.SecretData) (ofSource, ofProfiles []string) {
	for _, data := range all {
		if data.Mode == "" && data.Profile == "" {
			ofSource = append(ofSource, secretName(data))
		} else if data.Mode == "" {
			ofProfiles = append(ofProfiles, secretName(data))
		}
	}
	slices.Sort(ofSource)
	slices.Sort(ofProfiles)
	return slices.Compact(ofSource), slices.Compact(ofProfiles)
}

// keptOfFeatures finds the kept data that is there only with a feature on. Whoever wrote the mode may not have thought of it.
func (e *explored) keptOfFeatures(editor *configure.Editor) []string {
	var found []string
	for _, build := range e.sampled {
		for _, o := range build.Objects {
			if build.On.Len() == 1 && configure.HasData(o) && editor.SecretMode(o) == configure.Keep && !hasSameData(e.sampled[0], o) {
				found = append(found, fmt.Sprintf("Secret/%s (%s)", o.BaseName, e.opts.Features.Describe(build.On)))
			}
		}
	}
	return found
}

func hasSameData(build combination.Build, secret *object.Object) bool {
	return slices.ContainsFunc(build.Objects, func(o *object.Object) bool {
		return configure.HasData(o) && tree.Equal(o.Tree.Get("data"), secret.Tree.Get("data")) &&
			tree.Equal(o.Tree.Get("stringData"), secret.Tree.Get("stringData"))
	})
}

// reportSecrets points out the data that is in the chart though the maintainer may not mean it to be.
func (r reporter) reportSecrets(charts []*proven) {
	if entries := r.secrets.ofProfilesWithoutMode; len(entries) > 0 {
		r.warnf("the chart contains the data of %s, for anyone who can download it, and publish will refuse it. "+
			"What an overlay adds or changes needs a mode of its own: set %q on this chart in chartpack.yaml, "+
			"with value (asked for at install), keep or omit", textfmt.Brief(entries, listed), chartmeta.ProfileSecretsSetting(entries, configure.Value))
	}
	if kept := r.secrets.keptOfFeatures; len(kept) > 0 {
		r.notef("the mode keep also ships the data that these features bring: %s", strings.Join(kept, ", "))
	}
	r.reportPossibleCopies(charts)
}
