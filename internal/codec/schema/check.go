package schema

import (
	"encoding/json"
	"fmt"
	"sync"

	"github.com/synth/synth/internal/codec/strictjson"
)

// A Checker checks values against one schema. It is safe for concurrent use.
type Checker struct {
	root *node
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
	root, err := parse(tree)
	if err != nil {
		return nil, fmt.Errorf("the schema is malformed: %w", err)
	}
	c = &Checker{root}
	compiled.Lock()
	defer compiled.Unlock()
	if compiled.bySource == nil || len(compiled.bySource) >= maxCompiled {
		compiled.bySource = map[string]*Checker{}
	}
	compiled.bySource[string(source)] = c
	return c, nil
}

// Check compiles source and checks data against it, as [Checker.Check] does.
func Check(source, data json.RawMessage) (json.RawMessage, error) {
	c, err := Compile(source)
	if err != nil {
		return nil, err
	}
	return c.Check(data)
}

// Type returns the one JSON type that the schema's root allows, or "".
func (c *Checker) Type() string { return c.root.schema.Type }

// Check validates data, and returns the value that the caller must use in its place:
//
//   - Defaults are filled in.
//   - A null for an optional field that allows no null is removed, because that
//     is how providers' strict modes leave a field out.
//   - An integer written as 20.0 becomes 20.
//   - JSON inside a string, such as "20" or "[1]", is decoded where the schema
//     allows no string.
//   - Text that has JSON in one code fence, as models write it, stands for that JSON.
//
// A caller that goes on to use data itself must call [Checker.Validate].
func (c *Checker) Check(data json.RawMessage) (json.RawMessage, error) {
	if c.needsNoWork(data) {
		return data, nil
	}
	value, changed, err := c.check(data, repairer{decodeStrings: true})
	if err != nil && !json.Valid(data) {
		if fenced := fencedJSON(data); fenced != nil {
			return c.Check(fenced)
		}
	}
	if err != nil {
		return nil, err
	}
	if changed {
		return strictjson.Marshal(value)
	}
	return data, nil
}

// Validate reports what is wrong with data as it stands. Unlike [Checker.Check],
// it refuses "20" for an integer. A null for an optional field still counts as absent.
func (c *Checker) Validate(data json.RawMessage) error {
	_, _, err := c.check(data, repairer{})
	return err
}

func (c *Checker) check(data json.RawMessage, r repairer) (any, bool, error) {
	var value any
	if err := strictjson.Unmarshal(data, &value); err != nil {
		return nil, false, fmt.Errorf("not valid JSON: %w", err)
	}
	value, changed := c.root.complete(value)
	if c.root.accepts(value) {
		return value, changed, nil
	}
	value = r.repair(c.root, value, 0)
	if c.root.accepts(value) {
		return value, true, nil
	}
	return nil, false, explain(c.root, value)
}

// Field returns the checker of one property, or nil if the schema does not name it.
func (c *Checker) Field(name string) *Checker {
	property := c.root.child(c.root.schema.Properties[name])
	if property == nil {
		return nil
	}
	return &Checker{property}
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
