package checks

import (
	"encoding/json"
	"fmt"
	"go/types"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func TestListedGoAPI(t *testing.T) {
	var lines []string
	for dir, pattern := range map[string]string{".": "./...", "interop/eino": "."} {
		root := filepath.Join(testenv.Root(t), dir)
		paths := slices.DeleteFunc(strings.Fields(run(t, root, nil, "go", "list", "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, pattern)),
			func(path string) bool { return !public(path) })
		loaded, err := packages.Load(&packages.Config{Dir: root, Mode: packages.NeedName | packages.NeedTypes}, paths...)
		if err != nil || packages.PrintErrors(loaded) > 0 {
			t.Fatal("loading the packages: ", err)
		}
		for _, pkg := range loaded {
			for _, name := range pkg.Types.Scope().Names() {
				for _, line := range declare(pkg.Types.Scope().Lookup(name)) {
					lines = append(lines, strings.TrimPrefix(pkg.PkgPath, "github.com/synth/")+": "+line)
					if strings.Contains(line, "/internal/") {
						t.Errorf("users cannot name a type in %s", lines[len(lines)-1])
					}
				}
			}
		}
	}
	testenv.HoldToListing(t, "go", lines)
}

// declare returns a line for each thing that a program can depend on. An interface is
// one line, since a new method breaks those who implement it.
func declare(obj types.Object) (lines []string) {
	if !obj.Exported() {
		return nil
	}
	text := func(t types.Type) string {
		return types.TypeString(unnamed(t), func(p *types.Package) string {
			switch {
			case p == obj.Pkg():
				return ""
			case strings.Contains(p.Path(), "/internal/"):
				return p.Path()
			}
			return p.Name()
		})
	}
	switch obj := obj.(type) {
	case *types.Const:
		return []string{fmt.Sprint("const ", obj.Name(), " ", text(obj.Type()), " = ", obj.Val())}
	case *types.Func:
		return []string{"func " + obj.Name() + strings.TrimPrefix(text(obj.Type()), "func")}
	case *types.Var:
		return []string{"var " + obj.Name() + " " + text(obj.Type())}
	}
	head := "type " + text(obj.Type())
	if fields, ok := obj.Type().Underlying().(*types.Struct); ok {
		lines = append(lines, head+" struct")
		for i := range fields.NumFields() {
			if f := fields.Field(i); f.Exported() {
				name, _, _ := strings.Cut(strings.TrimPrefix(fields.Tag(i), `json:"`), `"`)
				lines = append(lines, strings.TrimSuffix(fmt.Sprint(head, " field ", f.Name(), " ", text(f.Type()), " json:", strings.Split(name, ",")[0]), " json:"))
			}
		}
	} else {
		lines = append(lines, head+" "+text(obj.Type().Underlying()))
	}
	for method := range types.NewMethodSet(types.NewPointer(obj.Type())).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, head+" method "+method.Obj().Name()+strings.TrimPrefix(text(method.Type()), "func"))
		}
	}
	return lines
}

// unnamed leaves out the names of a function's parameters, which are free to change.
func unnamed(t types.Type) types.Type {
	sig, ok := t.(*types.Signature)
	if !ok || sig.TypeParams() != nil {
		return t
	}
	strip := func(tuple *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range tuple.Variables() {
			vars = append(vars, types.NewParam(0, nil, "", unnamed(v.Type())))
		}
		return types.NewTuple(vars...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(sig.Params()), strip(sig.Results()), sig.Variadic())
}

func TestListedAgentFileKeys(t *testing.T) {
	testenv.HoldToListing(t, "agent-file", outline(t, agentfile.Schema()))
}

func TestListedRoutes(t *testing.T) {
	srv, err := server.New(server.Config{Store: journal.NewMemory(), Trusted: true})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	reply := httptest.NewRecorder()
	srv.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "http://127.0.0.1/v1/openapi.json", nil))
	testenv.HoldToListing(t, "http", outline(t, reply.Body.Bytes()))
}

// outline lists a schema's or an OpenAPI document's operations, parameters and properties, with their types.
func outline(t *testing.T, document []byte) (lines []string) {
	var root any
	if err := json.Unmarshal(document, &root); err != nil {
		t.Fatal(err)
	}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		list, _ := value.([]any)
		for _, item := range list {
			walk(path, item)
		}
		object, _ := value.(map[string]any)
		if object["in"] != nil && object["name"] != nil {
			path += fmt.Sprint(" ", object["name"])
		}
		for key, member := range object {
			switch key {
			case "type", "$ref":
				lines = append(lines, fmt.Sprint(path[1:], ": ", member))
			case "properties", "definitions", "schemas", "paths", "responses":
				for name, property := range member.(map[string]any) {
					lines = append(lines, (path + " " + name)[1:])
					walk(path+" "+name, property)
				}
			case "get", "post", "put", "delete", "items", "additionalProperties", "requestBody":
				walk(path+" "+key, member)
			case "components", "anyOf", "content", "application/json", "schema", "parameters":
				walk(path, member)
			}
		}
	}
	walk("", root)
	// A name needs no line of its own where it has a type.
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return slices.ContainsFunc(lines, func(other string) bool { return strings.HasPrefix(other, line+": ") })
	})
}
