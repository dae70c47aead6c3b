package generate

import (
	"errors"
	"fmt"

	"github.com/chartpack/chartpack/internal/manifest/namespace"
)

// moveHome makes values.namespace the home, so that no later stage needs to know of two.
func (e *explored) moveHome() error {
	switch to := e.opts.Values.Namespace; {
	case to == "" || to == e.home.Name:
		return nil
	case !namespace.IsValid(to):
		return fmt.Errorf("values.namespace %q is not valid; use up to 63 lower-case letters, digits and dashes", to)
	case len(e.profiles) > 0:
		return errors.New("values.namespace does not go with profiles, which have namespaces of their own; remove one of the two")
	}
	moved, err := namespace.Moved(e.allObjects(), e.home.Name, e.opts.Values.Namespace)
	if err != nil {
		return fmt.Errorf("values.namespace: %w", err)
	}
	e.sampled, e.home.Name = replaceObjects(e.sampled, moved), e.opts.Values.Namespace
	e.homeObject = homeNamespaceIn(e.sampled[0].Objects, e.home.Name)
	return nil
}
