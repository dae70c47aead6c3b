package variant

import (
	"math/big"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// align lays lists side by side. It returns columns in an order that every list keeps,
// each with the item that each list has there. An item that a patch moves gets a second column.
func align(samples []Sample) [][]Sample {
	var graph precedence
	placed := map[string][]int{}
	columnsOf := make([][]int, len(samples))
	for i, sample := range samples {
		keys := identities(sample.Node.Items)
		signature := strings.Join(keys, "\x00")
		if placed[signature] == nil {
			placed[signature] = graph.place(keys)
		}
		columnsOf[i] = placed[signature]
	}
	columns := make([][]Sample, len(graph.keys))
	for c := range columns {
		for _, sample := range samples {
			columns[c] = append(columns[c], Sample{On: sample.On})
		}
	}
	for i, sample := range samples {
		for j, item := range sample.Node.Items {
			columns[columnsOf[i][j]][i].Node = item
		}
	}
	ordered := make([][]Sample, len(columns))
	for i, c := range graph.order() {
		ordered[i] = columns[c]
	}
	return ordered
}

// identityFields are the fields by which Kubernetes lists tell their items apart.
var identityFields = []string{"name", "mountPath", "containerPort", "port", "key", "topologyKey", "type"}

func identities(items []*tree.Node) []string {
	keys := make([]string, len(items))
	for i, item := range items {
		for _, field := range identityFields {
			if value := item.Get(field); value != nil {
				keys[i] = field + "=" + value.JSON()
				break
			}
		}
		if keys[i] == "" {
			keys[i] = item.JSON()
		}
	}
	return keys
}

// precedence knows which columns must come before which.
type precedence struct {
	keys []string
	// later has, for each column, the bits of all columns that come after it.
	later []*big.Int
}

func (p *precedence) precedes(a, b int) bool { return a == b || p.later[a].Bit(b) == 1 }

// place finds a column for each key, using as many of the existing ones as it can.
func (p *precedence) place(keys []string) []int {
	columns := p.longestFit(keys)
	for i, column := range columns {
		// The fit compared neighbours only, which in a partial order is not enough.
		if column < 0 || slices.ContainsFunc(columns[:i], func(earlier int) bool { return p.precedes(column, earlier) }) {
			columns[i] = len(p.keys)
			p.keys, p.later = append(p.keys, keys[i]), append(p.later, new(big.Int))
		}
	}
	for i := len(columns) - 1; i > 0; i-- {
		p.link(columns[i-1], columns[i])
	}
	return columns
}

func (p *precedence) link(before, after int) {
	if p.precedes(before, after) {
		return
	}
	gained := new(big.Int).SetBit(p.later[after], after, 1)
	for column, later := range p.later {
		if p.precedes(column, before) {
			later.Or(later, gained)
		}
	}
}

// longestFit matches as many keys as possible to existing columns, in order. The rest get -1.
func (p *precedence) longestFit(keys []string) []int {
	type fit struct{ item, column, length, previous int }
	var fits []fit
	best := -1
	for item, key := range keys {
		for column := range p.keys {
			if p.keys[column] != key {
				continue
			}
			next := fit{item, column, 1, -1}
			for i, earlier := range fits {
				if earlier.item < item && earlier.length >= next.length && !p.precedes(column, earlier.column) {
					next.length, next.previous = earlier.length+1, i
				}
			}
			if fits = append(fits, next); best < 0 || next.length > fits[best].length {
				best = len(fits) - 1
			}
		}
	}
	columns := slices.Repeat([]int{-1}, len(keys))
	for ; best >= 0; best = fits[best].previous {
		columns[fits[best].item] = fits[best].column
	}
	return columns
}

// order lists the columns so that none comes after one that it precedes.
func (p *precedence) order() []int {
	var order []int
	done := make([]bool, len(p.keys))
	var visit func(int)
	visit = func(column int) {
		done[column] = true
		for earlier := range p.keys {
			if !done[earlier] && p.precedes(earlier, column) {
				visit(earlier)
			}
		}
		order = append(order, column)
	}
	for column := range p.keys {
		if !done[column] {
			visit(column)
		}
	}
	return order
}
