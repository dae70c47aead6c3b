package combination_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chartpack/chartpack/internal/generate/combination"
	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// explore takes a function that gives the text of each object by name, or nil where the build fails.
func explore(t *testing.T, count int, source func(on variant.Switches) map[string]string) (*combination.Exploration, error) {
	t.Helper()
	features := make(combination.Features, count)
	for i := range features {
		features[i].Name = fmt.Sprint("f", i)
	}
	return combination.Explorer{Home: "home", Features: features, Builder: func(_ context.Context, on variant.Switches) []combination.Result {
		texts := source(on)
		if texts == nil {
			return []combination.Result{{Err: errors.New("no such target")}}
		}
		var result combination.Result
		for name, text := range texts {
			root := tree.NewMap().With(tree.NewString("Thing"), "kind").With(tree.NewString(name), "metadata", "name")
			result.Objects = append(result.Objects, object.New(root.With(tree.NewString(text), "text")))
		}
		slices.SortFunc(result.Objects, func(a, b *object.Object) int { return strings.Compare(a.Name, b.Name) })
		return []combination.Result{result}
	}}.Explore(t.Context())
}

func TestFeaturesThatDoNotMeetTakeFewBuilds(t *testing.T) {
	found, err := explore(t, 10, func(on variant.Switches) map[string]string {
		texts := map[string]string{}
		for _, number := range on.Numbers() {
			texts[fmt.Sprint(number)] = "own"
		}
		return texts
	})
	if err != nil || len(found.Builds) != 22 {
		t.Errorf("got %d builds (%v), want none, all, each alone and each left out", len(found.Builds), err)
	}
}

func TestFeaturesThatMeetAreBuiltInAllTheirCombinations(t *testing.T) {
	const chain, mask = variant.Switches(0b10010010), variant.Switches(1 << 9)
	// Three features act in turn, and a fourth hides that from the largest builds.
	found, err := explore(t, 10, func(on variant.Switches) map[string]string {
		if on.Has(mask) {
			return map[string]string{"web": "masked"}
		}
		return map[string]string{"web": fmt.Sprint(on.Has(chain))}
	})
	if err != nil || len(found.Builds) > 64 {
		t.Fatalf("got %d builds (%v)", len(found.Builds), err)
	}
	for _, on := range (chain | mask).Subsets() {
		if !slices.ContainsFunc(found.Builds, func(b combination.Build) bool { return b.On&(chain|mask) == on }) {
			t.Errorf("no build has just %b of them", on)
		}
	}
}

func TestAFailureIsTracedToItsFeatures(t *testing.T) {
	failingWith := func(bad variant.Switches) (*combination.Exploration, error) {
		return explore(t, 10, func(on variant.Switches) map[string]string {
			if on.Has(bad) {
				return nil
			}
			return map[string]string{}
		})
	}
	const three = 0b100100010
	if found, err := failingWith(three); err != nil || len(found.Failures) != 1 || found.Failures[0].Term != (variant.Term{Care: three, On: three}) {
		t.Errorf("got %+v, %v", found, err)
	}
	if _, err := failingWith(0b1000100); err == nil || !strings.Contains(err.Error(), "the features f2 and f6 cannot be combined") {
		t.Errorf("got %v", err)
	}
}

func TestAHashOfManyFeaturesIsACrowd(t *testing.T) {
	found, err := explore(t, 10, func(on variant.Switches) map[string]string { return map[string]string{"hash": fmt.Sprint(on)} })
	if err != nil || len(found.Crowds) != 1 || found.Crowds[0].Features.Len() != 10 || len(found.Builds) != 1+10+45 {
		t.Errorf("got the crowds %+v and %d builds (%v)", found.Crowds, len(found.Builds), err)
	}
}
