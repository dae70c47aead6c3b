// Package secretcopy finds the copies, elsewhere in a chart, of Secret data that must stay out of it.
//
// Equal text is not always a copy: a Secret also stores user names, ports and trivial passwords.
// So a match is judged by what the text is, where it stands, and whether kustomize put it there.
package secretcopy

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/image"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Data is what one key of a Secret stores.
type Data struct {
	Secret *object.Object
	// Owner names the Secret for a message.
	Owner     string
	Key, Text string
}

// Copy is a place that has some of the data. It contains none of it.
type Copy struct {
	Place, Owner, Key string
	// Likely is false where the text may be there for another reason.
	Likely bool
	// KeptBy names the Secret whose mode keep ships the same text, if there is one.
	KeptBy string
}

func (c Copy) String() string {
	text := fmt.Sprintf("%s has the key %s of %s", c.Place, c.Key, c.Owner)
	if c.KeptBy != "" {
		text += ", whose text " + c.KeptBy + " ships by its mode keep"
	}
	return text
}

// Finder searches for data.
type Finder struct {
	data    []Data
	needles []needle
}

// New returns a finder of data in the chart of those objects.
func New(data []Data, objects []*object.Object) *Finder {
	var names []string
	for _, o := range objects {
		names = append(names, o.BaseName, o.Namespace)
		for _, use := range image.Find(o) {
			names = append(names, image.Parse(use.Text).Name())
		}
	}
	for _, d := range data {
		names = append(names, d.Secret.BaseName, d.Key)
		if roleOf(d.Key) == public && isUserName(d.Key) {
			names = append(names, d.Text)
		}
	}
	f, vocabulary := &Finder{data: data}, strings.ToLower(strings.Join(names, "\n"))
	for _, d := range data {
		f.needles = append(f.needles, needlesOf(d, vocabulary)...)
	}
	return f
}

// Allow notes data that the maintainer has chosen to ship. A text that it contains is in the chart
// anyway, so only a replacement still makes a likely copy of it.
func (f *Finder) Allow(kept Data) {
	views := viewsOf(kept.Text)
	for i, n := range f.needles {
		if n.keptBy == "" && slices.ContainsFunc(views, func(v view) bool { return n.judge(v, kept.Key) != unrelated }) {
			f.needles[i].keptBy = kept.Owner
		}
	}
}

// InObject returns the copies in o.
func (f *Finder) InObject(o *object.Object, replacements []Replacement) []Copy {
	var copies []Copy
	replaced := map[*tree.Node][]Replacement{}
	for _, r := range replacements {
		for _, n := range r.fieldsIn(o) {
			replaced[n] = append(replaced[n], r)
		}
	}
	var walk func(n *tree.Node, path tree.Path, label string)
	search := func(text string, path tree.Path, label string) {
		// A CRD's descriptions and examples are prose, in which any word may occur.
		copies = append(copies, f.search(text, label, o.IsCRD(), func() string { return o.String() + " " + path.String() })...)
	}
	walk = func(n *tree.Node, path tree.Path, label string) {
		for _, r := range replaced[n] {
			for _, d := range f.data {
				if r.copied(d, n) {
					copies = append(copies, f.copyOf(d, o.String()+" "+path.String(), true))
				}
			}
		}
		for _, field := range n.Fields {
			search(field.Key, path, "")
			name := field.Key
			if name == "value" {
				name = cmp.Or(n.Str("name"), label)
			}
			walk(field.Value, path.Key(field.Key), name)
		}
		for i, item := range n.Items {
			at, name := path.Index(i), label
			if item.Str("name") != "" {
				at = path.Named(item.Str("name"))
			}
			if i > 0 && strings.HasPrefix(n.Items[i-1].Text, "-") && !strings.Contains(n.Items[i-1].Text, "=") {
				name = n.Items[i-1].Text
			}
			walk(item, at, name)
		}
		search(n.Text, path, label)
	}
	walk(o.Tree, nil, "")
	return copies
}

// InFile returns the copies in a file, which may be a package. Unless the maintainer wrote it,
// its words are not theirs, so only text that cannot be there by chance counts.
func (f *Finder) InFile(place string, content []byte, isMaintainers bool) []Copy {
	if files := unpack(content); len(files) > 0 {
		var copies []Copy
		for _, file := range files {
			copies = append(copies, f.InFile(place+", in "+file.name+",", file.content, false)...)
		}
		return copies
	}
	return f.search(place+"\n"+string(content), "", !isMaintainers, func() string { return place })
}

// search looks at text, which is the content of something called label, in each of its decodings.
func (f *Finder) search(text, label string, unmistakableOnly bool, place func() string) []Copy {
	if text == "" || len(f.needles) == 0 {
		return nil
	}
	var copies []Copy
	for _, v := range viewsOf(text) {
		for _, n := range f.needles {
			if unmistakableOnly && n.grade != unmistakable {
				continue
			}
			if verdict := n.judge(v, label); verdict != unrelated {
				found := f.copyOf(n.of, place(), verdict == likely && n.keptBy == "")
				found.KeptBy = n.keptBy
				copies = append(copies, found)
			}
		}
	}
	return copies
}

// copyOf masks the place, as a map's key or an object's name may be the copy.
func (f *Finder) copyOf(d Data, place string, isLikely bool) Copy {
	for _, n := range f.needles {
		// To mask a word that the chart uses anyway would give it away.
		if n.grade == ordinary {
			continue
		}
		for _, spelling := range []string{base64.RawStdEncoding.EncodeToString([]byte(n.text)), n.text} {
			place = strings.ReplaceAll(place, spelling, "***")
		}
		if n.grade == unmistakable && slices.ContainsFunc(viewsOf(place), func(v view) bool { return n.judge(v, "") == likely }) {
			place, _, _ = strings.Cut(place, " ")
		}
	}
	return Copy{Place: place, Owner: d.Owner, Key: d.Key, Likely: isLikely}
}

// Sort returns the likely copies and the others, each once.
func Sort(copies []Copy) (likely, possible []string) {
	for _, c := range copies {
		if c.Likely {
			likely = append(likely, c.String())
		} else {
			possible = append(possible, c.String())
		}
	}
	slices.Sort(likely)
	slices.Sort(possible)
	likely = slices.Compact(likely)
	return likely, slices.DeleteFunc(slices.Compact(possible), func(c string) bool { return slices.Contains(likely, c) })
}
