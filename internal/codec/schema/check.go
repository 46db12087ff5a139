package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
)

// A Checker checks values against one schema. It is safe for concurrent use.
type Checker struct {
	resolved *jsonschema.Resolved
}

// maxCompiled bounds the cache, as schemas can come from other people's servers.
const maxCompiled = 4096

var compiled struct {
	sync.RWMutex
	bySource map[string]*Checker
}

// Compile returns the checker of a schema. It forgives the dialects that tools
// are really written in, such as "dict" for "object".
func Compile(source json.RawMessage) (*Checker, error) {
	compiled.RLock()
	c := compiled.bySource[string(source)]
	compiled.RUnlock()
	if c != nil {
		return c, nil
	}
	var tree any
	if err := strictjson.Unmarshal(source, &tree); err != nil {
		return nil, fmt.Errorf("the schema is not JSON: %w", err)
	}
	standardize(tree)
	var s jsonschema.Schema
	if err := json.Unmarshal(strictjson.Must(tree), &s); err != nil {
		return nil, fmt.Errorf("the schema is malformed: %w", err)
	}
	resolved, err := s.Resolve(nil)
	if err != nil {
		return nil, fmt.Errorf("the schema is malformed: %w", err)
	}
	c = &Checker{resolved}
	compiled.Lock()
	defer compiled.Unlock()
	if compiled.bySource == nil || len(compiled.bySource) >= maxCompiled {
		compiled.bySource = map[string]*Checker{}
	}
	compiled.bySource[string(source)] = c
	return c, nil
}

// Check compiles source and checks data against it.
func Check(source, data json.RawMessage) (json.RawMessage, error) {
	c, err := Compile(source)
	if err != nil {
		return nil, err
	}
	return c.Check(data)
}

// Type returns the one JSON type that the schema's root allows, or "".
func (c *Checker) Type() string { return c.resolved.Schema().Type }

// Check validates data, and returns it with defaults filled in. A null for an
// optional field counts as absent, as that is how strict modes leave one out.
func (c *Checker) Check(data json.RawMessage) (json.RawMessage, error) {
	var value any
	if err := strictjson.Unmarshal(data, &value); err != nil {
		return nil, fmt.Errorf("not valid JSON: %w", err)
	}
	changed := c.complete(c.resolved.Schema(), value)
	if err := c.resolved.Validate(value); err != nil {
		return nil, readable(err)
	}
	if changed {
		return strictjson.Marshal(value)
	}
	return data, nil
}

// Field returns the checker of one property, or nil if the schema names none such.
func (c *Checker) Field(name string) *Checker {
	root := c.resolved.Schema()
	if root.Properties[name] == nil {
		return nil
	}
	field, _ := Compile(strictjson.Must(&jsonschema.Schema{
		Schema: root.Schema, Defs: root.Defs, Definitions: root.Definitions,
		AllOf: []*jsonschema.Schema{root.Properties[name]},
	}))
	return field
}

func (c *Checker) complete(s *jsonschema.Schema, value any) (changed bool) {
	if s = c.follow(s); s == nil {
		return false
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			changed = c.complete(s.Items, item) || changed
		}
	case map[string]any:
		for name, property := range s.Properties {
			member, present := value[name]
			if present && member == nil && !slices.Contains(s.Required, name) && !nullable(property) {
				delete(value, name)
				present, changed = false, true
			}
			if present {
				changed = c.complete(property, member) || changed
			} else if c.usableDefault(property, &member) && !slices.Contains(s.Required, name) {
				value[name], changed = member, true
			}
		}
	}
	return changed
}

// usableDefault decodes a property's default, unless it breaks the property's own rules.
func (c *Checker) usableDefault(property *jsonschema.Schema, value *any) bool {
	if property == nil || property.Default == nil || strictjson.Unmarshal(property.Default, value) != nil || *value == nil {
		return false
	}
	alone, err := Compile(strictjson.Must(property))
	return err == nil && alone.resolved.Validate(*value) == nil
}

func (c *Checker) follow(s *jsonschema.Schema) *jsonschema.Schema {
	if s == nil || s.Ref == "" {
		return s
	}
	root := c.resolved.Schema()
	if name, ok := strings.CutPrefix(s.Ref, "#/$defs/"); ok {
		return root.Defs[name]
	}
	return root.Definitions[strings.TrimPrefix(s.Ref, "#/definitions/")]
}

func nullable(s *jsonschema.Schema) bool {
	return s == nil || s.Type == "null" || slices.Contains(s.Types, "null") ||
		slices.ContainsFunc(s.AnyOf, nullable) || slices.ContainsFunc(s.OneOf, nullable)
}

var validating = regexp.MustCompile(`^(validating [^ ]+: )*validating ([^ ]+): `)

// readable keeps only the innermost place of the library's chain of them.
func readable(err error) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	if match := validating.FindStringSubmatch(message); match != nil {
		message = message[len(match[0]):]
		if place := match[2]; place != "root" {
			message = strings.TrimPrefix(strings.ReplaceAll(place, "/properties/", "."), ".") + ": " + message
		}
	}
	return errors.New(clip.Middle(message, 1000, nil))
}

// Wrap returns the schema of an object whose one property has the given schema.
func Wrap(source json.RawMessage, property string) json.RawMessage {
	var inner map[string]json.RawMessage
	if json.Unmarshal(source, &inner) != nil {
		inner = map[string]json.RawMessage{}
	}
	outer := map[string]any{"type": "object", "required": []string{property}, "additionalProperties": false}
	for _, keyword := range []string{"$defs", "definitions"} { // references start from the root
		if inner[keyword] != nil {
			outer[keyword] = inner[keyword]
			delete(inner, keyword)
		}
	}
	outer["properties"] = map[string]any{property: inner}
	return strictjson.Must(outer)
}
