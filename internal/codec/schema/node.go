package schema

import (
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/synth/synth/internal/codec/strictjson"
)

// A document is a parsed schema, with an index of its subschemas.
type document struct {
	root       *jsonschema.Schema
	bySchema   map[*jsonschema.Schema]*node
	byFragment map[string]*node // by JSON Pointer or anchor
	// inexact is set if the library's float64 arithmetic cannot decide some rule on numbers.
	inexact bool
}

// A node is one subschema. The library validates only whole schemas, and does not
// say where in a value it failed, so repairs and messages walk these nodes.
type node struct {
	doc    *document
	schema *jsonschema.Schema
	// keywords is the subschema as it was written, with every digit of its numbers.
	keywords map[string]any
	pointer  string
	// hasRef is set if the subschema, or one within it, has a reference.
	hasRef bool
	// plain is the result of isPlain.
	plain bool
	// parts are the node itself and all that it includes by $ref and allOf.
	parts       []*node
	properties  []property // sorted by name
	patterns    []patternProperty
	numberRules []numberRule

	// The functions below compute their result once, when it is first needed.
	validator        func() *jsonschema.Resolved
	shallowValidator func() *jsonschema.Resolved
	acceptsNull      func() bool
	hasDefault       func() bool
}

type property struct {
	name string
	*node
}

type patternProperty struct {
	pattern *regexp.Regexp
	*node
}

// parse returns the root node of a decoded, standardized schema.
func parse(tree any) (*node, error) {
	doc := &document{
		root:       new(jsonschema.Schema),
		bySchema:   map[*jsonschema.Schema]*node{},
		byFragment: map[string]*node{},
	}
	if err := json.Unmarshal(strictjson.Must(tree), doc.root); err != nil {
		return nil, err
	}
	resolved, err := doc.root.Resolve(nil)
	if err != nil {
		return nil, err
	}
	root := doc.add(doc.root, tree, "")
	root.validator = func() *jsonschema.Resolved { return resolved }
	for _, n := range doc.bySchema {
		n.parts = n.appendParts(nil)
	}
	root.takeOverFractionalMultiples()
	return root, nil
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// add indexes s and its subschemas. tree is the decoded JSON that s was made from.
func (d *document) add(s *jsonschema.Schema, tree any, pointer string) *node {
	keywords, _ := tree.(map[string]any)
	n := &node{doc: d, schema: s, keywords: keywords, pointer: pointer, hasRef: s.Ref != "" || s.DynamicRef != ""}
	n.validator = sync.OnceValue(n.resolve)
	n.shallowValidator = sync.OnceValue(n.resolveShallow)
	n.acceptsNull = sync.OnceValue(func() bool { return n.accepts(nil) })
	n.hasDefault = sync.OnceValue(func() bool { return keywords["default"] != nil && n.accepts(keywords["default"]) })
	n.keepNumbersExact()
	d.bySchema[s] = n
	d.byFragment[pointer] = n
	if s.Anchor != "" {
		d.byFragment[s.Anchor] = n
	}

	addChild := func(child *jsonschema.Schema, tree any, path string) {
		if child != nil && d.add(child, tree, pointer+"/"+path).hasRef {
			n.hasRef = true
		}
	}
	for keyword, child := range map[string]*jsonschema.Schema{
		"items": s.Items, "contains": s.Contains, "unevaluatedItems": s.UnevaluatedItems,
		"additionalProperties": s.AdditionalProperties, "propertyNames": s.PropertyNames,
		"unevaluatedProperties": s.UnevaluatedProperties, "not": s.Not, "if": s.If, "then": s.Then, "else": s.Else,
	} {
		addChild(child, keywords[keyword], keyword)
	}
	for keyword, children := range map[string][]*jsonschema.Schema{
		"prefixItems": s.PrefixItems, "allOf": s.AllOf, "anyOf": s.AnyOf, "oneOf": s.OneOf,
	} {
		trees, _ := keywords[keyword].([]any)
		for i := range min(len(children), len(trees)) {
			addChild(children[i], trees[i], keyword+"/"+strconv.Itoa(i))
		}
	}
	for keyword, children := range map[string]map[string]*jsonschema.Schema{
		"properties": s.Properties, "patternProperties": s.PatternProperties,
		"dependentSchemas": s.DependentSchemas, "$defs": s.Defs, "definitions": s.Definitions,
	} {
		trees, _ := keywords[keyword].(map[string]any)
		for name, child := range children {
			addChild(child, trees[name], keyword+"/"+pointerEscaper.Replace(name))
		}
	}

	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		n.properties = append(n.properties, property{name, n.child(s.Properties[name])})
	}
	for _, pattern := range slices.Sorted(maps.Keys(s.PatternProperties)) {
		compiled := regexp.MustCompile(pattern) // Resolve has compiled it already
		n.patterns = append(n.patterns, patternProperty{compiled, n.child(s.PatternProperties[pattern])})
	}
	n.plain = n.isPlain()
	return n
}

// child returns the node of a subschema, or nil if s is nil.
func (n *node) child(s *jsonschema.Schema) *node { return n.doc.bySchema[s] }

func (n *node) children(schemas []*jsonschema.Schema) []*node {
	var nodes []*node
	for _, s := range schemas {
		if child := n.child(s); child != nil {
			nodes = append(nodes, child)
		}
	}
	return nodes
}

func (n *node) appendParts(parts []*node) []*node {
	if n == nil || slices.Contains(parts, n) {
		return parts
	}
	parts = append(parts, n)
	if ref, err := url.Parse(n.schema.Ref); err == nil && strings.HasPrefix(n.schema.Ref, "#") {
		parts = n.doc.byFragment[ref.Fragment].appendParts(parts)
	}
	for _, child := range n.children(n.schema.AllOf) {
		parts = child.appendParts(parts)
	}
	return parts
}

// unions returns the branches of the node's anyOf and of its oneOf, where it has them.
func (n *node) unions() [][]*node {
	var unions [][]*node
	for _, branches := range [][]*jsonschema.Schema{n.schema.AnyOf, n.schema.OneOf} {
		if len(branches) > 0 {
			unions = append(unions, n.children(branches))
		}
	}
	return unions
}

// item returns the node for an array's item i, or nil.
func (n *node) item(i int) *node {
	if i < len(n.schema.PrefixItems) {
		return n.child(n.schema.PrefixItems[i])
	}
	return n.child(n.schema.Items)
}

// member returns the nodes for an object's member.
func (n *node) member(name string) []*node {
	var nodes []*node
	if declared := n.child(n.schema.Properties[name]); declared != nil {
		nodes = append(nodes, declared)
	}
	for _, p := range n.patterns {
		if p.pattern.MatchString(name) {
			nodes = append(nodes, p.node)
		}
	}
	if nodes == nil && n.schema.AdditionalProperties != nil {
		nodes = append(nodes, n.child(n.schema.AdditionalProperties))
	}
	return nodes
}

// conditional returns the nodes that apply to value through if and dependentSchemas.
func (n *node) conditional(value any) []*node {
	var schemas []*jsonschema.Schema
	if condition := n.child(n.schema.If); condition != nil {
		if condition.validate(value) == nil {
			schemas = append(schemas, n.schema.Then)
		} else {
			schemas = append(schemas, n.schema.Else)
		}
	}
	if object, ok := value.(map[string]any); ok && n.schema.DependentSchemas != nil {
		for _, name := range slices.Sorted(maps.Keys(n.schema.DependentSchemas)) {
			if _, present := object[name]; present {
				schemas = append(schemas, n.schema.DependentSchemas[name])
			}
		}
	}
	return n.children(schemas)
}

// accepts reports whether a decoded value is valid for the node.
func (n *node) accepts(value any) bool {
	return n.validate(value) == nil && (!n.doc.inexact || n.numbersFit(value))
}

// validate returns the library's verdict. A subschema that cannot be resolved by
// itself accepts everything here, and is still enforced as a part of the root.
func (n *node) validate(value any) error {
	validator := n.validator()
	if validator == nil {
		return nil
	}
	return validator.Validate(value)
}

func (n *node) resolve() *jsonschema.Resolved {
	if !n.hasRef {
		resolved, _ := n.schema.Resolve(nil)
		return resolved
	}
	// References start from the root, so the subschema is resolved as a reference into it.
	address := url.URL{Scheme: "schema", Host: "root", Fragment: n.pointer}
	reference := &jsonschema.Schema{Ref: address.String()}
	resolved, _ := reference.Resolve(&jsonschema.ResolveOptions{
		Loader: func(*url.URL) (*jsonschema.Schema, error) { return n.doc.root.CloneSchemas(), nil },
	})
	return resolved
}

// resolveShallow returns a validator of the node's keywords that hold no subschema.
func (n *node) resolveShallow() *jsonschema.Resolved {
	s := n.schema
	shallow := &jsonschema.Schema{
		Type: s.Type, Types: s.Types, Enum: s.Enum, Const: s.Const,
		MinLength: s.MinLength, MaxLength: s.MaxLength, Pattern: s.Pattern,
		MinItems: s.MinItems, MaxItems: s.MaxItems, UniqueItems: s.UniqueItems,
		MinProperties: s.MinProperties, MaxProperties: s.MaxProperties,
	}
	resolved, _ := shallow.Resolve(nil) // it cannot fail, as the whole schema was resolved
	return resolved
}
