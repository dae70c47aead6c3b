package tree

// Overlay merges one tree into another, as Helm does with values: maps merge, and all else is replaced.
func Overlay(under, over *Node) *Node {
	if over == nil {
		return under
	}
	if !under.Is(Map) || !over.Is(Map) {
		return over
	}
	for _, field := range over.Fields {
		under = under.With(Overlay(under.Get(field.Key), field.Value), field.Key)
	}
	return under
}

// MergePatch returns the JSON merge patch that turns one map into another.
func MergePatch(from, to *Node) *Node {
	if !from.Is(Map) || !to.Is(Map) {
		return to
	}
	var fields []Field
	for _, field := range from.Fields {
		if to.Get(field.Key) == nil {
			fields = append(fields, Field{Key: field.Key, Value: NewNull()})
		}
	}
	for _, field := range to.Fields {
		if before := from.Get(field.Key); !Equal(before, field.Value) {
			fields = append(fields, Field{Key: field.Key, Value: MergePatch(before, field.Value)})
		}
	}
	return NewMap(fields...)
}
