package chartdir

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/generate/alias"
	"github.com/chartpack/chartpack/internal/generate/bind"
	"github.com/chartpack/chartpack/internal/generate/values"
)

// StarterValues reads what the starter says of its values, for aliases to build on.
func (f *Folder) StarterValues() (*values.Starter, error) {
	return values.ReadStarter(f.starter.place("values.yaml"), textfile.Decode(f.files["values.yaml"]),
		f.files["values.schema.json"], f.used)
}

// AddValueAliases writes the aliases' program, and returns the step that runs it.
func (f *Folder) AddValueAliases(program *alias.Program) bind.Expr {
	helpers := bind.Helpers(f.name)
	data, err := program.JSON()
	f.fail(err)
	f.Add(HelpersDir+"_aliasdata.tpl", fmt.Appendf(nil,
		"{{/*\nThe aliases, for the applyAliases helper.\n*/}}\n{{- define %s }}\n%s\n{{- end }}\n",
		helpers.Name("aliases"), bind.Escape(data)), "the aliases")
	if f.usesAll && len(program.Claims) > 0 || slices.ContainsFunc(program.Claims, f.mayRead) {
		f.showUsersValues()
	}
	return helpers.Include("applyAliases", bind.Root)
}

func (f *Folder) mayRead(claim alias.Claim) bool {
	return slices.ContainsFunc(f.used, func(key values.Key) bool {
		shorter := min(len(key), len(claim.Key))
		return slices.Equal(key[:shorter], claim.Key[:shorter])
	})
}

// showUsersValues lets the starter's templates see the user's content at the keys where the generated ones see a built-in value.
// Their lines keep their numbers.
func (f *Folder) showUsersValues() {
	const (
		enter = `{{ $chartpackValues := $.Values }}{{ $_ := set $ "Values" ($.StarterValues | default $.Values) }}`
		leave = `{{ $_ := set $ "Values" $chartpackValues }}`
	)
	for _, file := range slices.Sorted(maps.Keys(f.starter.files)) {
		if text := string(f.files[file]); strings.HasPrefix(file, "templates/") && !strings.HasPrefix(path.Base(file), "_") &&
			strings.Contains(text, "{{") {
			body := strings.TrimRight(text, "\n")
			f.files[file] = []byte(enter + body + leave + text[len(body):])
		}
	}
}
