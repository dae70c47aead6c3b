package compat

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"sigs.k8s.io/yaml"
)

const root = "../../.."

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyAdditionsPass(t *testing.T) {
	got := losses([]string{"kept: int", "removed: int", "retyped: int"}, []string{"added: int", "kept: int", "retyped: string"})
	want := []string{"removed was released as int, and is gone", "retyped was released as int, and is now string"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheActionKeepsItsInputsAndOutputs(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(root, "action.yml"))
	must(t, err)
	var action struct {
		Inputs map[string]struct {
			Default  string
			Required bool
		}
		Outputs map[string]struct{ Value string }
	}
	must(t, yaml.Unmarshal(text, &action))

	var today, required []string
	for name, input := range action.Inputs {
		today = append(today, "input "+name+": default "+strconv.Quote(input.Default))
		if input.Required {
			required = append(required, name)
		}
	}
	for name, output := range action.Outputs {
		if output.Value != "" {
			today = append(today, "output "+name+": set")
		}
	}
	ListIn(root, "action").Check(t, today)
	if len(required) > 0 {
		t.Errorf("a released workflow may give no input, but %v are required", required)
	}
}
