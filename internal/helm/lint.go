package helm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/v2/lint/rules"
	"helm.sh/helm/v4/pkg/chart/v2/lint/support"
	"helm.sh/helm/v4/pkg/ignore"
	"sigs.k8s.io/yaml"

	"github.com/chartpack/chartpack/internal/base/localfs"
)

// ParseMetadata reads a Chart.yaml, and refuses fields that Helm does not know.
func ParseMetadata(text []byte) (*Metadata, error) {
	metadata := &Metadata{}
	if err := yaml.UnmarshalStrict(text, metadata); err != nil {
		return nil, err
	}
	return metadata, nil
}

// LintWarning is what the linter has against one file.
type LintWarning struct{ Path, Message string }

// Lint runs the rules of `helm lint` on files, which are either a Chart.yaml alone or a whole chart.
// Its errors fail; its warnings come back. Of opts, the linter takes the values, the namespace and KubeVersion.
func Lint(name string, files []File, opts RenderOptions) (warnings []LintWarning, err error) {
	scratch, err := localfs.TempDir("chartpack-lint-")
	if err != nil {
		return nil, fmt.Errorf("linting: %w", err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	dir, size := filepath.Join(scratch, name), 0
	for _, file := range files {
		size += len(file.Data)
		path := filepath.Join(dir, filepath.FromSlash(file.Path))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, file.Data, 0o600)); err != nil {
			return nil, fmt.Errorf("linting: %w", err)
		}
	}
	if len(files) == 1 {
		return lintFolder(dir, false, opts)
	}
	result, err := perform(&job{Task: linting, LintDir: dir, Size: size, Options: opts})
	if err != nil {
		return nil, err
	}
	return result.Warnings, nil
}

func lintFolder(dir string, hasTemplates bool, opts RenderOptions) (warnings []LintWarning, err error) {
	linter := support.Linter{ChartDir: dir}
	rules.Chartfile(&linter)
	if hasTemplates {
		version, err := common.ParseKubeVersion(cmp.Or(opts.KubeVersion, DefaultKubeVersion))
		if err != nil {
			return nil, err
		}
		// The schema has been checked already.
		rules.Templates(&linter, opts.Namespace, opts.Values,
			rules.TemplateLinterKubeVersion(version), rules.TemplateLinterSkipSchemaValidation(true))
		rules.Dependencies(&linter)
	}
	for _, message := range linter.Messages {
		// The rules on dependencies name the whole folder.
		if message.Path == linter.ChartDir {
			message.Path = "Chart.yaml"
		}
		switch message.Severity {
		case support.ErrorSev:
			return nil, fmt.Errorf("helm lint refuses %s: %w", message.Path, message.Err)
		case support.WarningSev:
			warnings = append(warnings, LintWarning{message.Path, message.Err.Error()})
		}
	}
	return warnings, nil
}

// Ignores reads a .helmignore, and returns whether Helm skips the file or folder at a path in the chart.
func Ignores(text []byte) (func(path string, isDir bool) bool, error) {
	parsed, err := ignore.Parse(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	parsed.AddDefaults()
	return func(path string, isDir bool) bool { return parsed.Ignore(path, entryKind{isDir: isDir}) }, nil
}

// entryKind is all that Helm's ignore rules ask of a file.
type entryKind struct {
	fs.FileInfo
	isDir bool
}

func (k entryKind) IsDir() bool { return k.isDir }
