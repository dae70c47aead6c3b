package takeover

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/command/project"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/remote/git"
)

// appVersionSetting returns metadata.appVersion. It follows the releases, with the old chart's v or without, if the
// chart's version is the application's or a tag shows that it can be. Any other stays, as no image may have the chart's.
func appVersionSetting(ctx context.Context, old *helm.Metadata, tagPrefix string) string {
	bare, hasV := strings.CutPrefix(old.AppVersion, "v")
	app, appErr := semver.StrictNewVersion(bare)
	own, err := semver.NewVersion(old.Version)
	if appErr != nil || err != nil || app.LessThan(own) {
		return old.AppVersion
	}
	if !app.Equal(own) {
		// Outside a repository there are none.
		if tags, _ := (git.Repo{}).Run(ctx, "tag", "--list", "--", tagPrefix+bare, tagPrefix+"v"+bare); tags == "" {
			return old.AppVersion
		}
	}
	if hasV {
		return "v" + project.VersionPlaceholder
	}
	return project.VersionPlaceholder
}

func (t *takeover) appVersionFollows() bool {
	return strings.Contains(t.appVersion, project.VersionPlaceholder)
}

// laterVersion stands out from any other text, and is one that a template can compare with others.
const laterVersion = "97.98.99"

func (t *takeover) laterAppVersion() string {
	return strings.ReplaceAll(t.appVersion, project.VersionPlaceholder, laterVersion)
}

func (t *takeover) inLaterRelease() map[*oldObject]*object.Object {
	return t.again(t.repeatable.WithVersions("87.88.89", t.laterAppVersion()), func(v *view) helm.RenderOptions {
		return t.optionsOf(v, t.release, nil)
	})
}

// dropVersionedNames undoes the pairs that the next release would break.
func (t *takeover) dropVersionedNames(later map[*oldObject]*object.Object) {
	t.pairs = slices.DeleteFunc(t.pairs, func(p *pair) bool {
		isRenamed := later[p.old] != nil && later[p.old].BaseName != p.old.BaseName
		if isRenamed {
			t.checkf("%s is like the old chart's %s, whose name changes with the version, so nothing holds the two together",
				p.target, p.old.label())
		}
		return isRenamed
	})
}

// followingImages gives the source's images the old chart's, where those follow appVersion. So the two agree in each
// release, and a new workload gets the same image.
func (t *takeover) followingImages(later map[*oldObject]*object.Object) (entries config.Ordered[string]) {
	if !t.appVersionFollows() {
		return nil
	}
	mark := t.laterAppVersion()
	for _, p := range t.pairs {
		if later[p.old] == nil {
			continue
		}
		own, old := image.Find(p.source), image.Find(later[p.old])
		for _, use := range own {
			name := image.Parse(use.Text).Name()
			i := slices.IndexFunc(old, func(other image.Use) bool { return path.Base(image.Parse(other.Text).Name()) == path.Base(name) })
			if i < 0 {
				i = slices.IndexFunc(old, func(other image.Use) bool { return other.Owner == use.Owner || len(own)+len(old) == 2 })
			}
			isKnown := slices.ContainsFunc(entries, func(e config.Entry[string]) bool { return e.Key == name })
			if i >= 0 && !isKnown && strings.Contains(image.Parse(old[i].Text).Tag, mark) && image.IsWellFormed(old[i].Text) {
				entries = append(entries, config.Entry[string]{Key: name, Value: strings.ReplaceAll(old[i].Text, mark, "{appVersion}")})
			}
		}
	}
	return entries
}

// isOfAPair reports whether an image of that name is in what the chart takes of the source.
func (t *takeover) isOfAPair(name string) bool {
	names := []string{name}
	for _, edit := range t.Built.Source.Kustomization().Images {
		if edit.Name == name && edit.NewName != "" {
			names = append(names, edit.NewName)
		}
	}
	return slices.ContainsFunc(t.pairs, func(p *pair) bool {
		return !p.source.IsCRD() && slices.ContainsFunc(names, func(name string) bool { return strings.Contains(p.source.Tree.JSON(), name) })
	})
}
