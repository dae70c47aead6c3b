//go:build corpus && takeover

package e2e

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/chartpack/chartpack/internal/testenv"
)

const (
	// leastRoles is the share of the paired roles, in percent, that must follow the source.
	leastRoles = 60
	// mostTime is what init may use for a chart of up to 300 values. A larger one gets more, in proportion.
	mostTime      = 15 * time.Second
	mixesPerChart = 8
)

// publicChart is a row of testdata/takeover/charts.tsv.
type publicChart struct {
	name, old string
	// source is the kustomization, followed by the flags that kustomize and chartpack need for it.
	source []string
	// home has the flag that names the home namespace, if the corpus knows it.
	home []string
}

// readPublicChart takes NAME and the chart's folder, and for a project that is not in the corpus also its
// repository, commit, kustomization and any flags.
func readPublicChart(t *testing.T, charts string, row []string) publicChart {
	t.Helper()
	dir := filepath.Join(charts, row[0])
	if len(row) > 2 {
		return publicChart{row[0], filepath.Join(dir, row[1]), append([]string{filepath.Join(dir, row[4])}, row[5:]...), nil}
	}
	tree := testenv.CorpusTree(t, row[0])
	return publicChart{row[0], dir, append([]string{tree.Entry}, tree.Flags...), []string{"--home-namespace", tree.Namespace}}
}

// file returns the flag for the chart's values file in a folder of testdata/takeover, if it has one.
func (c publicChart) file(folder string) []string {
	path := testenv.Root("testdata", "takeover", folder, c.name+".yaml")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return []string{"--values=" + path}
}

// share is a count, and how many of those are good.
type share struct{ good, all int }

func (s *share) count(isGood bool) {
	if s.all++; isGood {
		s.good++
	}
}

func (s share) String() string { return fmt.Sprintf("%d of %d", s.good, s.all) }

// takeoverFigures is a row of the table.
type takeoverFigures struct{ renders, roles, objects, changes, upgrades share }

func (f *takeoverFigures) columns() []*share {
	return []*share{&f.renders, &f.roles, &f.objects, &f.changes, &f.upgrades}
}

func (f *takeoverFigures) String() string {
	return fmt.Sprintf("%s | %s | %s | %s | %s", f.renders, f.roles, f.objects, f.changes, f.upgrades)
}

// TestTakingOverFromPublicCharts prints the table of docs/takeover.md.
func TestTakingOverFromPublicCharts(t *testing.T) {
	charts := os.Getenv("CHARTS")
	if charts == "" {
		t.Fatal("CHARTS must name the folder that scripts/fetch-charts.sh filled; make takeover does both")
	}
	table := "| Chart | Values | Equal renders | Roles that follow | Objects generated | Changes caught | Upgrades | init |\n" +
		"|---|--:|--:|--:|--:|--:|--:|--:|\n"
	var total takeoverFigures
	for line := range strings.Lines(testenv.ReadFile(t, testenv.Root("testdata", "takeover", "charts.tsv"))) {
		row := strings.Fields(line)
		t.Run(row[0], func(t *testing.T) {
			c := readPublicChart(t, charts, row)
			result := "init or build fails | | | | | |"
			defer func() { table += "| " + c.name + " | " + result + " |\n" }()
			o := takeOver(t, c.old, slices.Concat(c.source, c.home)...)
			o.required = c.file("required")
			leaves := leavesOf(nil, testenv.ParseMap(t, testenv.ReadFile(t, filepath.Join(c.old, "values.yaml"))))
			if most := mostTime * time.Duration(max(len(leaves), 300)) / 300; o.processorTime > most {
				t.Errorf("init used %s for %d values", o.processorTime, len(leaves))
			}
			figures := o.measure(t, c, leaves)
			for i, column := range figures.columns() {
				total.columns()[i].good += column.good
				total.columns()[i].all += column.all
			}
			result = fmt.Sprintf("%d | %s | %.1f s", len(leaves), figures, o.processorTime.Seconds())
		})
	}
	t.Logf("\n%s| All | | %s | |", table, &total)
	if 100*total.roles.good < leastRoles*total.roles.all {
		t.Errorf("only %s paired roles follow the source", total.roles)
	}
}

func (o takeover) measure(t *testing.T, c publicChart, leaves []valueLeaf) *takeoverFigures {
	t.Helper()
	figures := &takeoverFigures{objects: share{all: len(o.report.OnlyInChart)}}
	for _, pair := range o.report.Pairs {
		if figures.objects.count(pair.FollowsSource); strings.Contains(pair.Object, "Role/") {
			figures.roles.count(pair.FollowsSource)
		}
	}
	t.Run("renders", func(t *testing.T) {
		for i, use := range o.uses(t, c, leaves) {
			renders := true
			isEqual := t.Run(fmt.Sprint(i), func(t *testing.T) {
				renders = o.expectEqual(t, testenv.New(t).WithHelm(testenv.Helms[i%2]), use)
			})
			if renders || !isEqual {
				figures.renders.count(isEqual)
			}
		}
		// The drift file holds for later releases.
		o.project.For(t).Build(o.chart.Name, "--version", "v98.7.6")
	})
	t.Run("changes", func(t *testing.T) { figures.changes = o.changeSource(t, c) })
	t.Run("upgrades", func(t *testing.T) {
		for _, helm := range testenv.Helms {
			figures.upgrades.count(t.Run(helm, func(t *testing.T) {
				o.expectUpgrade(t, testenv.New(t).WithHelm(helm).WithCluster(testenv.StartCluster(t)), c.file("values")...)
			}))
		}
	})
	return figures
}

// uses has the defaults under several release names, each values file, and seeded mixes of values.
func (o takeover) uses(t *testing.T, c publicChart, leaves []valueLeaf) (uses []oldUse) {
	t.Helper()
	releases := []string{"blue", o.chart.Name, "my-" + o.chart.Name + "-2", strings.Repeat("long-", 10) + "end"}
	for _, release := range releases {
		uses = append(uses, oldUse{release, nil})
	}
	flags := [][]string{{"--is-upgrade", "--set=nameOverride=other"}, {"--set=fullnameOverride=whole,retiredOption=true"}, c.file("values")}
	for _, pattern := range []string{"ci/*.yaml", "values*.yaml"} {
		files, err := filepath.Glob(filepath.Join(o.old, pattern))
		testenv.Must(t, err)
		for _, file := range files {
			flags = append(flags, []string{"--values=" + file})
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range mixesPerChart {
		// A mix that the old chart refuses shows little, so the next has fewer values. The first is compared all the same.
		for among := leaves; ; among = halfOf(among, random) {
			mix := []string{o.project.Values(testenv.JSON(mixOf(among, random)))}
			_, err := renderLeniently(o.project.For(t), o.old, oldUse{"blue", slices.Concat(o.required, mix)})
			if err == nil || len(among) == len(leaves) {
				flags = append(flags, mix)
			}
			if err == nil || len(among) == 0 {
				break
			}
		}
	}
	for i, own := range flags {
		uses = append(uses, oldUse{releases[i%len(releases)], own})
	}
	return uses
}

type valueLeaf struct {
	key     []string
	content any
}

func leavesOf(above []string, values map[string]any) (leaves []valueLeaf) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		key := append(slices.Clip(above), name)
		if below, _ := values[name].(map[string]any); len(below) > 0 {
			leaves = append(leaves, leavesOf(key, below)...)
		} else {
			leaves = append(leaves, valueLeaf{key, values[name]})
		}
	}
	return leaves
}

func halfOf(leaves []valueLeaf, random *rand.Rand) (half []valueLeaf) {
	for _, i := range random.Perm(len(leaves))[:len(leaves)/2] {
		half = append(half, leaves[i])
	}
	return half
}

// mixOf changes an eighth of the switches, and fewer of the other values.
func mixOf(leaves []valueLeaf, random *rand.Rand) testenv.Object {
	mix := testenv.Object{}
	for _, leaf := range leaves {
		last := len(leaf.key) - 1
		var choices []any
		switch content := leaf.content.(type) {
		case bool:
			choices = []any{!content, !content}
		case float64:
			choices = []any{[]any{0, content + 1}[random.IntN(2)]}
		case string:
			choices = []any{[]any{"", content + "x"}[random.IntN(2)]}
		case map[string]any:
			if name := strings.ToLower(leaf.key[last]); strings.HasSuffix(name, "labels") || strings.HasSuffix(name, "annotations") {
				choices = []any{map[string]any{"example.com/mixed": "yes"}}
			}
		}
		if i := random.IntN(16); i < len(choices) {
			mix.Ensure(leaf.key[:last]...)[leaf.key[last]] = choices[i]
		}
	}
	return mix
}

// sourceChange adds something to one of the source's objects. Its mark is a number that nothing else has.
type sourceChange struct {
	pair  takeoverPair
	index int
	mark  string
	apply func(o testenv.Object)
}

// changesTo adds a flag, a variable and a port to a workload, a permission to a role, and a port to a Service.
func changesTo(o testenv.Object, number int) (changes []sourceChange) {
	add := func(within func(testenv.Object) testenv.Object, list string, item func(mark int) any) {
		mark := number + len(changes)
		changes = append(changes, sourceChange{mark: fmt.Sprint(mark), apply: func(o testenv.Object) {
			within(o)[list] = append(within(o).List(list), item(mark))
		}})
	}
	container := func(o testenv.Object) testenv.Object {
		if o.Kind() == "CronJob" {
			o = o.Map("spec", "jobTemplate")
		}
		return o.Map("spec", "template", "spec", "containers", 0)
	}
	switch o.Kind() {
	case "Deployment", "DaemonSet", "StatefulSet", "CronJob", "Job":
		add(container, "args", func(mark int) any { return fmt.Sprint("--added-", mark) })
		add(container, "env", func(mark int) any { return map[string]any{"name": fmt.Sprint("ADDED_", mark), "value": "on"} })
		add(container, "ports", func(mark int) any { return map[string]any{"name": "added", "containerPort": mark} })
	case "Role", "ClusterRole":
		if o.Get("aggregationRule") == nil {
			add(func(o testenv.Object) testenv.Object { return o }, "rules", func(mark int) any {
				return map[string]any{"apiGroups": []any{"example.com"}, "resources": []any{fmt.Sprint("added", mark)}, "verbs": []any{"get"}}
			})
		}
	case "Service":
		add(func(o testenv.Object) testenv.Object { return o.Map("spec") }, "ports", func(mark int) any {
			return map[string]any{"name": "added", "port": mark}
		})
	}
	return changes
}

var sourceLine = regexp.MustCompile(`(?m)^    source: .*$`)

// changeSource changes each paired object. A change is caught if it reaches the chart, or the build stops and names it.
func (o takeover) changeSource(t *testing.T, c publicChart) (caught share) {
	t.Helper()
	env := o.project.For(t)
	source := env.Kustomize(c.source[0], c.source[1:]...)
	var changes []sourceChange
	for _, pair := range o.report.Pairs {
		parts := strings.Split(pair.Object, "/")
		kind, _, _ := strings.Cut(parts[len(parts)-2], ".")
		for i, object := range source {
			if object.Kind() == kind && object.Name() == parts[len(parts)-1] && (len(parts) == 2 || object.Namespace() == parts[0]) {
				for _, change := range changesTo(object, 47100+len(changes)) {
					change.pair, change.index = pair, i
					changes = append(changes, change)
				}
			}
		}
	}
	config := sourceLine.ReplaceAllString(testenv.ReadFile(t, env.Path("chartpack.yaml")), "    source: changed.yaml")
	testenv.WriteFile(t, env.Path("changed-config.yaml"), config)
	// build returns the error, or else what the chart renders by default and what its templates say.
	build := func(changes ...sourceChange) (stopped, rendered, templates string) {
		changed, manifest := source.Clone(), ""
		for _, change := range changes {
			change.apply(changed[change.index])
		}
		for _, object := range changed {
			text, err := yaml.Marshal(object)
			testenv.Must(t, err)
			manifest += "---\n" + string(text)
		}
		testenv.WriteFile(t, env.Path("changed.yaml"), manifest)
		output := t.TempDir()
		if result := env.Try("chartpack", "build", "--config=changed-config.yaml", "--version", o.version,
			"--output", output); result.Code != 0 {
			return result.Stderr, "", ""
		}
		chart := filepath.Join(output, o.chart.Name)
		return "", env.Run("helm", append([]string{"template", o.chart.Name, chart}, o.required...)...).Stdout, textsIn(t, chart)
	}
	stopped, unchanged, _ := build()
	if stopped != "" {
		t.Fatalf("the build stops with no change: %s", stopped)
	}
	isCaught := func(change sourceChange, stopped, rendered, templates string) bool {
		kind, name, _ := strings.Cut(change.pair.Was, "/")
		isSwitchedOff := !slices.ContainsFunc(strings.Split(unchanged, "\n---"), func(document string) bool {
			return strings.Contains(document, "kind: "+kind+"\n") && strings.Contains(document, name)
		})
		return strings.Contains(stopped+rendered, change.mark) || isSwitchedOff && strings.Contains(templates, change.mark)
	}
	// Two builds settle most changes, and each of the others gets one of its own.
	for _, follows := range []bool{true, false} {
		batch := slices.DeleteFunc(slices.Clone(changes), func(c sourceChange) bool { return c.pair.FollowsSource != follows })
		stopped, rendered, templates := build(batch...)
		for _, change := range batch {
			ok := isCaught(change, stopped, rendered, templates)
			if !ok {
				stopped, rendered, templates := build(change)
				if ok = isCaught(change, stopped, rendered, templates); !ok {
					t.Errorf("the change %s to %s is missed: %s", change.mark, change.pair.Object, stopped)
				}
			}
			caught.count(ok)
		}
	}
	return caught
}
