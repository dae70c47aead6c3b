package index

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// jsonDocument is an index as `helm repo index --json` writes it.
type jsonDocument struct {
	fields  map[string]json.RawMessage
	entries map[string][]json.RawMessage
}

func parseJSON(data []byte, read *header) (document, error) {
	if err := checkKeys(data); err != nil {
		return nil, err
	}
	var parsed jsonDocument
	if err := json.Unmarshal(data, read); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &parsed.fields); err != nil {
		return nil, err
	}
	if read.Entries == nil {
		parsed.entries = map[string][]json.RawMessage{}
		return &parsed, nil
	}
	return &parsed, json.Unmarshal(parsed.fields["entries"], &parsed.entries)
}

// checkKeys refuses a key that any object of valid JSON repeats. Only its last value would be read, and a rewrite would lose the others.
func checkKeys(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	line := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	var checkValue func() error
	checkValue = func() error {
		start, err := decoder.Token()
		if _, nests := start.(json.Delim); err != nil || !nests {
			return err
		}
		offsets := map[json.Token]int64{}
		for decoder.More() {
			if start == json.Delim('{') {
				key, err := decoder.Token()
				if err != nil {
					return err
				}
				if first, repeated := offsets[key]; repeated {
					return fmt.Errorf("line %d: the key %q is already on line %d", line(decoder.InputOffset()), key, line(first))
				}
				offsets[key] = decoder.InputOffset()
			}
			if err := checkValue(); err != nil {
				return err
			}
		}
		_, err = decoder.Token()
		return err
	}
	return checkValue()
}

func (d *jsonDocument) insert(chartName string, position int, entry json.RawMessage) error {
	d.entries[chartName] = slices.Insert(d.entries[chartName], position, entry)
	return nil
}

func (d *jsonDocument) encode(generated string) ([]byte, error) {
	fields := map[string]any{}
	for key, value := range d.fields {
		fields[key] = value
	}
	fields["entries"], fields["generated"] = d.entries, generated
	data, err := json.MarshalIndent(fields, "", "  ")
	return append(data, '\n'), err
}
