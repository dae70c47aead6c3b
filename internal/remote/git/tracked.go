package git

import (
	"context"
	"path/filepath"
	"strings"
)

// Ignored returns those of the files that git ignores and does not track. Paths are relative to r.Dir.
func (r Repo) Ignored(ctx context.Context, files []string) (map[string]bool, error) {
	var input strings.Builder
	for _, file := range files {
		input.WriteString("./" + filepath.ToSlash(file) + "\x00") // A leading colon would have a meaning.
	}
	out, err := r.Pipe(ctx, []byte(input.String()), "check-ignore", "-z", "--stdin")
	if ExitCode(err) == 1 {
		err = nil
	}
	return fileSet(out), err
}

// Tracked returns the files below r.Dir that are in git's index, relative to it.
func (r Repo) Tracked(ctx context.Context) (map[string]bool, error) {
	out, err := r.Pipe(ctx, nil, "ls-files", "-z", "--cached")
	return fileSet(out), err
}

func fileSet(listing []byte) map[string]bool {
	files := map[string]bool{}
	for file := range strings.SplitSeq(string(listing), "\x00") {
		if file != "" {
			files[filepath.Clean(filepath.FromSlash(file))] = true
		}
	}
	return files
}
