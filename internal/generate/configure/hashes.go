package configure

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/credential"
	"github.com/chartpack/chartpack/internal/manifest/kinds"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Withheld is a Secret whose data stays out of the chart, in part or as a whole.
type Withheld struct {
	// Secret is the source's or an overlay's, and Home the namespace that follows the release there.
	Secret *object.Object
	Home   string
}

// Withheld returns those among the Secrets that have been through Apply.
func (e *Editor) Withheld() []Withheld {
	e.seen.Lock()
	defer e.seen.Unlock()
	return slices.Clone(e.seen.withheld)
}

// NameHash returns the hash with which a generator ended the name of o, or "".
func NameHash(o *object.Object) string { return strings.TrimPrefix(o.Name[len(o.BaseName):], "-") }

// Unhasher takes the hashes of withheld data out of objects. A guess at the data could be tested against them.
type Unhasher struct {
	// suffixes gives what becomes of the hashes in names, each with its dash.
	suffixes map[string]string
	names    []string
}

// NewUnhasher returns an unhasher of objects, which have been through Apply.
func NewUnhasher(withheld []Withheld, objects []*object.Object) *Unhasher {
	u := &Unhasher{suffixes: map[string]string{}}
	for _, w := range withheld {
		if u.names = append(u.names, w.Secret.BaseName); NameHash(w.Secret) != "" {
			u.suffixes["-"+NameHash(w.Secret)] = ""
		}
	}
	// A generator's data may name such a Secret, and then its own hash is one of that hash.
	for grew := len(u.suffixes) > 0; grew; {
		grew = false
		for _, o := range objects {
			if _, known := u.suffixes["-"+NameHash(o)]; known || NameHash(o) == "" {
				continue
			}
			if content := o.Tree.With(nil, "metadata"); u.renamed(content) != content {
				u.suffixes["-"+NameHash(o)], grew = "-"+generatorHash(u.renamed(content)), true
			}
		}
	}
	return u
}

// generatorHash is spelled as kustomize's, so that it is known for one.
func generatorHash(content *tree.Node) string {
	hash := fmt.Sprintf("%.5x", sha256.Sum256([]byte(content.JSON())))
	return strings.NewReplacer("0", "g", "1", "h", "3", "k", "a", "m", "e", "t").Replace(hash)
}

// Apply returns o without the hashes, in its own name and wherever it names another object.
func (u *Unhasher) Apply(o *object.Object) *object.Object {
	if root := u.withoutChecksums(o, u.renamed(o.Tree)); root != o.Tree {
		return object.New(root)
	}
	return o
}

func (u *Unhasher) renamed(root *tree.Node) *tree.Node {
	if len(u.suffixes) == 0 {
		return root
	}
	return root.Rewrite(func(path tree.Path, n *tree.Node) (*tree.Node, bool) {
		text := n.Text
		for old, current := range u.suffixes {
			text = strings.ReplaceAll(text, old, current)
		}
		if text != n.Text {
			return tree.NewString(text), false
		}
		return n, path.KeyAt(0) != "openAPIV3Schema"
	})
}

var digest = regexp.MustCompile(`^[0-9a-f]{32,}$`)

// withoutChecksums drops a pod's annotation such as checksum/secret, which a source gets from the charts that it renders.
// The chart's own checksum restarts the pods instead.
func (u *Unhasher) withoutChecksums(o *object.Object, root *tree.Node) *tree.Node {
	workload, isWorkload := kinds.AsWorkload(o)
	if !isWorkload || len(u.names) == 0 {
		return root
	}
	path := slices.Concat(workload.Template, []string{"metadata", "annotations"})
	for _, annotation := range root.Entries(path...) {
		if !digest.MatchString(annotation.Value.Text) {
			continue
		}
		subject := strings.NewReplacer("checksum", "", "hash", "", "sha", "").Replace(strings.ToLower(annotation.Key))
		if slices.ContainsFunc(kinds.References(o.WithTree(root)), func(r kinds.Reference) bool {
			return r.Kind == kinds.Secret && slices.Contains(u.names, r.Name) &&
				(credential.RoleOf(subject) >= credential.Key || strings.Contains(annotation.Key, r.Name))
		}) {
			root = root.With(nil, append(path, annotation.Key)...)
		}
	}
	if annotations := root.Get(path...); annotations != o.Tree.Get(path...) && len(annotations.Entries()) == 0 {
		root = root.With(nil, path...)
	}
	return root
}
