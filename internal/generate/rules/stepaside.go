package rules

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Configs and starters that people have stored may use a key that chartpack took up later. Theirs keeps its meaning.

// isTaken reports whether expose, the starter or a dependency has key, or a value above it.
func (b *binder) isTaken(key values.Key) bool {
	return b.exposedBelow[key.String()] || b.isOthers(key) ||
		slices.ContainsFunc(b.exposedKeys, func(exposed values.Key) bool {
			return len(exposed) < len(key) && slices.Equal(exposed, key[:len(exposed)])
		})
}

func (b *binder) isOthers(key values.Key) bool { return b.IsTaken != nil && b.IsTaken(key) }

// isFree reports whether a built-in value may have key. If not, the build says so.
func (b *binder) isFree(key values.Key) bool {
	if !b.isTaken(key) {
		return true
	}
	if !slices.Contains(b.SteppedAside, key.String()) {
		b.SteppedAside = append(b.SteppedAside, key.String())
	}
	return false
}

// addIfFree declares a value that may have to step aside.
func (b *binder) addIfFree(key values.Key, value values.Value) (bind.Expr, bool) {
	if !b.isFree(key) {
		return "", false
	}
	return b.Registry.Add(key, value), true
}

// findExposedKeys notes what expose will take, before any built-in value is declared.
func (b *binder) findExposedKeys() {
	for _, d := range b.Drafts {
		for _, exposure := range d.Exposed {
			key := values.Key(strings.Split(exposure.Value, "."))
			b.exposedKeys = append(b.exposedKeys, key)
			for depth := range key {
				b.exposedBelow[key[:depth+1].String()] = true
			}
		}
	}
}

// builtInValues returns the expression for the group at key, less what expose has put in it, for a helper that reads the whole group.
func (b *binder) builtInValues(key values.Key) bind.Expr {
	var paths []string
	for _, exposed := range b.exposedKeys {
		if len(exposed) > len(key) && slices.Equal(exposed[:len(key)], key) {
			own := exposed[len(key):]
			// Below a container's name or else at once, the next key is expose's own.
			depth := 1
			if own[0] == "containers" && len(own) > 2 {
				depth = 3
			}
			if slices.Contains([]string{"autoscaling", "podDisruptionBudget", "service", "image"}, own[depth-1]) {
				depth = len(own)
			}
			paths = append(paths, tree.Keys(own[:depth]...).String())
		}
	}
	if len(paths) == 0 {
		return bind.Value(key)
	}
	return b.helpers.Include("without", bind.Value(key), bind.List(paths...)) + " | fromJson"
}

// shareFields gives the group at key the shared values that have not stepped aside.
func (b *binder) shareFields(key values.Key, shared *values.Shared) {
	if b.exposedBelow[key.String()] {
		own := &values.Shared{Name: shared.Name + "-" + strconv.Itoa(len(b.SteppedAside)), Description: shared.Description, Schemas: shared.All()}
		count := len(own.Schemas)
		for _, name := range slices.Sorted(maps.Keys(own.Schemas)) {
			if !b.isFree(key.Child(name)) {
				delete(own.Schemas, name)
			}
		}
		if len(own.Schemas) < count {
			shared = own
		}
	}
	b.Registry.Share(key, shared)
}
