package drift

import "slices"

const unpaired = -1

// pairing finds, in rounds, the chart's twin of each item of one of the source's lists.
type pairing[T any] struct {
	source, chart []T
	// twin has, for each of the source's items, the index of the chart's. isTaken is by that index.
	twin    []int
	isTaken []bool
}

func newPairing[T any](source, chart []T) *pairing[T] {
	return &pairing[T]{source, chart, slices.Repeat([]int{unpaired}, len(source)), make([]bool, len(chart))}
}

// by pairs the items that have the same key, in their order. An empty key pairs nothing.
func (p *pairing[T]) by(key func(T) string) { p.pair(key, false) }

// ifUnique is by for a key that only one item of each side has.
func (p *pairing[T]) ifUnique(key func(T) string) { p.pair(key, true) }

func (p *pairing[T]) pair(key func(T) string, mustBeUnique bool) {
	inSource, inChart := map[string][]int{}, map[string][]int{}
	for i, item := range p.source {
		if p.twin[i] == unpaired {
			k := key(item)
			inSource[k] = append(inSource[k], i)
		}
	}
	for j, item := range p.chart {
		if !p.isTaken[j] {
			k := key(item)
			inChart[k] = append(inChart[k], j)
		}
	}
	for k, own := range inSource {
		if others := inChart[k]; k != "" && (!mustBeUnique || len(own) == 1 && len(others) == 1) {
			for n := range min(len(own), len(others)) {
				p.twin[own[n]], p.isTaken[others[n]] = others[n], true
			}
		}
	}
}

// where pairs the items that fit.
func (p *pairing[T]) where(fits func(source, chart T) bool) {
	for i, item := range p.source {
		for j := 0; j < len(p.chart) && p.twin[i] == unpaired; j++ {
			if !p.isTaken[j] && fits(item, p.chart[j]) {
				p.twin[i], p.isTaken[j] = j, true
			}
		}
	}
}

// of returns the twin of the source's item at i, or the zero value.
func (p *pairing[T]) of(i int) (twin T) {
	if p.twin[i] != unpaired {
		twin = p.chart[p.twin[i]]
	}
	return twin
}

func (p *pairing[T]) onlyInChart() (items []T) {
	for j, item := range p.chart {
		if !p.isTaken[j] {
			items = append(items, item)
		}
	}
	return items
}
