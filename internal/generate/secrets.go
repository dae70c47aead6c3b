package generate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/generate/profile"
	"github.com/chartpack/chartpack/internal/generate/secretcopy"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/credential"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// secretUse is what the modes make of the Secrets' data, and what other credentials the objects have.
type secretUse struct {
	editor *configure.Editor
	// withoutMode has the entries of chartmeta.SecretsWithoutMode.
	withoutMode []string
	found       []findings.Finding
	// finder is nil unless some data must stay out of the chart.
	finder *secretcopy.Finder
	// copied has the data of which the objects have a copy.
	copied []secretcopy.Data
	// kept is the data that ships by the maintainer's choice, and reported the text that a finding stands for already.
	kept, reported []string
	// known has the credentials that the chart may contain, and that its comments and README must not repeat.
	known *credential.Known
}

func (o Options) checkProfileSecrets() error {
	var names []string
	for _, p := range o.Profiles {
		names = append(names, p.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(o.ProfileSecrets)) {
		switch {
		case len(names) == 0:
			return fmt.Errorf("profileSecrets names the profile %s, but the chart has no profiles; "+
				"add it under profiles, or use secrets", name)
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

// dropHashes takes the hashes of withheld data out of every build.
func (e *explored) dropHashes(editor *configure.Editor) error {
	withheld := editor.Withheld()
	if len(withheld) == 0 {
		return nil
	}
	for _, w := range withheld {
		plain := w.Secret.ID
		plain.Name = w.Secret.BaseName
		if plain != w.Secret.ID && slices.ContainsFunc(e.sampled, func(b combination.Build) bool {
			return slices.ContainsFunc(b.Objects, func(o *object.Object) bool { return o.ID == plain }) &&
				slices.ContainsFunc(b.Objects, func(o *object.Object) bool { return o.ID == w.Secret.ID })
		}) {
			return fmt.Errorf("a generated Secret whose data is withheld loses the hash in its name, "+
				"but %s exists already; rename one", plain)
		}
	}
	*e = e.withoutHashes(withheld)
	return nil
}

// accountForSecrets records what the editor has made of the Secrets' data, and searches the objects for credentials.
func (e *explored) accountForSecrets(editor *configure.Editor) error {
	accepted, err := findings.NewAccepted(e.scope, e.opts.Accept)
	if err != nil {
		return fmt.Errorf("accept: %w", err)
	}
	use := &e.secrets
	use.editor, use.known = editor, &credential.Known{}
	var withheld []secretcopy.Data
	all := editor.SecretData()
	for _, data := range all {
		isKept := data.Mode == configure.Keep
		if data.Mode == "" {
			f := e.withoutMode(data, all)
			use.withoutMode, isKept = append(use.withoutMode, secretName(data)), accepted.Silences(f)
			use.add(f)
		}
		// Data with no mode counts as withheld, so that the lines which give it one bring no new errors.
		if isKept {
			use.kept = append(use.kept, data.Text)
		} else {
			withheld = append(withheld, searchedData(data))
		}
	}
	use.finder = e.finderOf(withheld)
	for _, w := range editor.Withheld() {
		if name := "Secret/" + w.Secret.BaseName; configure.NameHash(w.Secret) != "" {
			renamed := object.New(w.Secret.Tree.With(tree.NewString(w.Secret.BaseName), "metadata", "name"))
			use.add(findings.SecretHashDropped.About(renamed, name,
				"the name of %s has no generator's hash in the chart, as a guess at the data could be tested against it"))
		}
	}
	e.noteKeptOfFeatures()
	e.searchObjects()
	e.searchAliases()
	for _, found := range credential.In(e.starter.Values()) {
		use.known.Add(found.Text)
	}
	// The Secrets of the starter and the subcharts are known only once the chart has been rendered.
	if e.starter.HasOwnLogic() || len(e.subcharts) > 0 {
		return nil
	}
	return editor.CheckSecretTargets(nil)
}

// add leaves out a finding that only repeats another.
func (u *secretUse) add(f findings.Finding) {
	if !slices.ContainsFunc(u.found, func(other findings.Finding) bool {
		return other.Subject == f.Subject && other.Wording == f.Wording && other.Setting == f.Setting &&
			(f.Object == nil || other.Object != nil && other.Object.Namespace == f.Object.Namespace)
	}) {
		u.found = append(u.found, f)
	}
}

// searchedData is a Secret's data as the search for copies takes it.
func searchedData(data configure.SecretData) secretcopy.Data {
	return secretcopy.Data{Secret: data.Secret, Owner: secretName(data), Key: data.Key, Text: data.Text, NameHash: data.NameHash}
}

// secretName is how messages name the Secret of some data.
func secretName(data configure.SecretData) string {
	if data.Profile != "" {
		return chartmeta.ProfileSecret("Secret/"+data.Secret.BaseName, data.Profile)
	}
	return "Secret/" + data.Secret.BaseName
}

func (e *explored) withoutMode(data configure.SecretData, all []configure.SecretData) findings.Finding {
	const modes = "value (asked for at install), keep (shipped) or omit (left out)"
	target := "Secret/" + data.Secret.BaseName
	// The line must not overrule the mode of a namesake.
	if namespace := e.scope.NamespaceOf(data.Secret.ID); slices.ContainsFunc(all, func(other configure.SecretData) bool {
		return other.Mode != "" && other.Secret.BaseName == data.Secret.BaseName && e.scope.NamespaceOf(other.Secret.ID) != namespace
	}) {
		target = namespace + "/" + target
	}
	f := findings.SecretWithoutMode.About(data.Secret, secretName(data), "anyone who can download the chart could read the data of %s")
	if data.Profile != "" {
		return f.Fix("what an overlay adds or changes needs a mode of its own: "+modes).
			Settle("profileSecrets", data.Profile, target, configure.Value)
	}
	return f.Fix("give it the mode "+modes+", as in --secret Secret/NAME=value").
		Settle("secrets", target, configure.Value)
}

// noteKeptOfFeatures finds the kept data that is there only with a feature on. Whoever wrote the mode may not have thought of it.
func (e *explored) noteKeptOfFeatures() {
	for _, build := range e.sampled {
		for _, o := range build.Objects {
			if build.On.Len() == 1 && configure.HasData(o) && e.secrets.editor.SecretMode(o) == configure.Keep &&
				!hasSameData(e.sampled[0], o) {
				e.secrets.add(findings.FeatureSecretKept.About(o,
					fmt.Sprintf("Secret/%s (%s)", o.BaseName, e.opts.Features.Describe(build.On)),
					"the mode keep also ships the data that these features bring: %s").Fix("if that is real, use the mode value"))
			}
		}
	}
}

func hasSameData(build combination.Build, secret *object.Object) bool {
	return slices.ContainsFunc(build.Objects, func(o *object.Object) bool {
		return configure.HasData(o) && tree.Equal(o.Tree.Get("data"), secret.Tree.Get("data")) &&
			tree.Equal(o.Tree.Get("stringData"), secret.Tree.Get("stringData"))
	})
}

// reportSecrets adds what would put a credential in a package, from the objects and from the other files.
func (r reporter) reportSecrets(charts []*proven) error {
	use := &r.secrets
	for _, chart := range charts {
		use.searchFiles(chart)
	}
	err := use.searchStarter(charts[len(charts)-1])
	r.add(use.found...)
	// What is in this package all the same has its finding here, and needs none in a chart that embeds it.
	r.result.Withheld = use.finder.Without(func(d secretcopy.Data) bool {
		return slices.Contains(use.copied, d) || slices.Contains(use.withoutMode, d.Owner)
	})
	return err
}

// withoutCredentials hides them in a finding that quotes the source. Those about credentials show none.
func (u *secretUse) withoutCredentials(f findings.Finding) findings.Finding {
	if !slices.Contains(u.found, f) {
		for _, text := range []*string{&f.Subject, &f.Before, &f.After, &f.Remedy} {
			*text = u.known.Text(*text)
		}
	}
	return f
}

// finderOf searches for the chart's own withheld data, and for its subcharts'. It is nil if there is none.
func (e *explored) finderOf(own []secretcopy.Data) (finder *secretcopy.Finder) {
	if len(own) > 0 {
		finder = secretcopy.New(own, e.allObjects())
	}
	for _, s := range e.subcharts {
		finder = finder.With(s.Withheld)
	}
	return finder
}
