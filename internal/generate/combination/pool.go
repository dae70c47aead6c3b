package combination

import (
	"slices"
	"sync"

	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Pool lets builds share the objects that they have in common. It is safe for concurrent use.
type Pool struct {
	mutex sync.Mutex
	known map[object.ID][]*object.Object
}

// Share returns objects, with each replaced by the first equal one that the pool was given.
func (p *Pool) Share(objects []*object.Object) []*object.Object {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.known == nil {
		p.known = map[object.ID][]*object.Object{}
	}
	shared := slices.Clone(objects)
	for i, o := range objects {
		known := p.known[o.ID]
		if same := slices.IndexFunc(known, func(k *object.Object) bool { return tree.Equal(k.Tree, o.Tree) }); same >= 0 {
			shared[i] = known[same]
		} else {
			p.known[o.ID] = append(known, o)
		}
	}
	return shared
}
