package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/helmpath"

	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/helm/index"
	"github.com/chartpack/chartpack/internal/remote/oci"
	"github.com/chartpack/chartpack/internal/remote/retry"
	"github.com/chartpack/chartpack/internal/remote/web"
)

// repository is a Helm repository on HTTP.
type repository struct {
	base   *url.URL
	client *http.Client
	login  repositoryLogin
}

// repositoryLogin is an entry of Helm's repositories.yaml.
type repositoryLogin struct {
	URL      string `yaml:"url"`
	Username string `yaml:"username"`
	Password string `yaml:"password"`
	CAFile   string `yaml:"caFile"`
	CertFile string `yaml:"certFile"`
	KeyFile  string `yaml:"keyFile"`
	origin   string
}

func fromRepository(ctx context.Context, chart Chart, opts Options) (*Package, error) {
	repo, err := openRepository(chart.Repository, opts)
	if err != nil {
		return nil, err
	}
	entry, err := repo.find(ctx, chart)
	if err != nil {
		return nil, err
	}
	pkg, err := repo.download(ctx, entry.URLs[0], opts)
	if err != nil {
		return nil, err
	}
	if entry.Digest != "" && entry.Digest != pkg.Digest && entry.Digest != pkg.ManifestDigest {
		return nil, fmt.Errorf("the package has the digest %s but the index lists %s: tell the repository's owner", pkg.Digest, entry.Digest)
	}
	return pkg, nil
}

// InRegistry reports whether an index's address leads to a registry. The index may then give the manifest's digest.
func InRegistry(address string) bool { return strings.HasPrefix(address, oci.Scheme) }

// Listed downloads the package at an address that the index of a repository gives. The repository's own may be unknown.
func Listed(ctx context.Context, repository, address string, opts Options) ([]byte, error) {
	if !IsRemote(address) {
		return nil, errors.New("the index gives an address that needs the repository's own: pass --url")
	}
	repo, err := openRepository(repository, opts)
	if err != nil {
		return nil, err
	}
	pkg, err := repo.download(ctx, address, opts)
	if err != nil {
		return nil, err
	}
	return pkg.Data, nil
}

func openRepository(address string, opts Options) (*repository, error) {
	base, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil {
		return nil, errors.New("the repository is not a valid URL")
	}
	user := base.User
	base.User = nil
	login := helmLogin(base.String())
	base = base.JoinPath("/")
	if opts.Username != "" {
		login.Username, login.Password, login.origin = opts.Username, opts.Password, "the password given for --username "+opts.Username
	} else if user != nil {
		login.Username, login.origin = user.Username(), "the login in its URL"
		login.Password, _ = user.Password()
	}
	if opts.CertFile+opts.KeyFile != "" {
		login.CertFile, login.KeyFile = opts.CertFile, opts.KeyFile
	}
	transport, err := web.NewTransport(web.TLSFiles{CA: cmp.Or(opts.CAFile, login.CAFile), Cert: login.CertFile, Key: login.KeyFile})
	if err != nil {
		return nil, err
	}
	return &repository{base: base, client: &http.Client{Transport: transport}, login: login}, nil
}

// helmLogin returns what `helm repo add` stored for the address. A public repository needs none, so an unreadable file is not an error.
func helmLogin(address string) repositoryLogin {
	file := cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helmpath.ConfigPath("repositories.yaml"))
	var known struct {
		Repositories []repositoryLogin `yaml:"repositories"`
	}
	if data, err := textfile.ReadSettings(file); err == nil && yaml.Unmarshal(data, &known) == nil {
		for _, login := range known.Repositories {
			if strings.TrimRight(login.URL, "/") == address {
				login.origin = "Helm's login in " + file
				return login
			}
		}
	}
	return repositoryLogin{}
}

func (r *repository) find(ctx context.Context, chart Chart) (index.Entry, error) {
	data, err := r.get(ctx, r.base.JoinPath(index.FileName), index.MaxSize)
	if err != nil {
		return index.Entry{}, err
	}
	listed, err := index.Parse(data)
	if err != nil {
		return index.Entry{}, fmt.Errorf("reading %s: %w", index.FileName, err)
	}
	entry, found := listed.Find(chart.Name, chart.Version)
	switch versions := listed.Entries[chart.Name]; {
	case len(versions) == 0:
		return entry, errors.New("the repository has no chart of that name")
	case !found:
		return entry, fmt.Errorf("the repository has no such version; the first of the %d that it lists is %s", len(versions), versions[0].Version)
	case len(entry.URLs) == 0:
		return entry, errors.New("the index gives no URL for that version")
	}
	return entry, nil
}

func (r *repository) download(ctx context.Context, address string, opts Options) (*Package, error) {
	if InRegistry(address) {
		chart, err := Parse(address)
		if err != nil {
			return nil, err
		}
		opts.Username, opts.Password = "", "" // They are for the repository's own server.
		return fromRegistry(ctx, chart, opts)
	}
	location, err := r.base.Parse(address)
	if err != nil {
		return nil, fmt.Errorf("the index gives a bad URL: %w", err)
	}
	// Like Helm, pass the repository's query, which may be its token, on to a relative URL.
	if location.RawQuery == "" && !strings.Contains(address, "//") {
		location.RawQuery = r.base.RawQuery
	}
	data, err := r.get(ctx, location, archive.MaxSize)
	if err != nil {
		return nil, err
	}
	return &Package{Data: data, Digest: archive.Digest(data)}, nil
}

func (r *repository) get(ctx context.Context, location *url.URL, limit int64) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", web.UserAgent)
	tried := "no credentials"
	// An index may point anywhere; the password is for the repository's own server.
	if r.login.Username != "" && location.Scheme == r.base.Scheme && location.Host == r.base.Host {
		request.SetBasicAuth(r.login.Username, r.login.Password)
		tried = r.login.origin
	}
	return retry.Value(ctx, func() ([]byte, error) {
		response, err := r.client.Do(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		switch response.StatusCode {
		case http.StatusOK:
			return web.ReadAll(response.Body, limit)
		case http.StatusUnauthorized, http.StatusForbidden:
			return nil, fmt.Errorf("%s refused access with %s: store a login with `helm repo add --username`", location.Redacted(), tried)
		default:
			return nil, fmt.Errorf("%s answered %s", location.Redacted(), response.Status)
		}
	})
}
