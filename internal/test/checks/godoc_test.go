package checks

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synth/synth/internal/test/testenv"
)

func TestEveryPublicPackageHasAnOverviewAndAnExample(t *testing.T) {
	for _, name := range append(libraries(t), "interop/eino") {
		paths, _ := filepath.Glob(filepath.Join(testenv.Root(t), name, "*.go"))
		set, files := token.NewFileSet(), []*ast.File{}
		for _, path := range paths {
			file, err := parser.ParseFile(set, path, nil, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
		}
		examples := doc.Examples(files...)
		pkg, err := doc.NewFromFiles(set, files, module+"/"+name)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasPrefix(pkg.Doc, "Package "+pkg.Name+" ") {
			t.Errorf("%s has no overview", pkg.ImportPath)
		}
		runs := slices.ContainsFunc(examples, func(e *doc.Example) bool { return e.Output != "" })
		if !runs {
			t.Errorf("%s has no example with an Output comment", pkg.ImportPath)
		}
	}
}
