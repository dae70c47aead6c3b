package variant_test

import (
	"slices"
	"testing"

	"github.com/chartpack/chartpack/internal/generate/variant"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

func TestWhereTheLastSwitchWinsEachHasARegion(t *testing.T) {
	var samples []variant.Sample
	for on, winner := range []int64{0, 1, 2, 2} {
		samples = append(samples, variant.Sample{On: variant.Switches(on), Node: tree.NewInt(winner)})
	}
	want := []variant.Term{{Care: 2, On: 2}, {Care: 3, On: 1}, {Care: 3}}
	if got := variant.Decisions(samples); len(got) != 1 || !slices.Equal(got[0].Regions, want) || got[0].Between != nil {
		t.Errorf("got %+v, want the regions %v", got, want)
	}
}

func TestAGuessAsksForASampleInBetween(t *testing.T) {
	got := variant.Decisions([]variant.Sample{{On: 0}, {On: 0b1111, Node: tree.NewNull()}})
	if len(got) != 1 || got[0].Between == nil || *got[0].Between != 0b11 {
		t.Errorf("got %+v", got)
	}
}
