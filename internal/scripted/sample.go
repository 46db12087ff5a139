package scripted

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// sampleOf returns the simplest value that fits a schema. It does not solve patterns.
func sampleOf(schema json.RawMessage) any {
	var root jsonschema.Schema
	if json.Unmarshal(schema, &root) != nil {
		return nil
	}
	const deepest = 32
	return sample(&root, &root, deepest)
}

func sample(root, s *jsonschema.Schema, depth int) any {
	if s == nil || depth == 0 {
		return nil
	}
	if others := slices.Concat(s.AnyOf, s.OneOf, s.AllOf); len(others) > 0 && s.Type == "" {
		return sample(root, others[0], depth-1)
	}
	switch name := s.Ref[strings.LastIndexByte(s.Ref, '/')+1:]; {
	case root.Defs[name] != nil:
		return sample(root, root.Defs[name], depth-1)
	case root.Definitions[name] != nil:
		return sample(root, root.Definitions[name], depth-1)
	case s.Const != nil:
		return *s.Const
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.Default != nil:
		return s.Default
	}
	is := func(kind string) bool { return s.Type == kind || slices.Contains(s.Types, kind) }
	switch {
	case is("object"):
		object := map[string]any{}
		for _, name := range s.Required {
			object[name] = sample(root, s.Properties[name], depth-1)
		}
		return object
	case is("array"):
		return slices.Repeat([]any{sample(root, s.Items, depth-1)}, valueOr(s.MinItems, 0))
	case is("string") && s.Format == "date-time":
		return "2000-01-01T00:00:00Z"
	case is("string"):
		size := min(max(4, valueOr(s.MinLength, 0)), valueOr(s.MaxLength, math.MaxInt))
		return strings.Repeat("test", size/4+1)[:size]
	case is("integer"), is("number"):
		least := max(valueOr(s.Minimum, math.Inf(-1)), valueOr(s.ExclusiveMinimum, math.Inf(-1))+1)
		return min(max(0, least), valueOr(s.Maximum, math.Inf(1)), valueOr(s.ExclusiveMaximum, math.Inf(1))-1)
	case is("boolean"):
		return false
	}
	return nil
}

func valueOr[T any](p *T, otherwise T) T {
	if p == nil {
		return otherwise
	}
	return *p
}
