package publish

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/chartpack/chartpack/internal/helm/archive"
)

// PublicAPI is the REST API of github.com.
const PublicAPI = "https://api.github.com"

// Run is what the destinations of one publish have in common. Close it after use.
type Run struct {
	// Destinations has the name of each, in the order of writing.
	Destinations []string
	Packages     []*archive.Package
	// Refs gives each package's release.
	Refs map[*archive.Package]Ref

	CAFile   string
	Pages    PagesOptions
	GitHub   GitHubOptions
	Registry RegistryOptions

	Progress, Warn func(message string)

	shared []resource
}

// Ref is a release's tag, and the commit to put it on if the server lacks it. An empty Tag means chart-NAME-VERSION.
type Ref struct{ Tag, Commit string }

// PagesOptions is release.PagesOptions, which describes the fields.
type PagesOptions struct{ Checkout, Remote, Branch, Dir, URL string }

// GitHubOptions is release.GitHubOptions, which describes the fields.
type GitHubOptions struct{ Repository, Token, APIURL string }

// RegistryOptions is release.RegistryOptions, which describes the fields.
type RegistryOptions struct {
	Username, Password string
	PlainHTTP          bool
}

// Server returns scheme://host of the web site and git remotes that belong to the API's address.
func (o GitHubOptions) Server() string {
	api, err := url.Parse(cmp.Or(o.APIURL, PublicAPI))
	if err != nil {
		return ""
	}
	if strings.Trim(api.Path, "/") == "" {
		api.Host = strings.TrimPrefix(api.Host, "api.")
	}
	return api.Scheme + "://" + api.Host
}

type resource interface{ Close() }

// Shared returns the run's one T, such as an index that two destinations write. The first call opens it.
func Shared[T resource](run *Run, open func() (T, error)) (T, error) {
	for _, known := range run.shared {
		if found, ok := known.(T); ok {
			return found, nil
		}
	}
	opened, err := open()
	if err == nil {
		run.shared = append(run.shared, opened)
	}
	return opened, err
}

// Close closes all that Shared opened.
func (r *Run) Close() {
	for _, opened := range r.shared {
		opened.Close()
	}
}
