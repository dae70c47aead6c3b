package compat

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const module = "github.com/chartpack/chartpack"

// program reads types from what the compiler leaves in the build cache, which is far quicker
// than checking the source of every dependency, and needs no network.
type program struct {
	types.Importer
	files    *token.FileSet
	packages map[string]listedPackage
}

type listedPackage struct {
	ImportPath, Dir, Export string
	GoFiles                 []string
}

func load(t *testing.T, patterns ...string) program {
	t.Helper()
	var stderr bytes.Buffer
	list := exec.Command("go", append([]string{"list", "-buildvcs=false", "-export", "-deps", "-json=ImportPath,Dir,Export,GoFiles"}, patterns...)...)
	list.Dir, list.Stderr = root, &stderr
	out, err := list.Output()
	if err != nil {
		t.Fatalf("go list: %v\n%s", err, &stderr)
	}
	p := program{files: token.NewFileSet(), packages: map[string]listedPackage{}}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var listed listedPackage
		must(t, decoder.Decode(&listed))
		p.packages[listed.ImportPath] = listed
		// go test caches a result until a file that the test itself looked at changes.
		_, err := os.ReadDir(listed.Dir)
		must(t, err)
	}
	p.Importer = importer.ForCompiler(p.files, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(p.packages[path].Export)
	})
	return p
}

// source checks one package from its source, which shows what it does not export.
func (p program) source(t *testing.T, path string) ([]*ast.File, *types.Info) {
	t.Helper()
	var files []*ast.File
	for _, name := range p.packages[path].GoFiles {
		file, err := parser.ParseFile(p.files, filepath.Join(p.packages[path].Dir, name), nil, parser.SkipObjectResolution)
		must(t, err)
		files = append(files, file)
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	_, err := (&types.Config{Importer: p}).Check(path, p.files, files, info)
	must(t, err)
	return files, info
}

// snippets are packages given as source text, by import path.
type snippets map[string]string

func (s snippets) Import(path string) (*types.Package, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path+".go", s[path], parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	return (&types.Config{Importer: s}).Check(path, files, []*ast.File{file}, nil)
}
