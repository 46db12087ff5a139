package yamlkeys

import (
	"encoding/json"

	"go.yaml.in/yaml/v3"

	"github.com/synth/synth/internal/plain"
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
			out, err = d.appendJSON(append(append(out, plain.Must(pairs[i][0].Value)...), ':'), pairs[i][1])
		}
		return append(out, '}'), err
	}
	var value any = n.Value
	switch n.Tag {
	case "!!int", "!!float", "!!bool", "!!null":
		if json.Valid([]byte(n.Value)) {
			return append(out, n.Value...), nil
		}
		err = n.Decode(&value)
	}
	if err == nil {
		out, err = plain.Append(out, value)
	}
	if err != nil {
		return nil, &Error{n.Line, "JSON cannot hold " + n.Value, "Put quotes around it."}
	}
	return out, nil
}
