package index

import (
	"encoding/json"
	"slices"
)

// jsonDocument is an index as `helm repo index --json` writes it.
type jsonDocument struct {
	fields  map[string]json.RawMessage
	entries map[string][]json.RawMessage
}

func parseJSON(data []byte, read *header) (document, error) {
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
