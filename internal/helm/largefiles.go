package helm

import "helm.sh/helm/v4/pkg/chart/common"

// A worker keeps the large files that it was sent, mostly CRDs, as sending them takes longer than the render.
const (
	largeFile = 32 << 10
	maxKept   = 64 << 20
)

// keptFile is a file of a chart by its number among those that the worker keeps. Only its first job has the data.
type keptFile struct {
	Name       string
	IsTemplate bool
	Number     int
	Data       []byte
}

// sentFiles is what one worker keeps. A chart's data never changes, so its place in memory names it.
type sentFiles struct {
	numbers map[dataPlace]int
	bytes   int
}

type dataPlace struct {
	start  *byte
	length int
}

// takeOut moves the large files of a tree to its Kept lists.
func (s *sentFiles) takeOut(t *chartTree) {
	small := func(files []*common.File, areTemplates bool) (rest []*common.File) {
		for _, file := range files {
			if kept, isKept := s.keep(file.Data); isKept {
				kept.Name, kept.IsTemplate = file.Name, areTemplates
				t.Kept = append(t.Kept, kept)
			} else {
				rest = append(rest, file)
			}
		}
		return rest
	}
	t.Chart.Templates, t.Chart.Files = small(t.Chart.Templates, true), small(t.Chart.Files, false)
	for _, subchart := range t.Subcharts {
		s.takeOut(subchart)
	}
}

func (s *sentFiles) keep(data []byte) (keptFile, bool) {
	if len(data) < largeFile {
		return keptFile{}, false
	}
	place := dataPlace{&data[0], len(data)}
	if number, sent := s.numbers[place]; sent {
		return keptFile{Number: number}, true
	}
	if s.bytes+len(data) > maxKept {
		return keptFile{}, false
	}
	number := len(s.numbers)
	s.numbers[place], s.bytes = number, s.bytes+len(data)
	return keptFile{Number: number, Data: data}, true
}

// putBack undoes takeOut in the worker, which has the data of earlier jobs in kept.
func (t *chartTree) putBack(kept map[int][]byte) {
	for _, file := range t.Kept {
		if file.Data != nil {
			kept[file.Number] = file.Data
		}
		list := &t.Chart.Files
		if file.IsTemplate {
			list = &t.Chart.Templates
		}
		*list = append(*list, &common.File{Name: file.Name, Data: kept[file.Number]})
	}
	for _, subchart := range t.Subcharts {
		subchart.putBack(kept)
	}
}
