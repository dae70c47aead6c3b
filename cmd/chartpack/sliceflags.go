package main

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/command/split"
)

// sliceFlags are kubectl-slice's flags, and those that say how to build a kustomization.
type sliceFlags struct {
	split.Options
	output                                            split.Output
	config, restrictor                                string
	stdout, dryRun, tripleDash, removeComments, debug bool
}

func addSliceFlags(cmd *cobra.Command) *sliceFlags {
	f, flags := &sliceFlags{}, cmd.Flags()
	flags.StringVarP(&f.Input.File, "input-file", "f", "", "read `FILE`; - or none means standard input")
	flags.StringVarP(&f.Input.Folder, "input-folder", "d", "", "read the YAML files in `DIR`")
	flags.StringSliceVar(&f.Input.Extensions, "extensions", split.DefaultExtensions(), "read the files of --input-folder that have these `EXTENSIONS`")
	flags.BoolVarP(&f.Input.Recurse, "recurse", "r", false, "also read the folders below --input-folder")
	flags.StringVar(&f.restrictor, "load-restrictor", "LoadRestrictionsRootOnly", "with LoadRestrictionsNone, SOURCE may load files from outside its folder")
	flags.BoolVar(&f.Input.Load.EnableHelm, "enable-helm", false, "let SOURCE inflate helmCharts with the helm program")
	completeWith(cmd, "load-restrictor", "LoadRestrictionsRootOnly", "LoadRestrictionsNone")

	flags.StringVarP(&f.output.Dir, "output-dir", "o", "", "write the files to `DIR`")
	flags.StringVarP(&f.Template, "template", "t", split.DefaultTemplate, "name each document's file with this Go `TEMPLATE`")
	flags.BoolVar(&f.output.Prune, "prune", false, "delete everything else in the output folder")
	flags.BoolVar(&f.tripleDash, "include-triple-dash", false, "start each file with ---")
	flags.BoolVar(&f.stdout, "stdout", false, "print the documents, and write no files")
	flags.BoolVar(&f.removeComments, "remove-comments", false, "leave out the comments by which --stdout names the files")
	flags.BoolVar(&f.SortByKind, "sort-by-kind", false, "put the files in Helm's install order")
	flags.BoolVar(&f.dryRun, "dry-run", false, "list the files, and write nothing")

	addPatterns := func(flag, verb string, patterns *split.Patterns) {
		flags.StringSliceVar(&patterns.Objects, flag, nil, verb+" the objects that match `KIND/NAME`, with wildcards")
		flags.StringSliceVar(&patterns.Kinds, flag+"-kind", nil, verb+" the kinds that match `PATTERN`")
		flags.StringSliceVar(&patterns.Names, flag+"-name", nil, verb+" the names that match `PATTERN`")
		flags.StringSliceVar(&patterns.Groups, flag+"-group", nil, verb+" the API groups that match `PATTERN`")
	}
	addPatterns("include", "keep", &f.Filters.Include)
	addPatterns("exclude", "leave out", &f.Filters.Exclude)
	flags.BoolVarP(&f.Filters.SkipOthers, "skip-non-k8s", "s", false, "leave out documents that lack an apiVersion, a kind or a name")
	flags.BoolVar(&f.Filters.AllowEmptyKinds, "allow-empty-kinds", false, "let the filters judge documents that have no kind")
	flags.BoolVar(&f.Filters.AllowEmptyNames, "allow-empty-names", false, "let the filters judge documents that have no name")

	flags.StringVarP(&f.config, "config", "c", "", "take flags from `FILE`, a config of kubectl-slice")
	flags.BoolVar(&f.debug, "debug", false, "say which documents are left out, and why")
	return f
}

// fillIn sets each flag that was not passed from its variable, or else from the config.
func (f *sliceFlags) fillIn(flags *pflag.FlagSet, ui *console) (err error) {
	var settings map[string]string
	if f.config != "" {
		if settings, err = split.ReadConfig(f.config); err != nil {
			return err
		}
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		if slices.Contains([]string{"config", "help", "version"}, flag.Name) {
			return
		}
		key := strings.ReplaceAll(flag.Name, "-", "_")
		origin := "KUBECTL_SLICE_" + strings.ToUpper(key)
		value, found := os.LookupEnv(origin)
		if !found {
			origin = f.config + ": " + key
			value, found = settings[key]
		}
		delete(settings, key)
		isSwitch := flag.Value.Type() == "bool"
		if !found || flag.Changed || err != nil || isSwitch && value == "" {
			return
		}
		if invalid := flag.Value.Set(value); invalid != nil && isSwitch {
			err = usagef("%s is %q; write true or false", origin, value)
		} else if invalid != nil {
			err = usagef("%s is not a list with commas between its items: %v", origin, invalid)
		}
	})
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		ui.warn(f.config + ": the key " + key + " is ignored; the keys are the names of the flags, with _ for -")
	}
	return err
}

// settle checks the flags against each other, and completes the input and the output.
func (f *sliceFlags) settle(source string, ui *console) error {
	in := &f.Input
	switch {
	case in.File != "" && in.Folder != "", source != "" && in.File+in.Folder != "":
		return usagef("pass only one of SOURCE, --input-file and --input-folder")
	case f.stdout && f.output.Dir != "":
		return usagef("pass either --stdout or --output-dir, not both")
	case f.stdout && ui.json:
		return usagef("pass either --stdout or --json, not both")
	case !f.stdout && f.output.Dir == "":
		return usagef("say where the documents go, with --output-dir DIR or --stdout")
	case f.restrictor != "LoadRestrictionsRootOnly" && f.restrictor != "LoadRestrictionsNone":
		return usagef("--load-restrictor takes LoadRestrictionsRootOnly or LoadRestrictionsNone")
	case source != "" && source != "-" && localfs.IsDir(source):
		in.Source = source
	case source != "":
		in.File = source
	}
	in.Stdin, in.Load.Unrestricted = ui.stdin, f.restrictor == "LoadRestrictionsNone"
	return nil
}
