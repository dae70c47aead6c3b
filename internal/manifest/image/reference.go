// Package image finds and changes the container images that objects name.
package image

import (
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// Reference is an image's name in its parts. It keeps the text as it is: no default is filled in.
type Reference struct {
	Registry, Repository, Tag, Digest string
}

// Parse splits a reference as the chart's image helper does.
func Parse(text string) Reference {
	var ref Reference
	text, ref.Digest, _ = strings.Cut(text, "@")
	if colon := strings.LastIndex(text, ":"); colon > strings.LastIndex(text, "/") {
		text, ref.Tag = text[:colon], text[colon+1:]
	}
	host, rest, found := strings.Cut(text, "/")
	if found && (host == "localhost" || strings.ContainsAny(host, ".:") || host != strings.ToLower(host)) {
		ref.Registry, text = host, rest
	}
	ref.Repository = text
	return ref
}

// Name is the reference without its tag and digest.
func (r Reference) Name() string {
	if r.Registry == "" {
		return r.Repository
	}
	return r.Registry + "/" + r.Repository
}

// String puts the reference together again.
func (r Reference) String() string {
	text := r.Name()
	if r.Tag != "" {
		text += ":" + r.Tag
	}
	if r.Digest != "" {
		text += "@" + r.Digest
	}
	return text
}

// IsWellFormed reports whether text looks like an image reference and survives Parse.
func IsWellFormed(text string) bool {
	const allowed = textfmt.Alphanumeric + "._-/:@+"
	ref := Parse(text)
	return strings.Trim(text, allowed) == "" && ref.Repository != "" && ref.String() == text && !strings.Contains(text, "//")
}

// Edit is one entry of a kustomization's images. NewName is empty if it keeps the name.
type Edit struct {
	Name, NewName, NewTag, Digest string
}
