package drift

import (
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/chartpack/chartpack/internal/manifest/credential"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Comparer compares the objects of one build.
type Comparer struct {
	// Namespace is the release's.
	Namespace string
	// Known has the credentials of both sides.
	Known *credential.Known
	// AppVersion is the chart's, and FixedAppVersion the config's if that does not follow the releases.
	// Without the second, the placeholder matches any version in the source.
	AppVersion, FixedAppVersion string
}

// Compare returns the differences between the source's object and the chart's, which file renders.
func (c Comparer) Compare(target, file string, source, chart *object.Object) []Difference {
	w := &walk{Comparer: c, target: target, file: file, kind: source.GroupKind()}
	root := place{isCustom: kinds.IsCustom(source), within: func(n *tree.Node) *tree.Node { return n }}
	w.node(root, normal(source, c.Namespace), normal(chart, c.Namespace))
	return w.found
}

type walk struct {
	Comparer
	target, file, kind string
	found              []Difference
}

// place is a node of both manifests.
type place struct {
	path tree.Path
	// within returns the part of the manifest that has only the given node there.
	within func(*tree.Node) *tree.Node
	// isCustom means that Kubernetes does not define the fields there, and isSecret that they are a Secret's data.
	isCustom, isSecret bool
}

func (p place) key(key string) place {
	above := p.within
	p.path, p.within = p.path.Key(key), func(n *tree.Node) *tree.Node { return above(tree.NewMap().With(n, key)) }
	return p
}

// item leads into a list by step, if that is not nil. Twin is the chart's item there, if it has one.
func (p place) item(step *tree.Step, twin *tree.Node) place {
	above := p.within
	if step != nil {
		p.path = append(slices.Clip(p.path), *step)
	}
	p.within = func(n *tree.Node) *tree.Node {
		if n.Is(tree.Map) && n.Get("name") == nil && twin.Get("name") != nil {
			n = n.With(twin.Get("name"), "name")
		}
		return above(tree.NewList(n))
	}
	return p
}

func where(pairs ...string) *tree.Step {
	step := &tree.Step{InList: true}
	for pair := range slices.Chunk(pairs, 2) {
		step.Where = append(step.Where, tree.Match{Key: pair[0], Value: pair[1]})
	}
	return step
}

// node compares two nodes, of which one may be nil.
func (w *walk) node(p place, source, chart *tree.Node) {
	both := func(kind tree.Kind) bool {
		return (source == nil || source.Is(kind)) && (chart == nil || chart.Is(kind))
	}
	switch {
	case tree.Equal(source, chart):
	case both(tree.Map) && len(source.Entries())+len(chart.Entries()) > 0:
		w.fields(p, source, chart)
	case p.isSecret:
		w.report(p, source, chart)
	case both(tree.List) && len(source.List())+len(chart.List()) > 0:
		w.list(p, source.List(), chart.List())
	case source.Is(tree.String) && chart.Is(tree.String) && !isSameQuantity(p, source, chart):
		w.text(p, source.Text, chart.Text)
	case !isSameQuantity(p, source, chart):
		w.report(p, source, chart)
	}
}

func (w *walk) fields(p place, source, chart *tree.Node) {
	isSecret := credential.IsSecret(source) || credential.IsSecret(chart)
	compare := func(key string) {
		below := p.key(key)
		below.isSecret = p.isSecret || isSecret && (key == "data" || key == "stringData")
		w.node(below, source.Get(key), chart.Get(key))
	}
	for _, field := range source.Entries() {
		compare(field.Key)
	}
	for _, field := range chart.Entries() {
		if source.Get(field.Key) == nil {
			compare(field.Key)
		}
	}
}

func isSameQuantity(p place, source, chart *tree.Node) bool {
	if parent := p.path.KeyAt(1); source == nil || chart == nil || parent != "limits" && parent != "requests" {
		return false
	}
	// A huge exponent would take long to compare.
	if strings.ContainsAny(source.Text+chart.Text, "eE") {
		return false
	}
	a, errA := resource.ParseQuantity(source.Text)
	b, errB := resource.ParseQuantity(chart.Text)
	return errA == nil && errB == nil && a.Equal(b)
}

// report adds a difference, and the source's side as what the template lacks.
func (w *walk) report(p place, source, chart *tree.Node) { w.reportAs(p, source, chart, source) }

func (w *walk) reportAs(p place, source, chart, lacks *tree.Node) {
	switch {
	case source.Is(tree.String) && chart.Is(tree.String):
		source = tree.NewString(w.withPlaceholdersOf(chart.Text, source.Text))
	case source.Is(tree.String) && p.path.KeyAt(1) == "labels" && path.Base(p.path.KeyAt(0)) == "version":
		source = tree.NewString(w.withPlaceholdersOf(AppVersion, source.Text))
	}
	at := w.Known.Text(p.path.String())
	d := Difference{Entry: Entry{w.target, at, w.shown(p, source, markedChecksum), w.shown(p, chart, anyChecksum)}, File: w.file}
	if lacks != nil {
		d.lacks = w.inAnyNamespace(p.within(w.shown(p, lacks, anyChecksum)))
	}
	w.found = append(w.found, d)
}

// inAnyNamespace marks the fields that name the release's namespace, which a template must not spell out.
func (w *walk) inAnyNamespace(root *tree.Node) *tree.Node {
	return root.Rewrite(func(at tree.Path, n *tree.Node) (*tree.Node, bool) {
		if at.KeyAt(0) == "namespace" && n.Text != "" && n.Text == w.Namespace {
			return tree.NewString(releaseNamespace), false
		}
		return n, true
	})
}

var (
	// digest is an image's if it has the prefix. Any other may be the hash of a Secret.
	digest      = regexp.MustCompile(`(@sha256:)?[0-9a-f]{32,}`)
	namesDigest = regexp.MustCompile(`(?i)checksum|hash|digest|sha(1|256|512)`)
	shortDigest = regexp.MustCompile(`^[0-9a-f]{6,}$`)
)

// anyChecksum is for the chart's hashes, which its templates may compute from all the values.
func anyChecksum(string) string { return checksum }

// markedChecksum is for the source's. It has enough to show a change, and too little to tell what was hashed.
func markedChecksum(hash string) string {
	sum := sha256.Sum256([]byte(hash))
	return fmt.Sprintf("(checksum %x)", sum[:2])
}

// shown returns content without Secret data and credentials, and with what conceal makes of each hash.
func (w *walk) shown(p place, n *tree.Node, conceal func(hash string) string) *tree.Node {
	switch {
	case n == nil:
		return nil
	case p.isSecret && (n.Text != "" || !n.Is(tree.String)):
		return tree.NewString(credential.Hidden)
	}
	shown := w.Known.Tree(credential.Hide(p.path, n))
	return shown.Rewrite(func(below tree.Path, n *tree.Node) (*tree.Node, bool) {
		if shortDigest.MatchString(n.Text) && namesDigest.MatchString(p.path.String()+below.String()+shown.Str("name")) {
			// Such an annotation only repeats that another object has changed.
			if p.path.KeyAt(1) == "annotations" {
				return tree.NewString(checksum), false
			}
			return tree.NewString(conceal(n.Text)), false
		}
		text := digest.ReplaceAllStringFunc(n.Text, func(hash string) string {
			if hash[0] == '@' {
				return hash
			}
			return conceal(hash)
		})
		if text != n.Text {
			return tree.NewString(text), false
		}
		return n, true
	})
}
