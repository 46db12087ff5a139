package agentedit

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/synth/synth/cmd/synth/internal/scaffold"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/provider"
)

type yamlFile struct {
	source []byte
	isJSON bool
}

func openYAML(path string, source []byte) (*yamlFile, error) {
	f := &yamlFile{source: source, isJSON: json.Valid(source)}
	var whole map[string]any
	if err := yaml.Unmarshal(source, &whole); err != nil || whole == nil {
		return nil, console.Usage("`synth inspect` says what is wrong with it.", "%s is not an agent file: it must be keys with values", path)
	}
	return f, nil
}

// parse returns a document and its top mapping, or nil.
func parse(source []byte) (doc, top *yaml.Node) {
	doc = new(yaml.Node)
	if yaml.Unmarshal(source, doc) != nil || len(doc.Content) == 0 {
		return nil, nil
	}
	return doc, doc.Content[0]
}

// keyIndex returns where a mapping has a key, or -1.
func keyIndex(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content) && mapping.Kind == yaml.MappingNode; i += 2 {
		if yamlkeys.Fold(mapping.Content[i].Value) == yamlkeys.Fold(key) {
			return i
		}
	}
	return -1
}

func followed(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	if i := keyIndex(mapping, key); i >= 0 && mapping.Content[i+1].Tag != "!!null" {
		return followed(mapping.Content[i+1])
	}
	return new(yaml.Node)
}

// itemsOf returns a list's items. One item may stand for a list.
func itemsOf(value *yaml.Node) []*yaml.Node {
	if value.Kind == yaml.SequenceNode || value.Kind == 0 || value.Tag == "!!null" {
		return slices.Clone(value.Content)
	}
	return []*yaml.Node{value}
}

func nameOf(item *yaml.Node) string {
	item = followed(item)
	return item.Value + valueOf(item, "name").Value
}

func (f *yamlFile) settings() Settings {
	_, top := parse(f.source)
	names := func(key string) (names []string) {
		for _, item := range itemsOf(valueOf(top, key)) {
			if name := nameOf(item); name != "" {
				names = append(names, name)
			}
		}
		return names
	}
	return Settings{Instructions: valueOf(top, "instructions").Value, Model: valueOf(top, "model").Value, Tools: names("tools"), MCP: names("mcp")}
}

func (f *yamlFile) setText(key, text string) error {
	return f.edit(key, func(value *yaml.Node) {
		value.Alias, value.Content, value.Style = nil, nil, 0
		value.SetString(text)
	})
}

func (f *yamlFile) setInstructions(text string) error { return f.setText("instructions", text) }

func (f *yamlFile) setModel(name string) error {
	_, top := parse(f.source)
	address := valueOf(top, "base_url").Value
	next, err := provider.Config{Model: name, BaseURL: address}.Route()
	if err != nil && name != "auto" {
		return err
	}
	was, _ := provider.Config{Model: f.settings().Model, BaseURL: address}.Route()
	for _, key := range []string{"base_url", "api_key_env", "headers"} {
		if keyIndex(top, key) >= 0 && name != "test" && was.Provider != "test" && strings.TrimSuffix(was.Provider, "-chat") != strings.TrimSuffix(next.Provider, "-chat") {
			return console.Usage("Change or remove "+key+" by hand with the model, so that no key goes to the wrong server.", "the file's %s is for %s", key, was.Provider)
		}
	}
	return f.setText("model", name)
}

func (f *yamlFile) addTool(name string, own bool) error {
	if own {
		name = scaffold.ToolYAML(name)
	}
	return f.add("tools", name)
}

func (f *yamlFile) askBefore(tool string) error {
	_, top := parse(f.source)
	permissions := valueOf(top, "permissions")
	rules := func(key string) (texts []string) {
		for _, item := range itemsOf(valueOf(permissions, key)) {
			texts = append(texts, followed(item).Value)
		}
		return texts
	}
	if !needsAskRule(tool, valueOf(permissions, "default").Value, rules("allow"), rules("ask"), rules("deny")) {
		return nil
	}
	return f.edit("permissions", func(value *yaml.Node) {
		if value.Kind != yaml.MappingNode {
			*value = yaml.Node{Kind: yaml.MappingNode, Content: slices.Clone(permissions.Content)}
		}
		list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		if old := valueOf(value, "ask"); old.Kind == yaml.SequenceNode {
			list.Style = old.Style
			list.LineComment = old.LineComment
		}
		list.Content = append(itemsOf(valueOf(value, "ask")), &yaml.Node{Kind: yaml.ScalarNode, Value: tool})
		if i := keyIndex(value, "ask"); i >= 0 {
			value.Content[i+1] = list
		} else {
			value.Content = append(value.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: "ask"}, list)
		}
	})
}

func (f *yamlFile) addServer(s scaffold.Server) error { return f.add("mcp", s.YAML()) }
func (f *yamlFile) removeServer(name string) error    { return f.remove("mcp", name) }

// removeTool also removes the tool's ask rule, unless another agent or a server may have a tool of that name.
func (f *yamlFile) removeTool(name string) error {
	if err := f.remove("tools", name); err != nil {
		return err
	}
	_, top := parse(f.source)
	isRule := func(item *yaml.Node) bool { return yamlkeys.Fold(followed(item).Value) == yamlkeys.Fold(name) }
	if hasOtherTools(top) || !slices.ContainsFunc(itemsOf(valueOf(valueOf(top, "permissions"), "ask")), isRule) {
		return nil
	}
	return f.edit("permissions", func(rules *yaml.Node) {
		i := keyIndex(rules, "ask")
		if i < 0 {
			return // the rules are an alias, which others share
		}
		left := slices.DeleteFunc(itemsOf(valueOf(rules, "ask")), isRule)
		switch {
		case len(left) > 0:
			rules.Content[i+1].Content = left
		case keyIndex(rules, "default") < 0 && (keyIndex(rules, "allow") >= 0 || len(rules.Content) == 2):
			// The default is stated, since without an ask rule an allow rule would turn it to ask.
			rules.Content[i].SetString("default")
			rules.Content[i+1] = &yaml.Node{Kind: yaml.ScalarNode, Value: "allow"}
		default:
			rules.Content = slices.Delete(rules.Content, i, i+2)
		}
	})
}

// hasOtherTools reports whether an agent's rules also bind tools that it does not list itself.
func hasOtherTools(top *yaml.Node) bool {
	keys := []string{"mcp", "mcpServers", "handoffs", "team", "pipeline", "parallel", "map", "graph", "entrypoints"}
	isAgent := func(tool *yaml.Node) bool { return keyIndex(followed(tool), "agent") >= 0 }
	return slices.ContainsFunc(keys, func(key string) bool { return keyIndex(top, key) >= 0 }) ||
		slices.ContainsFunc(itemsOf(valueOf(top, "tools")), isAgent)
}

func (f *yamlFile) add(key, item string) error {
	return f.editList(key, func(list *yaml.Node) {
		_, added := parse([]byte("  - " + item))
		list.Content = append(list.Content, added.Content...)
		if strings.Contains(item, "\n") {
			list.Style = 0
		}
	})
}

func (f *yamlFile) remove(key, name string) error {
	return f.editList(key, func(list *yaml.Node) {
		list.Content = slices.DeleteFunc(list.Content, func(item *yaml.Node) bool { return nameOf(item) == name })
	})
}

func (f *yamlFile) editList(key string, change func(list *yaml.Node)) error {
	return f.edit(key, func(value *yaml.Node) {
		if was := *value; was.Kind != yaml.SequenceNode {
			*value = yaml.Node{Kind: yaml.SequenceNode, Content: itemsOf(followed(&was))}
		}
		change(value)
	})
}

// edit changes one key's value. Encoding would lose blank lines and spacing, so
// only that key's lines are written anew wherever that comes to the same.
func (f *yamlFile) edit(key string, change func(value *yaml.Node)) error {
	whole, err := rewrite(f.source, key, change)
	if err != nil {
		return err
	}
	start, end := f.span(key)
	part, err := rewrite(f.source[start:end], key, change)
	if start > 0 && f.source[start-1] != '\n' {
		part = append([]byte("\n"), part...)
	}
	var got, want any
	spliced := slices.Concat(f.source[:start], part, f.source[end:])
	f.source = whole
	if err == nil && yaml.Unmarshal(spliced, &got) == nil && yaml.Unmarshal(whole, &want) == nil && reflect.DeepEqual(got, want) {
		f.source = spliced
	}
	return yaml.Unmarshal(f.source, &want)
}

// span returns the offsets of a key's lines, or the file's end.
func (f *yamlFile) span(key string) (start, end int) {
	_, top := parse(f.source)
	i := keyIndex(top, key)
	if i < 0 {
		return len(f.source), len(f.source)
	}
	lines := bytes.SplitAfter(f.source, []byte("\n"))
	first, last := min(top.Content[i].Line-1, len(lines)), len(lines)
	if i+2 < len(top.Content) {
		last = min(top.Content[i+2].Line-1, last)
	}
	for last > first+1 && (len(bytes.TrimSpace(lines[last-1])) == 0 || lines[last-1][0] == '#') {
		last--
	}
	return len(bytes.Join(lines[:first], nil)), len(bytes.Join(lines[:last], nil))
}

func rewrite(source []byte, key string, change func(value *yaml.Node)) ([]byte, error) {
	doc, top := parse(source)
	if doc == nil {
		top = &yaml.Node{Kind: yaml.MappingNode}
		doc = top
	}
	if keyIndex(top, key) < 0 {
		top.Content = append(top.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"})
	}
	i := keyIndex(top, key)
	name, value := top.Content[i], top.Content[i+1]
	// The encoder looks for a line's comment on whichever node ends the line.
	comment := strings.TrimSpace(name.LineComment + " " + value.LineComment)
	name.LineComment, value.LineComment = "", ""
	if change(value); value.Kind == yaml.SequenceNode && value.Style == 0 && len(value.Content) > 0 {
		name.LineComment = comment
	} else {
		value.LineComment = comment
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(doc)
	return out.Bytes(), err
}

func (f *yamlFile) text() ([]byte, error) {
	if !f.isJSON {
		return f.source, nil
	}
	_, top := parse(f.source)
	wrapped, err := yaml.Marshal(map[string]*yaml.Node{"file": top})
	var converted struct {
		File json.RawMessage `key:"file"`
	}
	if err == nil {
		err = yamlkeys.Decode(wrapped, &converted)
	}
	var out bytes.Buffer
	if err == nil {
		err = json.Indent(&out, converted.File, "", "  ")
	}
	return append(out.Bytes(), '\n'), err
}
