package release_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chartpack/chartpack/pkg/release"
)

func TestARegistryMayHideARepositoryUntilTheFirstPush(t *testing.T) {
	w, pkg := newFixture(t, "oci"), packaged("web", "1.0.0")
	var readable, creates atomic.Bool
	w.Intercept(func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPut && creates.Load() {
			readable.Store(true)
		}
		if r.Method == http.MethodGet && strings.Contains(r.URL.Path, "/manifests/") && !readable.Load() {
			rw.WriteHeader(http.StatusForbidden)
			return
		}
		next.ServeHTTP(rw, r)
	})

	// A login that can never read must not write blind.
	_, err := release.Publish(t.Context(), []release.Package{packaged("web", "1.0.0", "description: blind")}, w.opts)
	contains(t, fmt.Sprint(err), "refused access with no credentials")

	creates.Store(true)
	w.publish(pkg)
	w.wantServed("1.0.0", pkg)
}

func TestAnAddressWithALoginIsRefusedWithoutShowingIt(t *testing.T) {
	w := newFixture(t)
	w.to(strings.Replace(w.OCIURL, "//", "//ci:a/"+w.Token+"@", 1))
	w.refuse("keep the login out of the address", packaged("web", "1.0.0"))
}
