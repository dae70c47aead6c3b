package release

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/chartpack/chartpack/internal/remote/git"
)

type versionTag struct {
	name    string
	version *semver.Version
}

// nearestTag returns the version tag closest behind commit and the commits since.
// With no such tag it returns nil and counts all commits.
func nearestTag(ctx context.Context, repo git.Repo, commit, prefix string, tags []git.Tag) (*versionTag, int, error) {
	highest, others := highestByCommit(tags, prefix)
	if tag := highest[commit]; tag != nil {
		return tag, 0, nil
	}
	if len(highest) > 0 {
		label, distance, err := describeCommit(ctx, repo, commit, prefix, others)
		if err != nil {
			return nil, 0, err
		}
		// Of several tags on a commit git prefers the newest, so its answer only locates the commit.
		at := slices.IndexFunc(tags, func(tag git.Tag) bool {
			return (tag.Name == label || tag.Label == label) && highest[tag.Commit] != nil
		})
		if label != "" && at >= 0 {
			return highest[tags[at].Commit], distance, nil
		}
	}
	out, err := repo.Run(ctx, "rev-list", "--count", commit, "--")
	if err != nil {
		return nil, 0, err
	}
	count, err := strconv.Atoi(out)
	return nil, count, err
}

// highestByCommit also returns the names that look like versions to a glob, but are not SemVer.
func highestByCommit(tags []git.Tag, prefix string) (highest map[string]*versionTag, others []string) {
	highest = map[string]*versionTag{}
	for _, tag := range tags {
		text := strings.TrimPrefix(tag.Name[len(prefix):], "v")
		version, err := semver.StrictNewVersion(text)
		if err != nil {
			if strings.Count(text, ".") >= 2 && text[0] >= '0' && text[0] <= '9' {
				others = append(others, tag.Name)
			}
			continue
		}
		// On a tie the later name wins, which is the one with the "v".
		if best := highest[tag.Commit]; best == nil || !version.LessThan(best.version) {
			highest[tag.Commit] = &versionTag{name: tag.Name, version: version}
		}
	}
	return highest, others
}

// describeCommit returns an empty label if no tag is behind the commit.
func describeCommit(ctx context.Context, repo git.Repo, commit, prefix string, excluded []string) (label string, distance int, err error) {
	const versionGlob = "[0-9]*.[0-9]*.[0-9]*"
	args := []string{"describe", "--tags", "--long", "--always", "--match=" + prefix + versionGlob, "--match=" + prefix + "v" + versionGlob}
	for _, name := range excluded {
		args = append(args, "--exclude="+name)
	}
	out, err := repo.Run(ctx, append(args, commit)...)
	if err != nil {
		return "", 0, err
	}
	parts := strings.Split(out, "-") // LABEL-DISTANCE-gHASH, or a bare hash
	if len(parts) < 3 {
		return "", 0, nil
	}
	if distance, err = strconv.Atoi(parts[len(parts)-2]); err != nil {
		return "", 0, fmt.Errorf("git describe printed %q: %w", out, err)
	}
	return strings.Join(parts[:len(parts)-2], "-"), distance, nil
}
