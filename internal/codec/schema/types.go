package schema

import (
	"encoding/json"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// maxDepth is how many subschemas deep repairs and messages go. A value that is
// deeper is still validated.
const maxDepth = 32

var jsonTypes = []string{"string", "number", "integer", "boolean", "array", "object", "null"}

// typeOf returns the narrowest JSON Schema type of a decoded value.
func typeOf(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case json.Number:
		if x := exactNumber(value); x != nil && x.IsInt() {
			return "integer"
		}
		return "number"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}

// allowsType reports whether the node may accept some value of the named type.
// within lists the unions' nodes that led here, to stop at a cycle of references.
func (n *node) allowsType(name string, within ...*node) bool {
	if slices.Contains(within, n) {
		return false
	}
	covers := func(declared string) bool { return declared == name || declared == "number" && name == "integer" }
	hasType := func(value any) bool { return typeOf(value) == name }
	branchAllows := func(branch *node) bool { return branch.allowsType(name, append(within, n)...) }
	for _, part := range n.parts {
		s := part.schema
		switch {
		case s.Type != "" && !covers(s.Type),
			s.Types != nil && !slices.ContainsFunc(s.Types, covers),
			s.Enum != nil && !slices.ContainsFunc(s.Enum, hasType),
			s.Const != nil && !hasType(*s.Const):
			return false
		}
		for _, branches := range part.unions() {
			if !slices.ContainsFunc(branches, branchAllows) {
				return false
			}
		}
	}
	return true
}

// refusesAll reports whether the node is the schema false.
func (n *node) refusesAll() bool {
	negated := n.child(n.schema.Not)
	return negated != nil && len(negated.keywords) == 0 && negated.schema.Not == nil
}

func anyAccepts(branches []*node, value any) bool {
	return slices.ContainsFunc(branches, func(branch *node) bool { return branch.accepts(value) })
}

// likelyBranches returns the branches of a union that value may have been meant for:
// those of its type and, if there are any, those of them whose tag it carries.
func likelyBranches(branches []*node, value any) []*node {
	var typed, tagged []*node
	for _, branch := range branches {
		if !branch.allowsType(typeOf(value)) {
			continue
		}
		typed = append(typed, branch)
		if !branch.hasOtherTag(value) {
			tagged = append(tagged, branch)
		}
	}
	if tagged != nil {
		return tagged
	}
	return typed
}

// hasOtherTag reports whether value is an object with a string member for which
// the node fixes another value, as in {"kind": {"const": "circle"}}.
func (n *node) hasOtherTag(value any) bool {
	object, _ := value.(map[string]any)
	for _, part := range n.parts {
		for _, p := range part.properties {
			tag, ok := object[p.name].(string)
			s := p.schema
			if ok && s.Const != nil && !jsonschema.Equal(*s.Const, tag) {
				return true
			}
			if ok && len(s.Enum) == 1 && !jsonschema.Equal(s.Enum[0], tag) {
				return true
			}
		}
	}
	return false
}
