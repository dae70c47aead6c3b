package compat

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// api describes packages as their callers see them. A type goes by its public name, wherever it is declared.
type api struct {
	names map[*types.TypeName]string
	// open has the types without a public name that are being described, since they may contain themselves.
	open  map[*types.TypeName]bool
	lines []string
}

// describeAPI lists what the packages export. A type with several names goes by the released one.
func describeAPI(packages []*types.Package, released []string) []string {
	a := api{names: map[*types.TypeName]string{}, open: map[*types.TypeName]bool{}}
	var exported []types.Object
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				exported = append(exported, object)
			}
		}
	}
	for _, object := range exported {
		_, isType := object.(*types.TypeName)
		named, ok := types.Unalias(object.Type()).(*types.Named)
		if !isType || !ok || !isOurs(named) {
			continue
		}
		name := publicName(object)
		if a.names[named.Obj()] == "" || slices.ContainsFunc(released, func(line string) bool { return strings.HasPrefix(line, name+": ") }) {
			a.names[named.Obj()] = name
		}
	}
	for _, object := range exported {
		name := publicName(object)
		switch object := object.(type) {
		case *types.Const:
			a.add(name, "const "+a.spell(name, object.Type())+" = "+object.Val().ExactString())
		case *types.Var:
			a.add(name, "var "+a.spell(name, object.Type()))
		case *types.Func:
			a.add(name, a.spell(name, object.Type()))
		case *types.TypeName:
			if named, ok := types.Unalias(object.Type()).(*types.Named); ok && isOurs(named) {
				a.add(name, "type "+a.define(name, named))
			} else {
				a.add(name, "type = "+a.spell(name, object.Type()))
			}
		}
	}
	return a.lines
}

func publicName(object types.Object) string { return object.Pkg().Name() + "." + object.Name() }

func isOurs(t *types.Named) bool {
	return t.Obj().Pkg() != nil && strings.HasPrefix(t.Obj().Pkg().Path(), module+"/")
}

func (a *api) add(name, description string) { a.lines = append(a.lines, name+": "+description) }

// define lists the methods and fields of t under name, and spells its underlying type.
func (a *api) define(name string, t *types.Named) string {
	if !types.IsInterface(t) {
		onValue := types.NewMethodSet(t)
		for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
			if !method.Obj().Exported() {
				continue
			}
			at := name + "." + method.Obj().Name()
			signature := a.spell(at, method.Type())
			a.add("*"+at, "method "+signature)
			if onValue.Lookup(nil, method.Obj().Name()) != nil {
				a.add(at, "method "+signature)
			}
		}
	}
	return a.spell(name, t.Underlying())
}

// spell writes a type without the names of parameters. What has no public name is listed under at.
func (a *api) spell(at string, t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return a.spellNamed(at, t)
	case *types.Pointer:
		return "*" + a.spell(at, t.Elem())
	case *types.Slice:
		return "[]" + a.spell(at, t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), a.spell(at, t.Elem()))
	case *types.Map:
		return "map[" + a.spell(at, t.Key()) + "]" + a.spell(at, t.Elem())
	case *types.Signature:
		results := a.spellAll(at, t.Results(), false)
		if results != "" {
			results = " (" + results + ")"
		}
		return "func(" + a.spellAll(at, t.Params(), t.Variadic()) + ")" + results
	case *types.Struct:
		// A field that moves into an embedded struct counts as gone, since a literal can no longer set it.
		for field := range t.Fields() {
			if name := at + "." + field.Name(); field.Exported() && field.Embedded() {
				a.add(name, "embedded "+a.spell(name, field.Type()))
			} else if field.Exported() {
				a.add(name, "field "+a.spell(name, field.Type()))
			}
		}
		return "struct"
	case *types.Interface:
		// All methods share one line, since a new one breaks every implementation.
		var methods []string
		for method := range t.Methods() {
			methods = append(methods, method.Name()+" "+a.spell(at+"."+method.Name(), method.Type()))
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	case *types.Basic:
		return types.Typ[t.Kind()].Name() // byte is uint8
	default:
		return t.String()
	}
}

func (a *api) spellNamed(at string, t *types.Named) string {
	name := a.names[t.Obj()]
	switch {
	case name != "":
	case !isOurs(t):
		name = t.Obj().Name()
		if pkg := t.Obj().Pkg(); pkg != nil {
			name = pkg.Path() + "." + name
		}
	case a.open[t.Obj()]:
		return "itself"
	default:
		a.open[t.Obj()] = true
		defer delete(a.open, t.Obj())
		return "unnamed " + a.define(at, t)
	}
	for argument := range t.TypeArgs().Types() {
		name += "[" + a.spell(at, argument) + "]"
	}
	return name
}

func (a *api) spellAll(at string, tuple *types.Tuple, variadic bool) string {
	var spelled []string
	for variable := range tuple.Variables() {
		spelled = append(spelled, a.spell(at, variable.Type()))
	}
	if last := len(spelled) - 1; variadic {
		spelled[last] = "..." + strings.TrimPrefix(spelled[last], "[]")
	}
	return strings.Join(spelled, ", ")
}
