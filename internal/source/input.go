package source

import (
	"bytes"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

// input is a file under a kustomization. Each view of it is worked out once, on first use.
type input struct {
	path string
	raw  []byte
	// cleaned is the file as YAML that kustomize reads in full.
	cleaned func() (cleanYAML, error)
	// kustomization is nil if the file does not parse as one.
	kustomization func() *types.Kustomization
}

type cleanYAML struct {
	docs []document
	// text is for patches and settings. In objects, a bare list is also unpacked.
	text, objects []byte
}

func (p *kustomizeProject) input(path string) (*input, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if in := p.files[path]; in != nil {
		return in, nil
	}
	raw, virtual := p.virtual[path]
	if !virtual {
		var err error
		if raw, err = p.limits.readFile(path); err != nil {
			return nil, err
		}
	}
	in := &input{path: path, raw: raw}
	in.cleaned = sync.OnceValues(func() (cleanYAML, error) { return clean(displayPath(path), raw, &p.limits) })
	in.kustomization = sync.OnceValue(func() *types.Kustomization {
		var k types.Kustomization
		if cleaned, err := in.cleaned(); err != nil || k.Unmarshal(cleaned.text) != nil {
			return nil
		}
		return &k
	})
	p.files[path] = in
	return in, nil
}

// clean fixes what kustomize would refuse or silently cut short, and refuses what would
// exhaust it. It parses only the documents that call for it.
func clean(file string, raw []byte, limits *budget) (cleanYAML, error) {
	if err := textfile.CheckEncoding(file, raw); err != nil {
		return cleanYAML{}, err
	}
	text := textfile.Decode(raw)
	docs, plain := splitDocuments(file, text)
	for _, doc := range docs {
		if textfile.MayAlias(doc.text) {
			if _, err := doc.parse(limits); err != nil {
				return cleanYAML{}, err
			}
		}
	}
	if plain && !slices.ContainsFunc(docs, document.looksLikeJSON) {
		return cleanYAML{docs, text, text}, nil
	}
	result := cleanYAML{docs: docs}
	var err error
	if result.text, err = rejoin(docs, func(roots []*yaml.Node) []*yaml.Node { return roots }); err != nil {
		return cleanYAML{}, err
	}
	if result.objects, err = rejoin(docs, unpackLists); err != nil {
		return cleanYAML{}, err
	}
	// Kustomize reads a patch that starts with a bracket as JSON.
	if len(docs) == 1 && bytes.HasPrefix(result.text, []byte("[")) {
		result.text = docs[0].text
	}
	return result, nil
}

// rejoin puts plain markers between documents, and spells those in JSON as YAML.
func rejoin(docs []document, unpack func([]*yaml.Node) []*yaml.Node) ([]byte, error) {
	var parts [][]byte
	for _, doc := range docs {
		if !doc.looksLikeJSON() {
			parts = append(parts, doc.text)
			continue
		}
		roots, err := doc.parse(&budget{})
		if err != nil {
			return nil, err
		}
		for _, root := range unpack(roots) {
			part, err := yaml.Marshal(root)
			if err != nil {
				return nil, textfile.YAMLError(doc.file, doc.text, doc.line, err)
			}
			parts = append(parts, part)
		}
	}
	return bytes.Join(parts, []byte("---\n")), nil
}
