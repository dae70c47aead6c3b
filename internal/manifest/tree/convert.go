package tree

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// NewNumber returns f as it is after a trip through JSON, where a whole float is an integer.
func NewNumber(f float64) *Node {
	digits := strconv.FormatFloat(f, 'f', -1, 64)
	if _, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return NewInt(mustInt(digits))
	}
	if _, err := strconv.ParseUint(digits, 10, 64); err == nil {
		return &Node{Kind: Int, Text: digits}
	}
	text := strconv.FormatFloat(f, 'g', -1, 64)
	// YAML 1.1 readers take an exponent without a point for a string.
	if !strings.Contains(text, ".") {
		text = strings.Replace(text, "e", ".0e", 1)
	}
	return &Node{Kind: Float, Text: text}
}

// mustInt parses digits that are known to fit, which also turns "-0" into 0.
func mustInt(digits string) int64 {
	i, _ := strconv.ParseInt(digits, 10, 64)
	return i
}

// FromValue converts what a YAML or JSON decoder produced.
func FromValue(value any) (*Node, error) {
	switch v := value.(type) {
	case nil:
		return NewNull(), nil
	case bool:
		return NewBool(v), nil
	case string:
		return NewString(v), nil
	case int:
		return NewInt(int64(v)), nil
	case int64:
		return NewInt(v), nil
	case uint64:
		return &Node{Kind: Int, Text: strconv.FormatUint(v, 10)}, nil
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, fmt.Errorf("%v is not a number that Kubernetes can store; quote it", v)
		}
		return NewNumber(v), nil
	case []any:
		return listFromValues(v)
	case map[string]any:
		return mapFromValues(v)
	case map[any]any:
		return mapFromValues(v)
	}
	return nil, fmt.Errorf("a %T is not JSON data", value)
}

func listFromValues(values []any) (*Node, error) {
	items := make([]*Node, len(values))
	for i, value := range values {
		var err error
		if items[i], err = FromValue(value); err != nil {
			return nil, err
		}
	}
	return NewList(items...), nil
}

func mapFromValues[K comparable](values map[K]any) (*Node, error) {
	fields := make([]Field, 0, len(values))
	for key, value := range values {
		child, err := FromValue(value)
		if err != nil {
			return nil, err
		}
		text, ok := any(key).(string)
		if !ok {
			text = fmt.Sprint(key)
		}
		fields = append(fields, Field{text, child})
	}
	return NewMap(fields...), nil
}

// Value converts n to plain Go data, with integers as int64 where they fit. A bound node gives its identity.
func (n *Node) Value() any {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case Bool:
		return n.Text == "true"
	case Int, Float:
		if i, err := strconv.ParseInt(n.Text, 10, 64); err == nil {
			return i
		}
		if u, err := strconv.ParseUint(n.Text, 10, 64); err == nil {
			return u
		}
		f, _ := strconv.ParseFloat(n.Text, 64)
		return f
	case String:
		return n.Text
	case Map:
		values := make(map[string]any, len(n.Fields))
		for _, f := range n.Fields {
			values[f.Key] = f.Value.Value()
		}
		return values
	case List:
		values := make([]any, len(n.Items))
		for i, item := range n.Items {
			values[i] = item.Value()
		}
		return values
	case Bound:
		return map[string]any{"{{": n.Binding.Identity()}
	}
	return nil
}

// JSON returns n on one line.
func (n *Node) JSON() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(n.Value()) // Value returns only what JSON can encode.
	return strings.TrimSuffix(text.String(), "\n")
}
