package shipment

import (
	"github.com/chartpack/chartpack/internal/command/config"
	"github.com/chartpack/chartpack/internal/helm"
	"github.com/chartpack/chartpack/internal/helm/archive"
)

// AcceptingImages returns the entries of accept with which publish takes the floating images of a package, and no others.
func AcceptingImages(data []byte) (accept []config.Acceptance, err error) {
	var c candidate
	if c.pkg, err = archive.Read(data); err != nil {
		return nil, err
	}
	if c.chart, err = helm.FromPackage(data); err != nil {
		return nil, err
	}
	c.Name = c.pkg.Name
	for _, f := range floatingImages(c, nil) {
		accept = append(accept, config.Acceptance{Code: f.Code.Name, Target: f.File})
	}
	return accept, nil
}
