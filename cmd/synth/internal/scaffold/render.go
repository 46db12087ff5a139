package scaffold

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"go.yaml.in/yaml/v3"

	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/internal/agentcore/settings"
)

//go:embed templates
var templateFiles embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"yaml": yamlText, "yamlList": yamlList, "goList": goList, "goText": GoText, "goModel": GoModel, "goEmbedder": goEmbedder,
		"new": constructor, "toolFunc": ToolFunc, "toolPath": ToolPath, "toolYAML": ToolYAML, "join": strings.Join,
		"must":     func() string { return MustSource },
		"argsType": func(name string) string { return "args" + strings.TrimPrefix(constructor(name), "new") },
	}).ParseFS(templateFiles, "templates/*"))
})

// schemaFile begins with a dot so that it is not taken for an agent file.
const schemaFile = ".agent.schema.json"

// deployments maps a place to deploy to to its files: a path, where NAME is the project's, and its template.
var deployments = map[string]map[string]string{
	"docker":  {"Dockerfile": "dockerfile", ".dockerignore": "dockerignore"},
	"systemd": {"NAME.service": "unit"},
	AgentCore: {settings.File: "agentcore.yaml", settings.EvalFile: "eval_config.json"},
}

// Files maps paths in a project, with slashes, to their contents.
type Files map[string][]byte

// Paths returns the paths in order.
func (f Files) Paths() []string { return slices.Sorted(maps.Keys(f)) }

// renderer keeps the first error, so that files can be listed without a check after each.
type renderer struct {
	files Files
	err   error
}

func (r *renderer) add(path, name string, data any) {
	var out bytes.Buffer
	if r.err == nil {
		r.err = templates().ExecuteTemplate(&out, name, data)
	}
	if r.files[path] = out.Bytes(); r.err == nil && strings.HasSuffix(path, ".go") {
		r.files[path], r.err = TidyGo(out.Bytes())
	}
}

func (r *renderer) addTool(id string, inGo bool) {
	r.add(ToolPath(id, inGo), map[bool]string{true: "tool.go", false: "tool.sh"}[inGo], id)
}

// Files returns the project's files.
func (p Project) Files(ctx context.Context) (Files, error) {
	resolved, err := p.resolve()
	if err != nil {
		return nil, err
	}
	return resolved.files(ctx)
}

func (p *project) files(ctx context.Context) (Files, error) {
	r := renderer{files: Files{}}
	paths := map[string]string{"synth.toml": "toml", "README.md": "readme", ".gitignore": "gitignore", ".env.template": "env", "evals/cases.yaml": "cases"}
	maps.Copy(paths, deployments[p.Deploy])
	if p.Evals {
		paths["evals/quality.yaml"] = "quality"
	}
	if p.InGo() {
		paths["main.go"], paths["agent.go"], paths["agent_test.go"] = "main"+p.Main+".go", "agent.go", "test.go"
		r.files["go.mod"], r.files["go.sum"], r.err = moduleFiles(ctx, p.Name, p.Source)
	} else {
		paths["agent.yaml"], paths["test.sh"], r.files[schemaFile] = "top.yaml", "test.sh", agentfile.Schema()
		for _, a := range p.Agents {
			r.add(a.Name+".yaml", "member.yaml", a)
		}
	}
	for path, name := range paths {
		r.add(strings.Replace(path, "NAME", p.Name, 1), name, p)
	}
	for _, tool := range p.OwnTools() {
		r.addTool(tool, p.InGo())
	}
	return r.files, r.err
}

// Tool returns the file of a new tool.
func Tool(id string, inGo bool) (Files, error) {
	r := renderer{files: Files{}}
	r.addTool(id, inGo)
	return r.files, r.err
}

// ToolYAML returns the item of an agent file's tools that runs a new tool's script.
func ToolYAML(id string) string {
	return fmt.Sprintf(`name: %s
    description: Say what %s does. The model chooses by this.
    command: [./%s]
    parameters: {type: object, properties: {query: {type: string}}, required: [query]}
    effect: read # or write, which is never repeated without asking`, yamlWord(id), id, ToolPath(id, false))
}

func (p *project) InGo() bool { return p.Format == "go" }

// Variables returns the lines of .env.template.
func (p *project) Variables() (lines []string) {
	for _, a := range p.Speakers() {
		needed := serviceOf(a.Provider).variables
		if embedder, _, ok := strings.Cut(a.Embedder, "/"); ok {
			needed = slices.Concat(needed, serviceOf(embedder).variables)
		}
		for _, line := range needed {
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// NeedsMust reports whether the Go code calls its helper of that name.
func (p *project) NeedsMust() bool {
	return slices.ContainsFunc(p.Speakers(), func(a *agent) bool { return a.Tools != nil })
}

// Summary describes the project as pairs of a label and a value.
func (p Project) Summary() (rows [][2]string, _ error) {
	r, err := p.resolve()
	if err != nil {
		return nil, err
	}
	add := func(label string, values ...string) {
		if values = slices.DeleteFunc(values, func(v string) bool { return v == "" || v == "none" }); len(values) > 0 {
			rows = append(rows, [2]string{label, strings.Join(values, ", ")})
		}
	}
	add("Project", r.Name, map[bool]string{true: "in Go", false: "as agent files"}[r.InGo()], r.Pattern, map[bool]string{true: r.Strategy + " strategy"}[r.Pattern == "team"])
	for _, a := range r.Speakers() {
		parts := slices.Concat([]string{a.Name + " on " + a.Model}, a.Tools, a.NewTools, a.Guards)
		for _, server := range a.Servers {
			parts = append(parts, "MCP "+server.Name)
		}
		add("Agent", append(parts, map[bool]string{true: a.Memory + " memory"}[a.Memory != "none"], map[bool]string{true: "typed output"}[a.Fields != nil])...)
	}
	var edges []string
	for _, l := range r.Links {
		edges = append(edges, l.From+" > "+l.To)
	}
	add("Edges", edges...)
	add("Review", slices.Clone(r.PauseAfter)...)
	add("Deploy", r.Deploy, r.Region, r.Profile)
	return rows, nil
}

// yamlText returns text as the value of a key at the top of a file.
func yamlText(text string) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(map[string]string{"k": strings.TrimSpace(text)})
	return strings.TrimSuffix(strings.TrimPrefix(out.String(), "k: "), "\n"), err
}

var bareWord = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)

// yamlWord returns text as an item of a list on one line.
func yamlWord(text string) string {
	if bareWord.MatchString(text) && !slices.Contains([]string{"null", "true", "false"}, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text)
}

func yamlList(items []string) string { return "[" + joinEach(items, yamlWord) + "]" }

func goList(items []string) string { return joinEach(items, strconv.Quote) }

func joinEach(items []string, write func(string) string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return strings.Join(written, ", ")
}
