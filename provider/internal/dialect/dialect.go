// Package dialect translates a JSON Schema to what a provider accepts.
//
// A translation keeps the order of properties and never makes a field required
// or a map empty. A constraint that the provider would refuse or drop moves into
// the description; callers still validate against the original.
package dialect

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Dialect is the part of JSON Schema that an API takes.
type Dialect struct {
	keywords []string // those allowed; nil allows all
	inline   bool     // references are replaced by what they refer to
	bareRefs bool     // a reference takes no siblings
	bareRoot bool     // the root has only type, properties and required
	closed   bool     // every object must list all its properties
	required bool     // and must require them all
	acyclic  bool     // no recursion
	bareEnum bool     // an enum takes no list of types

	maxOptional, maxUnions int // of properties; 0 allows any number
}

var (
	// Plain takes all of JSON Schema below a root that is a simple object.
	Plain = Dialect{}
	// Gemini is the documented subset of parametersJsonSchema and responseJsonSchema.
	Gemini = Dialect{bareRefs: true, keywords: strings.Fields(`$defs $ref type format title description enum items
		prefixItems minItems maxItems minimum maximum anyOf properties additionalProperties required`)}
	// Ollama is what Ollama keeps of a tool's parameters.
	Ollama = Dialect{inline: true, keywords: strings.Fields(`type description enum items properties required anyOf`)}
	// Nova is for Amazon's Nova models, which take only type, properties and required at the root.
	Nova = Dialect{inline: true, bareRoot: true}
	// OpenAIStrict is the subset of OpenAI's structured outputs.
	OpenAIStrict = Dialect{closed: true, required: true, bareRefs: true, keywords: strings.Fields(`$defs $ref type title
		description enum items minItems maxItems minimum maximum exclusiveMinimum exclusiveMaximum multipleOf anyOf
		properties additionalProperties required`)}
	// ClaudeStrict is the subset of Claude's structured outputs, also on Bedrock.
	ClaudeStrict = Dialect{closed: true, acyclic: true, inline: true, bareEnum: true, keywords: strings.Fields(`type title description
		enum items anyOf properties additionalProperties required`)}
)

// Limited returns d with bounds on the number of optional and of union-typed properties. Zero sets none.
func (d Dialect) Limited(optional, unions int) Dialect {
	d.maxOptional, d.maxUnions = optional, unions
	return d
}

// ErrInexpressible means that a strict dialect cannot say what a schema says.
var ErrInexpressible = errors.New("the schema does not fit the provider's strict form")

const (
	maxDepth = 100
	maxSize  = 4 << 20 // inlined references can grow exponentially
)

// Append appends the translation of schema, whose root is an object, to dst.
// After an error dst is as it was.
func (d Dialect) Append(dst, schema []byte) ([]byte, error) {
	if len(schema) == 0 {
		schema = []byte("{}")
	}
	if !gjson.ValidBytes(schema) {
		return dst, errors.New("the schema is not valid JSON")
	}
	t := translator{Dialect: d, root: gjson.ParseBytes(schema), out: dst, limit: len(dst) + maxSize}
	t.schema(t.root, 0)
	if t.err != nil {
		return dst, t.err
	}
	if d.maxOptional > 0 && t.optional > d.maxOptional || d.maxUnions > 0 && t.unions > d.maxUnions {
		return dst, ErrInexpressible
	}
	return t.out, nil
}

type translator struct {
	Dialect
	root  gjson.Result
	out   []byte
	limit int
	path  []string    // property names from the root
	open  []expansion // references being inlined
	err   error

	optional, unions int // the properties of each kind so far
}

type expansion struct {
	ref   string
	depth int // of the path
}

func (t *translator) fail(err error) {
	if t.err == nil {
		t.err = fmt.Errorf("at %s: %w", t.place(len(t.path)), err)
	}
}

func (t *translator) place(depth int) string {
	if depth == 0 {
		return "the root"
	}
	return strings.Join(t.path[:depth], ".")
}

func (t *translator) schema(value gjson.Result, depth int) {
	if depth > maxDepth || len(t.out) > t.limit {
		t.fail(errors.New("the schema is more than 100 levels deep or 4 MiB long"))
	}
	if t.err != nil {
		return
	}
	if value.Type == gjson.False && t.keywords == nil {
		t.out = append(t.out, "false"...)
		return
	}
	opened := len(t.open)
	n := t.flatten(value, depth == 0, depth)
	n.repair(depth == 0)
	if t.keywords != nil {
		t.restrict(&n)
	}
	if t.bareRoot && depth == 0 {
		n.notes = nil
		n.members = slices.DeleteFunc(n.members, func(m member) bool { return m.key != "type" && m.key != "properties" && m.key != "required" })
	}
	t.write(n, depth)
	t.open = t.open[:opened]
}

// restrict fits a node to the dialect's keywords.
func (t *translator) restrict(n *node) {
	if value, ok := n.take("const"); ok {
		n.set("enum", "["+value.Raw+"]")
	}
	if !n.has("anyOf") {
		n.rename("oneOf", "anyOf")
	}
	if t.bareEnum && n.has("enum") && n.get("type").IsArray() {
		n.take("type") // the values say the same
	}
	if n.has("anyOf") || n.get("type").IsArray() {
		t.unions++
	}
	if t.closed {
		t.close(n)
	}
	for _, m := range slices.Clone(n.members) {
		if slices.Contains(t.keywords, m.key) {
			continue
		}
		n.take(m.key)
		if m.key != "title" && m.key != "$defs" && m.value.Type != gjson.Null && m.value.Type != gjson.False {
			n.note(m.key, m.value)
		}
	}
	if t.bareRefs && n.has("$ref") && len(n.members)+len(n.notes) > 1 && !n.has("anyOf") {
		ref, _ := n.take("$ref")
		n.set("anyOf", `[{"$ref":`+ref.Raw+`}]`)
	}
}

// close forbids unlisted properties, where that takes nothing from the schema's meaning.
func (t *translator) close(n *node) {
	if !n.has("type") && !n.has("anyOf") && !n.has("$ref") && !n.has("enum") {
		t.fail(ErrInexpressible)
	}
	if !n.is("object") {
		return
	}
	extra, properties := n.get("additionalProperties"), n.get("properties").Map()
	if extra.Type != gjson.False && (extra.Exists() || len(properties) == 0) || n.has("patternProperties") {
		t.fail(ErrInexpressible)
	}
	optional := len(properties)
	for _, name := range n.get("required").Array() {
		if _, listed := properties[name.Str]; listed {
			optional--
		}
	}
	t.optional += optional
	if t.required && optional > 0 {
		t.fail(ErrInexpressible)
	}
	n.set("additionalProperties", "false")
	if !n.has("required") {
		n.set("required", "[]")
	}
}

func (t *translator) write(n node, depth int) {
	if len(n.notes) > 0 {
		text := strings.TrimSpace(n.get("description").Str + " (" + strings.Join(n.notes, "; ") + ")")
		n.set("description", quote(text))
	}
	t.out = append(t.out, '{')
	for _, m := range n.members {
		t.key(m.key)
		switch m.key {
		case "properties", "$defs", "patternProperties", "dependentSchemas":
			t.out = append(t.out, '{')
			m.value.ForEach(func(name, child gjson.Result) bool {
				t.key(name.Str)
				t.path = append(t.path, name.Str)
				t.schema(child, depth+1)
				t.path = t.path[:len(t.path)-1]
				return t.err == nil
			})
			t.out = append(t.out, '}')
		case "anyOf", "oneOf", "allOf", "prefixItems":
			t.out = append(t.out, '[')
			for i, child := range m.value.Array() {
				if i > 0 {
					t.out = append(t.out, ',')
				}
				t.schema(child, depth+1)
			}
			t.out = append(t.out, ']')
		case "items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames":
			if m.value.IsObject() {
				t.schema(m.value, depth+1)
				break
			}
			fallthrough
		default:
			t.out = append(t.out, m.value.Raw...)
		}
	}
	t.out = append(t.out, '}')
}

func (t *translator) key(name string) {
	if t.out[len(t.out)-1] != '{' {
		t.out = append(t.out, ',')
	}
	t.out = append(gjson.AppendJSONString(t.out, name), ':')
}

func quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }
