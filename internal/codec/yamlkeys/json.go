package yamlkeys

import (
	"encoding/json"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/synth/synth/internal/codec/strictjson"
)

// appendJSON keeps the order of keys, which models heed, and the digits of numbers.
func (d *decoder) appendJSON(out []byte, n *yaml.Node) ([]byte, error) {
	n, err := d.enter(n)
	defer d.leave()
	if err != nil {
		return nil, err
	}
	switch n.Kind {
	case yaml.SequenceNode:
		out = append(out, '[')
		for i := 0; i < len(n.Content) && err == nil; i++ {
			if i > 0 {
				out = append(out, ',')
			}
			out, err = d.appendJSON(out, n.Content[i])
		}
		return append(out, ']'), err
	case yaml.MappingNode:
		pairs, err := d.pairs(n, exact)
		out = append(out, '{')
		for i := 0; i < len(pairs) && err == nil; i++ {
			if i > 0 {
				out = append(out, ',')
			}
			out, err = d.appendJSON(append(append(out, strictjson.Must(pairs[i][0].Value)...), ':'), pairs[i][1])
		}
		return append(out, '}'), err
	}
	var value any = n.Value
	switch n.Tag {
	case "!!int", "!!float", "!!bool", "!!null":
		if json.Valid([]byte(n.Value)) {
			return append(out, n.Value...), nil
		}
		if n.Tag == "!!bool" || n.Tag == "!!null" || n.Value[0] == '.' { // 007 and +47 stay as they were written
			err = n.Decode(&value)
		}
	}
	if err == nil {
		out, err = strictjson.Append(out, value)
	}
	if err != nil {
		return nil, &Error{n.Line, "JSON cannot hold " + n.Value, "Put quotes around it."}
	}
	return out, nil
}

// An Item is one value of a list, as JSON.
type Item struct {
	Line int
	JSON json.RawMessage
}

// Items reads a document that is a list, or has one under any of these keys, or is itself one item.
func Items(data []byte, keys ...string) ([]Item, error) {
	root, err := parse(data)
	if err != nil {
		return nil, err
	}
	nodes := []*yaml.Node{root}
	if root.Kind == yaml.SequenceNode {
		nodes = root.Content
	}
	for i := 0; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
		if list := root.Content[i+1]; list.Kind == yaml.SequenceNode && slices.Contains(keys, Fold(root.Content[i].Value)) {
			nodes = list.Content
		}
	}
	items := make([]Item, len(nodes))
	d := decoder{values: -len(data)} // the limit is on what aliases add
	for i, n := range nodes {
		items[i].Line = n.Line
		if items[i].JSON, err = d.appendJSON(nil, n); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// FromJSON writes JSON as YAML in block style.
func FromJSON(data []byte) (string, error) {
	root, err := parse(data)
	if err != nil {
		return "", err
	}
	var unstyle func(*yaml.Node)
	unstyle = func(n *yaml.Node) {
		n.Style = 0
		for _, child := range n.Content {
			unstyle(child)
		}
	}
	unstyle(root)
	text, err := yaml.Marshal(root)
	return string(text), err
}
