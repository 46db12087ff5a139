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

// compiledOnly says why go test cannot run a package's examples.
var compiledOnly = map[string]string{
	"store/postgres":    "Open needs a PostgreSQL server, and an example cannot be skipped where none is installed",
	"store/redis":       "Open needs a Redis server, and an example cannot be skipped where none is installed",
	"journal/storetest": "Suite.Run needs a *testing.T, which only a test has",
}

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
		if len(examples) == 0 || !runs && compiledOnly[name] == "" {
			t.Errorf("%s has no example with an Output comment", pkg.ImportPath)
		}
		if runs && compiledOnly[name] != "" {
			t.Errorf("%s has an example with an Output comment: remove it from compiledOnly", pkg.ImportPath)
		}
	}
}
