package schema

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Most tools have a plain schema, and most calls fit it. This file recognises such a call
// without decoding it. It never refuses a value: whatever it is unsure of gets the full check.

// plainKeywords are those that fitsAsItIs applies, and those that constrain nothing.
var plainKeywords = []string{"type", "properties", "required", "additionalProperties", "items", "enum", "description", "title", "default"}

// maxPlainProperties is how many properties fit the set that membersFit keeps.
const maxPlainProperties = 64

// maxPlainNumber is the length of the longest number that every check reads exactly.
const maxPlainNumber = 15

// isPlain reports whether the node has no rule that fitsAsItIs would miss.
func (n *node) isPlain() bool {
	for keyword := range n.keywords {
		if !slices.Contains(plainKeywords, keyword) {
			return false
		}
	}
	undeclared := func(name string) bool { return n.schema.Properties[name] == nil }
	return len(n.properties) <= maxPlainProperties && !slices.ContainsFunc(n.schema.Required, undeclared) &&
		(n.schema.Enum == nil || n.schema.Type == "string")
}

// needsNoWork reports whether data is surely valid, and has nothing to complete or repair.
func (c *Checker) needsNoWork(data json.RawMessage) bool {
	return c.root.plain && json.Valid(data) && c.root.fitsAsItIs(gjson.ParseBytes(data))
}

func (n *node) fitsAsItIs(value gjson.Result) bool {
	if n == nil || !n.plain {
		return false
	}
	switch n.schema.Type {
	case "string":
		return value.Type == gjson.String && (n.schema.Enum == nil || n.lists(value))
	case "boolean":
		return value.IsBool()
	case "integer":
		return isShortNumber(value) && !strings.Contains(value.Raw, ".")
	case "number":
		return isShortNumber(value)
	case "array":
		return value.IsArray() && n.itemsFit(value)
	case "object":
		return value.IsObject() && n.membersFit(value)
	}
	return false
}

// isUnescaped reports whether a JSON string has no escapes, which decoders may read differently.
func isUnescaped(text gjson.Result) bool { return !strings.Contains(text.Raw, `\`) }

func (n *node) lists(text gjson.Result) bool {
	return isUnescaped(text) && slices.Contains(n.schema.Enum, any(text.Str))
}

func isShortNumber(value gjson.Result) bool {
	return value.Type == gjson.Number && len(value.Raw) <= maxPlainNumber && !strings.ContainsAny(value.Raw, "eE")
}

func (n *node) itemsFit(array gjson.Result) bool {
	items, fit := n.child(n.schema.Items), true
	array.ForEach(func(_, item gjson.Result) bool {
		fit = items.fitsAsItIs(item)
		return fit
	})
	return fit
}

func (n *node) membersFit(object gjson.Result) bool {
	var present uint64 // by index in n.properties
	fit := true
	object.ForEach(func(key, value gjson.Result) bool {
		i, declared := slices.BinarySearchFunc(n.properties, key.Str, func(p property, name string) int { return strings.Compare(p.name, name) })
		fit = declared && isUnescaped(key) && n.properties[i].fitsAsItIs(value)
		present |= 1 << i
		return fit
	})
	for i, p := range n.properties {
		if present&(1<<i) == 0 && (p.node == nil || p.keywords["default"] != nil || slices.Contains(n.schema.Required, p.name)) {
			return false
		}
	}
	return fit
}
