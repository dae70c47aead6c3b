package oci

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/docker/cli/cli/config"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"helm.sh/helm/v3/pkg/helmpath"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

// login is a credential and, for error messages, where it came from.
type login struct {
	authn.Authenticator
	origin string
}

// Resolve implements authn.Keychain.
func (l login) Resolve(authn.Resource) (authn.Authenticator, error) { return l.Authenticator, nil }

// findLogin looks where Helm does: the options, Helm's logins, then Docker's.
func findLogin(ctx context.Context, repository name.Repository, opts Options) (login, error) {
	if opts.Username != "" {
		basic := &authn.Basic{Username: opts.Username, Password: opts.Password}
		return login{basic, fmt.Sprintf("the password given for --username %s", opts.Username)}, nil
	}
	helmFile := cmp.Or(os.Getenv("HELM_REGISTRY_CONFIG"), helmpath.ConfigPath("registry", "config.json"))
	found, err := helmLogin(helmFile, repository.RegistryStr())
	if err != nil {
		return login{}, fmt.Errorf("reading Helm's logins in %s: %w", helmFile, err)
	}
	if found != authn.Anonymous {
		return login{found, "Helm's login in " + helmFile}, nil
	}
	found, err = authn.Resolve(ctx, authn.DefaultKeychain, repository)
	if err != nil {
		return login{}, fmt.Errorf("reading Docker's logins: %w", err)
	}
	if found != authn.Anonymous {
		return login{found, "Docker's or Podman's login"}, nil
	}
	return login{authn.Anonymous, "no credentials (no --username, and no login of Helm's or Docker's)"}, nil
}

func helmLogin(file, host string) (authn.Authenticator, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return authn.Anonymous, nil
	}
	if err != nil {
		return nil, err
	}
	logins, err := config.LoadFromReader(bytes.NewReader(textfile.Decode(data)))
	if err != nil {
		return nil, err
	}
	if host == name.DefaultRegistry || host == "registry-1.docker.io" {
		host = authn.DefaultAuthKey
	}
	entry, err := logins.GetAuthConfig(host)
	if err != nil {
		return nil, err
	}
	credential := authn.AuthConfig{
		Username: entry.Username, Password: entry.Password,
		IdentityToken: entry.IdentityToken, RegistryToken: entry.RegistryToken,
	}
	if credential == (authn.AuthConfig{}) {
		return authn.Anonymous, nil
	}
	return authn.FromConfig(credential), nil
}
