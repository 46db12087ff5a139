package scaffold

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

const module = "github.com/synth/synth"

// adapters are the providers with a package of their own. Importing just one
// of them halves the time that a program takes to link, and so to reload.
var adapters = []string{"anthropic", "openai", "gemini", "bedrock", "ollama"}

// GoModel returns the Go expression for a model that has its prefix.
func GoModel(model string) string {
	if prefix, name, _ := strings.Cut(model, "/"); slices.Contains(adapters, prefix) {
		return fmt.Sprintf("%s.Model(%q)", prefix, name)
	}
	return fmt.Sprintf("provider.Model(%q)", model)
}

// ModelOf is the reverse of GoModel, for a call of pkg.Model(name).
func ModelOf(pkg, name string) string {
	if slices.Contains(adapters, pkg) {
		return pkg + "/" + name
	}
	return name
}

func goEmbedder(model string) string {
	return strings.Replace(GoModel(model), ".Model(", ".Embedder(", 1)
}

// GoText returns text as a Go literal, which is raw if that reads better.
func GoText(text string) string {
	if strings.Contains(text, "\n") && strconv.CanBackquote(strings.ReplaceAll(text, "\n", "")) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

// MustSource is the helper that generated code builds its built-in tools with.
const MustSource = `
// must is for settings, which fail only if they are mistyped.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
`

// TidyGo formats Go source, and makes it import those of Synth's packages that generated code uses.
func TidyGo(source []byte) ([]byte, error) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", source, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	used := map[string]bool{}
	ast.Inspect(file, func(n ast.Node) bool {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil {
				used[name.Name] = true
			}
		}
		return true
	})
	packages := []string{"flow", "guard", "interop/mcp", "memory", "provider", "tools"}
	for _, name := range adapters {
		packages = append(packages, "provider/"+name)
	}
	for _, pkg := range packages {
		name := path.Base(pkg)
		imported := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
			return spec.Name.String() == name || spec.Name == nil && strings.HasSuffix(spec.Path.Value, "/"+name+`"`)
		})
		if used[name] && !imported {
			astutil.AddImport(positions, file, module+"/"+pkg)
		} else if !used[name] {
			astutil.DeleteImport(positions, file, module+"/"+pkg)
		}
	}
	var out bytes.Buffer
	if err := format.Node(&out, positions, file); err != nil {
		return nil, err
	}
	return format.Source(out.Bytes())
}
