package oci

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/docker/cli/cli/config"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"helm.sh/helm/v4/pkg/helmpath"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

// login is a credential and, for error messages, where it came from.
type login struct {
	authn.Authenticator
	origin string
}

// dockerHub lists the names of Docker Hub. A login may be stored under any of them.
var dockerHub = []string{name.DefaultRegistry, "docker.io", "registry-1.docker.io"}

// CanonicalHost gives one name to the hosts that are one registry. No host means Docker Hub, as in an image's name.
func CanonicalHost(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ":443")
	if host == "" || slices.Contains(dockerHub, host) {
		return name.DefaultRegistry
	}
	return host
}

// Credential returns the login in use, for another program that must reach the registry.
func (r *Repository) Credential(ctx context.Context) (*authn.AuthConfig, error) {
	return authn.Authorization(ctx, r.login.Authenticator)
}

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
	if found, err = dockerLogin(ctx, repository); err != nil {
		return login{}, fmt.Errorf("reading Docker's logins: %w", err)
	}
	if found != authn.Anonymous {
		return login{found, "Docker's or Podman's login"}, nil
	}
	return login{authn.Anonymous, "no credentials (no --username, and no login of Helm's or Docker's)"}, nil
}

func dockerLogin(ctx context.Context, repository name.Repository) (authn.Authenticator, error) {
	found, err := authn.Resolve(ctx, authn.DefaultKeychain, repository)
	if !slices.Contains(dockerHub, repository.RegistryStr()) {
		return found, err
	}
	for _, host := range dockerHub {
		if err == nil && found == authn.Anonymous {
			hub, _ := name.NewRegistry(host) // These names are valid.
			found, err = authn.Resolve(ctx, authn.DefaultKeychain, hub)
		}
	}
	return found, err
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
	keys := []string{host}
	if slices.Contains(dockerHub, host) {
		// Helm now stores the login under Docker's key. It once used the name that was typed.
		keys = append([]string{authn.DefaultAuthKey}, dockerHub...)
	}
	for _, key := range keys {
		entry, err := logins.GetCredentialsStore(key).Get(key) // GetAuthConfig would replace the key with Docker's.
		if err != nil {
			return nil, err
		}
		credential := authn.AuthConfig{
			Username: entry.Username, Password: entry.Password,
			IdentityToken: entry.IdentityToken, RegistryToken: entry.RegistryToken,
		}
		if credential != (authn.AuthConfig{}) {
			return authn.FromConfig(credential), nil
		}
	}
	return authn.Anonymous, nil
}
