package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/configure"
	"github.com/chartpack/chartpack/internal/generate/values"
	"github.com/chartpack/chartpack/internal/helm/chartmeta"
	"github.com/chartpack/chartpack/internal/manifest/object"
	"github.com/chartpack/chartpack/internal/manifest/tree"
)

// Plain describes a chart without built-in values. Its templates read only what the maintainer has asked for.
type Plain struct {
	// StoodIn are the source's objects that the starter renders.
	StoodIn []*object.Object
	// HasAliases means that any object may be changed once it is rendered.
	HasAliases bool
	// SwitchesCRDs means that a profile leaves the CRDs out.
	SwitchesCRDs bool
	// HasFile reports whether the starter has a file at that path, and Reads whether it heeds a top-level value.
	HasFile, Reads func(string) bool
}

// asksForData reports whether the object is a Secret that takes its data from values.
func (d *Draft) asksForData() bool {
	return slices.ContainsFunc(d.Variants, configure.HasPlaceholderValues)
}

func (b *binder) bindPlainObjects() {
	for _, d := range b.Drafts {
		b.bindPlainObject(d)
	}
	b.followSecretNames()
	b.keepOwnedFields()
}

func (b *binder) bindPlainObject(d *Draft) {
	isConstant := func() bool {
		return d.presence == "" && len(d.trees) == 1 && len(d.overrides) == 0 && !d.trees[0].HasBindings()
	}
	switch {
	case d.Templated != nil:
	case d.key != nil:
		b.bindSecret(d)
	case !d.IsCRD():
		b.bindJobMode(d)
	case b.Plain.SwitchesCRDs:
		d.when = append(d.when, b.once(crdsKey.Child("enabled"), values.Value{
			Description: "Install the CustomResourceDefinitions.", Default: tree.NewBool(true), Schema: boolean(),
		}))
	case b.StaticCRDs && isConstant():
		d.Static, d.StaticObject = true, d.WithTree(d.trees[0])
	}
}

// freeFileName returns name, or another if the starter has a file of that name.
func (b *binder) freeFileName(name string, others []string) string {
	free, stem := name, strings.TrimSuffix(name, ".yaml")
	isTaken := func() bool {
		return b.Plain.HasFile("templates/"+free) || b.Plain.HasFile("crds/"+free) || free != name && slices.Contains(others, free)
	}
	for number := 2; b.Plain != nil && isTaken(); number++ {
		free = stem + "-" + strconv.Itoa(number) + ".yaml"
	}
	return free
}

// unlessStarterRenders returns the condition under which none of the starter's templates renders the object too.
// The build knows that only for the values that it has tried.
func (b *binder) unlessStarterRenders(d *Draft) bind.Expr {
	if b.MayRender == nil || len(b.MayRender(d.Kind)) == 0 {
		return ""
	}
	namespace := bind.Quote("")
	if d.Namespace != "" && d.Namespace != b.Home {
		namespace = b.textAt(d.Object, "metadata", "namespace")
	}
	return bind.Not(b.helpers.Include("starterRenders",
		bind.Root, bind.Quote(d.Kind), namespace, b.textAt(d.Object, "metadata", "name"), bind.List(b.MayRender(d.Kind)...)))
}

// preparePlainNames works the names out from only those overrides that the starter heeds too.
func (b *binder) preparePlainNames() {
	const context = bind.Expr("$naming")
	heeded := []bind.Expr{bind.Values}
	for _, key := range []string{chartmeta.NameOverride, chartmeta.FullnameOverride} {
		if b.Plain.Reads(key) {
			heeded = append(heeded, bind.Quote(key))
		}
	}
	b.NameSteps = []bind.Expr{
		context + " := " + bind.Call("dict", `"Values"`, bind.Call("pick", heeded...), `"Release"`, ".Release", `"Chart"`, ".Chart"),
		b.helpers.Include("prepareNames", context, bind.Quote(b.Naming.Own.Fullname), dictOf(b.names.rivals), dictOf(b.names.entries)),
		`$_ := merge $ (omit ` + context + ` "Values" "Release" "Chart")`,
	}
}
