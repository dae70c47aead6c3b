package testenv

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Tree is one public kustomize tree of the corpus. Its paths are absolute; only read them.
type Tree struct {
	Name string
	// Dir contains the whole tree, and Entry is the kustomization to build.
	Dir, Entry string
	// Namespace is the tree's home namespace.
	Namespace string
	// Flags are what both kustomize and chartpack need to build it.
	Flags                []string
	Objects, OutputBytes int
	// Components are the tree's kustomize components that its entry does not use.
	Components []string
}

// ReadCorpus reads dir/index.tsv.
func ReadCorpus(dir string) ([]Tree, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	index, err := os.ReadFile(filepath.Join(dir, "index.tsv"))
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimSpace(string(index)), "\n")
	columns := strings.Split(lines[0], "\t")
	var trees []Tree
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, cell := range strings.SplitN(line, "\t", len(columns)) {
			row[columns[i]] = cell
		}
		tree, err := treeFrom(dir, row)
		if err != nil {
			return nil, err
		}
		trees = append(trees, tree)
	}
	return trees, nil
}

func treeFrom(corpus string, row map[string]string) (tree Tree, err error) {
	dir := filepath.Join(corpus, row["name"])
	tree = Tree{
		Name: row["name"], Dir: dir, Entry: filepath.Join(dir, row["entry"]), Namespace: row["namespace"],
	}
	if row["needs_load_restrictor_none"] == "yes" {
		tree.Flags = []string{"--load-restrictor=LoadRestrictionsNone"}
	}
	for component := range strings.SplitSeq(row["components"], ",") {
		if component != "" && component != "-" {
			tree.Components = append(tree.Components, filepath.Join(dir, component))
		}
	}
	if tree.Objects, err = strconv.Atoi(row["objects"]); err != nil {
		return tree, err
	}
	tree.OutputBytes, err = strconv.Atoi(row["output_bytes"])
	return tree, err
}

func corpusDir(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("CORPUS")
	if dir == "" {
		t.Fatal("CORPUS is not set; run make corpus CORPUS=FOLDER")
	}
	if !filepath.IsAbs(dir) {
		dir = Root(dir)
	}
	return dir
}

// Corpus lists the trees in the folder that the variable CORPUS names.
func Corpus(t testing.TB) []Tree {
	t.Helper()
	trees, err := ReadCorpus(corpusDir(t))
	Must(t, err)
	if len(trees) == 0 {
		t.Fatal("the corpus index lists no tree")
	}
	return trees
}

// CorpusTree returns one tree of the corpus.
func CorpusTree(t testing.TB, name string) Tree {
	t.Helper()
	for _, tree := range Corpus(t) {
		if tree.Name == name {
			return tree
		}
	}
	t.Fatalf("the corpus has no tree %s", name)
	return Tree{}
}

// Sample returns the path of a file or folder in the samples folder beside the corpus.
func Sample(t testing.TB, elem ...string) string {
	t.Helper()
	path := filepath.Join(append([]string{corpusDir(t), "..", "samples"}, elem...)...)
	_, err := os.Stat(path)
	Must(t, err)
	return path
}
