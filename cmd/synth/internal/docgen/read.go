package docgen

import (
	"cmp"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/synth/synth/internal/command/console"
)

// suffix follows a declaration's name in the name of the constant for its doc comment.
const suffix = "Doc"

// A goPackage is what the generator needs of a package's files.
type goPackage struct {
	name         string
	hasDirective bool
	// docs holds the doc comment, or "", of each declaration at the top level, and methods those of methods.
	docs    map[string]string
	methods map[string][]string
	types   map[string]*ast.TypeSpec
	// ownDocs holds the types that have a FieldDocs method already.
	ownDocs map[string]bool
	// unresolved holds the names that a file uses and does not declare.
	unresolved map[string]bool
	// described holds the types that a model may be given a schema of.
	described []ast.Expr
}

func readPackage(dir string) (*goPackage, error) {
	listed, err := build.ImportDir(dir, 0)
	if err != nil {
		return nil, console.Usage("Name the folder of a Go package.", "%v", err)
	}
	p := &goPackage{
		name: listed.Name, docs: map[string]string{}, methods: map[string][]string{},
		types: map[string]*ast.TypeSpec{}, ownDocs: map[string]bool{}, unresolved: map[string]bool{},
	}
	for _, name := range slices.Concat(listed.GoFiles, listed.CgoFiles) {
		if name == FileName {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.ParseComments)
		if err != nil {
			return nil, console.Usage("Mend it.", "%v", err)
		}
		p.read(file)
	}
	return p, nil
}

func (p *goPackage) read(file *ast.File) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			isDirective := strings.HasPrefix(comment.Text, "//go:generate ") && strings.Contains(comment.Text, "synth generate")
			p.hasDirective = p.hasDirective || isDirective
		}
	}
	for _, name := range file.Unresolved {
		p.unresolved[name.Name] = true
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			p.readFunc(decl)
		case *ast.GenDecl:
			p.readSpecs(decl)
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		p.described = append(p.described, describedBy(node)...)
		return true
	})
}

func (p *goPackage) readFunc(decl *ast.FuncDecl) {
	name := decl.Name.Name
	switch {
	case decl.Recv == nil:
		p.docs[name] = prose(decl.Doc)
	case name == "FieldDocs":
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if receiver, ok := node.(*ast.Ident); ok {
				p.ownDocs[receiver.Name] = true
			}
		}
	default:
		p.methods[name] = append(p.methods[name], prose(decl.Doc))
	}
}

func (p *goPackage) readSpecs(decl *ast.GenDecl) {
	var shared *ast.CommentGroup // a group's comment is about the group
	if len(decl.Specs) == 1 {
		shared = decl.Doc
	}
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			p.docs[spec.Name.Name] = prose(cmp.Or(spec.Doc, shared))
			p.types[spec.Name.Name] = spec
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				p.docs[name.Name] = prose(cmp.Or(spec.Doc, shared))
			}
		}
	}
}

// describedBy returns the types in a function's signature, if it has the shape of a tool's,
// and the type argument of a call such as synth.RunAs[T].
func describedBy(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.FuncType:
		if node.Params.NumFields() == 2 && node.Results.NumFields() == 2 && selects(node.Params.List[0].Type, "Context") {
			return []ast.Expr{node}
		}
	case *ast.CallExpr:
		if generic, ok := node.Fun.(*ast.IndexExpr); ok {
			return []ast.Expr{generic.Index}
		}
	}
	return nil
}

func selects(expr ast.Expr, name string) bool {
	selector, ok := expr.(*ast.SelectorExpr)
	return ok && selector.Sel.Name == name
}

func prose(comment *ast.CommentGroup) string { return strings.TrimSpace(comment.Text()) }

// constants returns the doc comment of each NAME for which the package uses NAMEDoc without declaring it.
func (p *goPackage) constants() (map[string]string, error) {
	found := map[string]string{}
	for _, used := range slices.Sorted(maps.Keys(p.unresolved)) {
		name, hasSuffix := strings.CutSuffix(used, suffix)
		if _, declared := p.docs[used]; declared || !hasSuffix {
			continue
		}
		doc, declared := p.docs[name]
		switch methods := p.methods[name]; {
		case declared:
		case len(methods) == 0:
			continue // the compiler says best what is wrong with it
		case len(methods) > 1:
			return nil, console.Usage("Rename one, or write the description in its place.", "%s could describe %d methods named %s", used, len(methods), name)
		default:
			doc = methods[0]
		}
		if doc == "" {
			return nil, console.Usage("Write one: the model chooses by it.", "%s is used, but %s has no doc comment", used, name)
		}
		found[name] = doc
	}
	return found, nil
}

// fieldDocs returns the comments on the fields of the described types, and of the types within those.
// A field of an unnamed struct within a type is named by its path, as in Address.City.
func (p *goPackage) fieldDocs() map[string]map[string]string {
	found, seen := map[string]map[string]string{}, map[string]bool{}
	for queue := slices.Clone(p.described); len(queue) > 0; queue = queue[1:] {
		for node := range ast.Preorder(queue[0]) {
			name, ok := node.(*ast.Ident)
			if !ok || p.types[name.Name] == nil || seen[name.Name] {
				continue
			}
			seen[name.Name] = true
			spec := p.types[name.Name]
			queue = append(queue, spec.Type)
			docs := map[string]string{}
			if fields, ok := spec.Type.(*ast.StructType); ok && !spec.Assign.IsValid() && !p.ownDocs[name.Name] {
				addFieldDocs(docs, "", fields)
			}
			if len(docs) > 0 {
				found[name.Name] = docs
			}
		}
	}
	return found
}

func addFieldDocs(docs map[string]string, prefix string, fields *ast.StructType) {
	for _, field := range fields.Fields.List {
		for _, name := range field.Names {
			if !name.IsExported() {
				continue
			}
			if doc := prose(cmp.Or(field.Doc, field.Comment)); doc != "" {
				docs[prefix+name.Name] = doc
			}
			for node := range ast.Preorder(field.Type) {
				if inner, ok := node.(*ast.StructType); ok {
					addFieldDocs(docs, prefix+name.Name+".", inner)
					break
				}
			}
		}
	}
}

// receiver returns a type as a method's receiver, with a blank for each type parameter.
func (p *goPackage) receiver(name string) string {
	if count := p.types[name].TypeParams.NumFields(); count > 0 {
		return name + "[_" + strings.Repeat(", _", count-1) + "]"
	}
	return name
}
