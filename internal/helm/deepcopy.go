package helm

import (
	"reflect"

	"github.com/mitchellh/copystructure"
	"helm.sh/helm/v4/pkg/chart/common"
)

// deepCopy gives what Sprig's does. That one visits each byte of each file when a template copies its context, which takes
// longer than a hundred renders. This one shares the bytes, which no template can change.
func deepCopy(content any) (any, error) {
	switch content := content.(type) {
	case string, bool, int, int64, float64, []byte:
		return content, nil
	case common.Values:
		copied, err := copyMap(content)
		return common.Values(copied), err
	case map[string]any:
		return copyMap(content)
	}
	if files := reflect.ValueOf(content); files.Kind() == reflect.Map && files.Type().Elem() == reflect.TypeFor[[]byte]() {
		return content, nil
	}
	return copystructure.Copy(content)
}

func copyMap(fields map[string]any) (copied map[string]any, err error) {
	if fields != nil {
		copied = make(map[string]any, len(fields))
	}
	for key, content := range fields {
		if copied[key] = nil; content != nil && err == nil {
			copied[key], err = deepCopy(content)
		}
	}
	return copied, err
}
