package agentedit

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth/cmd/synth/internal/scaffold"
	"github.com/synth/synth/internal/command/console"
)

// A goFile is source with a synth.Agent literal. Each edit replaces bytes and parses again.
type goFile struct {
	path, name string
	source     []byte
	agent      *ast.CompositeLit
}

func openGo(path string, source []byte, name string) (*goFile, error) {
	f := &goFile{path: path, name: name, source: source}
	return f, f.parse()
}

func (f *goFile) parse() error {
	file, err := parser.ParseFile(token.NewFileSet(), f.path, f.source, parser.SkipObjectResolution)
	if err != nil {
		return console.Usage("Mend that first.", "%v", err)
	}
	var names []string
	var found []*ast.CompositeLit
	for n := range ast.Preorder(file) {
		if literal, ok := n.(*ast.CompositeLit); ok && literal.Type != nil && types.ExprString(literal.Type) == "synth.Agent" {
			name, _ := textOf(fieldOf(literal, "Name"))
			names = append(names, name)
			if f.name == "" || Find([]string{name}, f.name) == 0 {
				found = append(found, literal)
			}
		}
	}
	switch {
	case len(names) == 0:
		return console.Usage("Name the file that has one, such as agent.go.", "%s has no synth.Agent literal", f.path)
	case len(found) != 1:
		return console.Usage("Pick one with --agent.", "the agents in %s are %s", f.path, strings.Join(names, ", "))
	}
	f.agent = found[0]
	return nil
}

func fieldOf(literal *ast.CompositeLit, key string) ast.Expr {
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && types.ExprString(pair.Key) == key {
			return pair.Value
		}
	}
	return nil
}

func textOf(e ast.Expr) (string, bool) {
	literal, ok := e.(*ast.BasicLit)
	if !ok {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}

// replace takes positions in the only file of a set, which count from 1.
func (f *goFile) replace(from, to token.Pos, text string) error {
	f.source = slices.Concat(f.source[:from-1], []byte(text), f.source[to-1:])
	return f.parse()
}

var comma = regexp.MustCompile(`^\s*,`)

// afterItem returns the position past an item of a list and its comma.
func (f *goFile) afterItem(item ast.Node) token.Pos {
	return item.End() + token.Pos(len(comma.Find(f.source[item.End()-1:])))
}

func (f *goFile) removeItem(item ast.Node) error {
	from, to := item.Pos(), f.afterItem(item)
	if f.source[to-1] == '\n' && bytes.HasSuffix(bytes.TrimRight(f.source[:from-1], " \t"), []byte("\n")) {
		to++ // it had the line to itself
	}
	return f.replace(from, to, "")
}

func (f *goFile) appendItem(items []ast.Expr, closing token.Pos, text string) error {
	if n := len(items); n > 0 && f.afterItem(items[n-1]) == items[n-1].End() {
		return f.replace(items[n-1].End(), items[n-1].End(), ", "+text)
	}
	if !bytes.HasSuffix(bytes.TrimRight(f.source[:closing-1], " \t"), []byte("\n")) {
		text = "\n" + text
	}
	return f.replace(closing, closing, text+",\n")
}

func (f *goFile) set(key, value string) error {
	if old := fieldOf(f.agent, key); old != nil {
		return f.replace(old.Pos(), old.End(), value)
	}
	return f.appendItem(f.agent.Elts, f.agent.Rbrace, key+": "+value)
}

func (f *goFile) computed(key string) error {
	return console.Usage("Change it by hand.", "in %s the agent's %s is worked out by code", f.path, key)
}

func (f *goFile) list(key string) []ast.Expr {
	if literal, ok := fieldOf(f.agent, key).(*ast.CompositeLit); ok {
		return literal.Elts
	}
	return nil
}

func (f *goFile) addTo(key, item string) error {
	switch list := fieldOf(f.agent, key).(type) {
	case nil:
		return f.set(key, "[]synth."+strings.TrimSuffix(key, "s")+"{\n"+item+",\n}")
	case *ast.CompositeLit:
		return f.appendItem(list.Elts, list.Rbrace, item)
	}
	return f.computed(key)
}

// builtIn returns the toolkit of built-in tools, and its call of Only.
func (f *goFile) builtIn() (ast.Expr, *ast.CallExpr) {
	for _, kit := range f.list("Toolkits") {
		for n := range ast.Preorder(kit) {
			if call, ok := n.(*ast.CallExpr); ok && strings.HasSuffix(types.ExprString(call.Fun), ".Only") {
				return kit, call
			}
		}
	}
	return nil, nil
}

var (
	toolCall  = regexp.MustCompile(`^new(\w+)Tool\(\)$`)
	wordStart = regexp.MustCompile(`\B[A-Z]`)
)

// A named is an item of a list in the source.
type named struct {
	name string
	ast.Node
}

func (f *goFile) tools() (found []named) {
	if kit, only := f.builtIn(); only != nil {
		for _, arg := range only.Args {
			if name, ok := textOf(arg); ok && len(only.Args) == 1 {
				found = append(found, named{name, kit})
			} else if ok {
				found = append(found, named{name, arg})
			}
		}
	}
	for _, tool := range f.list("Tools") {
		if match := toolCall.FindStringSubmatch(types.ExprString(tool)); match != nil {
			found = append(found, named{strings.ToLower(wordStart.ReplaceAllString(match[1], "_$0")), tool})
		}
	}
	return found
}

func (f *goFile) servers() (found []named) {
	for _, kit := range f.list("Toolkits") {
		for n := range ast.Preorder(kit) {
			if client, ok := n.(*ast.CompositeLit); ok && client.Type != nil && types.ExprString(client.Type) == "mcp.Client" {
				if name, ok := textOf(fieldOf(client, "Name")); ok {
					found = append(found, named{name, kit})
				}
			}
		}
	}
	return found
}

func namesOf(items []named) (names []string) {
	for _, item := range items {
		names = append(names, item.name)
	}
	return names
}

func (f *goFile) model() (string, bool) {
	call, ok := fieldOf(f.agent, "Model").(*ast.CallExpr)
	if !ok || len(call.Args) != 1 {
		return "", false
	}
	pkg, isModel := strings.CutSuffix(types.ExprString(call.Fun), ".Model")
	if name, ok := textOf(call.Args[0]); ok && isModel && token.IsIdentifier(pkg) {
		return scaffold.ModelOf(pkg, name), true
	}
	return "", false
}

func (f *goFile) settings() Settings {
	s := Settings{Tools: namesOf(f.tools()), MCP: namesOf(f.servers())}
	s.Instructions, _ = textOf(fieldOf(f.agent, "Instructions"))
	s.Model, _ = f.model()
	return s
}

func (f *goFile) setInstructions(text string) error {
	old := fieldOf(f.agent, "Instructions")
	if _, plain := textOf(old); old != nil && !plain {
		return f.computed("Instructions")
	}
	return f.set("Instructions", scaffold.GoText(text))
}

func (f *goFile) setModel(name string) error {
	if _, plain := f.model(); fieldOf(f.agent, "Model") != nil && !plain {
		return f.computed("Model")
	}
	_, full, err := scaffold.FullModel("", name)
	if err != nil {
		return err
	}
	return f.set("Model", scaffold.GoModel(full))
}

func (f *goFile) addTool(name string, own bool) error {
	if own {
		return f.addTo("Tools", scaffold.ToolFunc(name)+"()")
	}
	if _, only := f.builtIn(); only != nil {
		return f.appendItem(only.Args, only.Rparen, strconv.Quote(name))
	}
	f.addMust()
	return f.addTo("Toolkits", "must(tools.Kit{}.Only("+strconv.Quote(name)+"))")
}

func (f *goFile) askBefore(tool string) error {
	policy := fieldOf(f.agent, "Permissions")
	list := "[]string{" + strconv.Quote(tool) + "}"
	if policy == nil {
		f.addMust()
		return f.set("Permissions", "must(tools.Permissions{Ask: "+list+"}.Policy())")
	}
	var rules *ast.CompositeLit
	for n := range ast.Preorder(policy) {
		if literal, ok := n.(*ast.CompositeLit); ok && literal.Type != nil && types.ExprString(literal.Type) == "tools.Permissions" {
			rules = literal
		}
	}
	if rules == nil {
		return f.computed("Permissions")
	}
	fallback, plain := textOf(fieldOf(rules, "Default"))
	plain = plain || fieldOf(rules, "Default") == nil
	texts := func(key string) (found []string) {
		items, isLiteral := fieldOf(rules, key).(*ast.CompositeLit)
		if !isLiteral {
			plain = plain && fieldOf(rules, key) == nil
			return nil
		}
		for _, item := range items.Elts {
			text, ok := textOf(item)
			plain = plain && ok
			found = append(found, text)
		}
		return found
	}
	needed := needsAskRule(tool, fallback, texts("Allow"), texts("Ask"), texts("Deny"))
	asks, hasAsks := fieldOf(rules, "Ask").(*ast.CompositeLit)
	switch {
	case !plain:
		return f.computed("Permissions")
	case !needed:
		return nil
	case hasAsks:
		return f.appendItem(asks.Elts, asks.Rbrace, strconv.Quote(tool))
	}
	return f.appendItem(rules.Elts, rules.Rbrace, "Ask: "+list)
}

func (f *goFile) addMust() {
	if !f.hasMust() {
		f.source = slices.Concat(f.source, []byte(scaffold.MustSource))
	}
}

func (f *goFile) hasMust() bool {
	has := func(source []byte) bool { return bytes.Contains(source, []byte("\nfunc must[")) }
	siblings, _ := os.ReadDir(filepath.Dir(f.path)) // the file itself has been read
	return has(f.source) || slices.ContainsFunc(siblings, func(entry os.DirEntry) bool {
		if !strings.HasSuffix(entry.Name(), ".go") || strings.HasSuffix(entry.Name(), "_test.go") {
			return false
		}
		source, _ := os.ReadFile(filepath.Join(filepath.Dir(f.path), entry.Name()))
		return has(source)
	})
}

func (f *goFile) remove(items []named, name string) error {
	return f.removeItem(items[Find(namesOf(items), name)])
}

func (f *goFile) removeTool(name string) error      { return f.remove(f.tools(), name) }
func (f *goFile) removeServer(name string) error    { return f.remove(f.servers(), name) }
func (f *goFile) addServer(s scaffold.Server) error { return f.addTo("Toolkits", s.Go()) }
func (f *goFile) text() ([]byte, error)             { return scaffold.TidyGo(f.source) }
