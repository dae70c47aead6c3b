package bind

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Template is one object, ready to be written. Its file defines the manifest
// and then hands it to a helper, which applies overrides and patches to it.
type Template struct {
	Helpers Helpers
	// Name is the name of the definition.
	Name string
	// Comment heads the file. It must not contain users' text.
	Comment string
	Locals  []Argument
	Tree    *tree.Node
	// When is the condition under which the object is rendered.
	When Expr
	// Helper renders the object, given these Arguments besides the root and Name.
	Helper    string
	Arguments []Argument
}

// Argument is a named expression, or a named group of further arguments.
type Argument struct {
	Name    string
	Value   Expr
	Entries []Argument
	// Items makes it a list, with one item a line.
	Items []Expr
}

// Compactly writes with ever less indentation until the text fits in a file, or cannot shrink further.
func Compactly(write func(flowFrom int) []byte) []byte {
	var text []byte
	for _, flowFrom := range []int{0, 16, 2} {
		if text = write(flowFrom); len(text) <= chartmeta.MaxFileSize {
			break
		}
	}
	return text
}

// Write returns the template's two halves, which may share a file or not.
func (t Template) Write() (definition, use []byte) {
	root, integers := t.protectIntegers()
	definition = Compactly(func(flowFrom int) []byte {
		e := newEmitter(t.Helpers)
		e.FlowFrom = flowFrom
		if t.Comment != "" {
			e.Line(0, "{{- /*\n"+t.Comment+"\n*/}}")
		}
		e.control(0, "define %s", Quote(t.Name))
		for _, local := range t.Locals {
			e.control(0, "%s := %s", local.Name, local.Value)
		}
		e.Document(root)
		e.control(0, "end")
		return e.Bytes()
	})
	arguments := append([]Argument{{Name: "root", Value: Root}, {Name: "template", Value: Quote(t.Name)}}, t.Arguments...)
	if len(integers) > 0 {
		arguments = append(arguments, Argument{Name: "integers", Value: List(integers...)})
	}
	return definition, t.use(arguments)
}

func (t Template) use(arguments []Argument) []byte {
	e := newEmitter(t.Helpers)
	if t.When != "" {
		e.control(0, "if %s", t.When)
	}
	e.control(0, "%s", t.Helpers.Include(t.Helper, dict(arguments, 0)))
	if t.When != "" {
		e.control(0, "end")
	}
	return e.Bytes()
}

// Dict returns a map of arguments on one line.
func Dict(arguments ...Argument) Expr {
	var operands []Expr
	for _, argument := range arguments {
		operands = append(operands, Quote(argument.Name), argument.Value)
	}
	return Call("dict", operands...)
}

func dict(arguments []Argument, indent int) Expr {
	var text strings.Builder
	text.WriteString("dict")
	for _, argument := range arguments {
		value := argument.Value
		if argument.Entries != nil {
			value = dict(argument.Entries, indent+2)
		}
		if argument.Items != nil {
			value = "list"
			for _, item := range argument.Items {
				value += Expr("\n" + strings.Repeat(" ", indent+4) + item.operand())
			}
		}
		text.WriteString("\n" + strings.Repeat(" ", indent+2) + string(Quote(argument.Name)) + " " + value.operand())
	}
	return Expr(text.String())
}

// IsExactAsFloat reports whether n survives Helm, which reads every number as a float64.
func IsExactAsFloat(n *tree.Node) bool {
	const exactUpTo = 1 << 53
	if n.Kind != tree.Int || len(n.Text) < len("9007199254740992") {
		return true
	}
	i, err := strconv.ParseInt(n.Text, 10, 64)
	return err == nil && -exactUpTo <= i && i <= exactUpTo
}

// protectIntegers hides the integers that the helper would round when it parses the manifest to patch it.
func (t Template) protectIntegers() (root *tree.Node, integers []string) {
	var protect func(*tree.Node) *tree.Node
	protect = func(n *tree.Node) *tree.Node {
		return n.Rewrite(func(_ tree.Path, n *tree.Node) (*tree.Node, bool) {
			switch binding := n.Binding.(type) {
			case Keyed:
				return tree.NewBound(Keyed{binding.Key, protect(binding.Value)}), false
			case Choice:
				binding = slices.Clone(binding)
				for i := range binding {
					binding[i].Node = protect(binding[i].Node)
				}
				return tree.NewBound(binding), false
			}
			if IsExactAsFloat(n) {
				return n, true
			}
			integers = append(integers, n.Text)
			return t.Helpers.Print("integer", Quote(n.Text)), false
		})
	}
	root = protect(t.Tree)
	slices.Sort(integers)
	return root, slices.Compact(integers)
}
