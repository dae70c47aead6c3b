package adopt

import (
	"github.com/chartpack/chartpack/internal/generate/findings"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// Problem is something that stops an adoption, or that is worth knowing before it.
type Problem struct {
	Subject string `json:"subject"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
	// Code is set for a blocker that can be accepted. Once it is, it counts among the warnings.
	Code string `json:"code,omitempty"`
	// Accept is the argument of --accept that lets just this blocker through.
	Accept string `json:"accept,omitempty"`
}

func (p *Plan) block(subject, message, remedy string) {
	p.Blockers = append(p.Blockers, Problem{Subject: subject, Message: message, Remedy: remedy})
}

func (p *Plan) warn(subject, message, remedy string) {
	p.Warnings = append(p.Warnings, Problem{Subject: subject, Message: message, Remedy: remedy})
}

// blockObject is for a harm that the user may know better about, and accept.
func (p *Plan) blockObject(code findings.Code, o *object.Object, message, remedy string) {
	p.blockUnlessAccepted(findings.Finding{Code: code, Object: o},
		Problem{Subject: o.String(), Message: message, Remedy: remedy, Accept: code.Name + "=" + o.String()})
}

// blockRelease is blockObject for a release as a whole.
func (p *Plan) blockRelease(code findings.Code, release, message, remedy string) {
	p.blockUnlessAccepted(findings.Finding{Code: code},
		Problem{Subject: "release " + release, Message: message, Remedy: remedy, Accept: code.Name})
}

func (p *Plan) blockUnlessAccepted(f findings.Finding, problem Problem) {
	problem.Code = f.Code.Name
	if p.accepted.Silences(f) {
		problem.Remedy, problem.Accept = "", ""
		p.Warnings = append(p.Warnings, problem)
	} else {
		p.Blockers = append(p.Blockers, problem)
	}
}
