package dialect

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A node is one schema's keywords in their order.
type node struct {
	members []member
	notes   []string // constraints for the description
}

type member struct {
	key   string
	value gjson.Result
}

func parse(value gjson.Result) node {
	n := node{members: make([]member, 0, 4)}
	if !value.IsObject() {
		return n
	}
	value.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "$schema", "$id", "$comment":
		case "definitions":
			n.members = append(n.members, member{"$defs", value})
		default:
			n.members = append(n.members, member{key.Str, value})
		}
		return true
	})
	return n
}

func (n *node) index(key string) int {
	return slices.IndexFunc(n.members, func(m member) bool { return m.key == key })
}

func (n *node) has(key string) bool { return n.index(key) >= 0 }

func (n *node) get(key string) gjson.Result {
	if i := n.index(key); i >= 0 {
		return n.members[i].value
	}
	return gjson.Result{}
}

func (n *node) set(key, raw string) {
	if i := n.index(key); i >= 0 {
		n.members[i].value = gjson.Parse(raw)
	} else {
		n.members = append(n.members, member{key, gjson.Parse(raw)})
	}
}

func (n *node) take(key string) (gjson.Result, bool) {
	i := n.index(key)
	if i < 0 {
		return gjson.Result{}, false
	}
	value := n.members[i].value
	n.members = slices.Delete(n.members, i, i+1)
	return value, true
}

func (n *node) rename(from, to string) {
	if i := n.index(from); i >= 0 {
		n.members[i].key = to
	}
}

func (n *node) note(key string, value gjson.Result) {
	n.notes = append(n.notes, key+": "+value.Get("@ugly").Raw)
}

// is reports whether the node's type is, or includes, name.
func (n *node) is(name string) bool { return strings.Contains(n.get("type").Raw, `"`+name+`"`) }

// typeNames maps the names that Python programs write to JSON Schema's.
var typeNames = map[string]string{
	"object": "object", "dict": "object", "array": "array", "hashmap": "object", "list": "array", "arraylist": "array", "tuple": "array",
	"string": "string", "str": "string", "number": "number", "float": "number", "double": "number",
	"integer": "integer", "int": "integer", "long": "integer", "boolean": "boolean", "bool": "boolean", "null": "null",
}

// repair mends what real schemas get wrong, and adds what providers insist on.
func (n *node) repair(root bool) {
	if given := n.get("type"); given.Exists() && (given.Str == "" || typeNames[given.Str] != given.Str) {
		var names []string
		for _, name := range given.Array() {
			names = append(names, typeNames[strings.ToLower(name.Str)])
		}
		switch {
		case len(names) == 0 || slices.Contains(names, ""): // such as "any"
			n.take("type")
		case len(names) == 1:
			n.set("type", quote(names[0]))
		default:
			n.set("type", `["`+strings.Join(names, `","`)+`"]`)
		}
	}
	if root {
		n.set("type", `"object"`)
	}
	if (root || n.is("object") && !n.has("additionalProperties")) && !n.get("properties").IsObject() {
		n.set("properties", "{}")
	}
	if n.get("items").IsArray() {
		n.rename("items", "prefixItems")
	}
	if items := n.get("items"); n.is("array") && (!items.Exists() || items.Type == gjson.True) {
		n.set("items", "{}")
	}
	if !n.get("required").IsArray() {
		n.take("required")
	}
	if ref := n.get("$ref").Str; strings.HasPrefix(ref, "#/definitions/") {
		n.set("$ref", quote("#/$defs/"+strings.TrimPrefix(ref, "#/definitions/")))
	}
}

// merge adds what other says and n does not.
func (n *node) merge(other node) {
	n.notes = append(n.notes, other.notes...)
	for _, m := range other.members {
		mine := n.get(m.key)
		switch {
		case !mine.Exists():
			n.members = append(n.members, m)
		case m.key == "properties":
			n.set(m.key, unite(mine, m.value, "allOf"))
		case m.key == "required":
			var names []string
			for _, name := range append(mine.Array(), m.value.Array()...) {
				if !slices.Contains(names, name.Raw) {
					names = append(names, name.Raw)
				}
			}
			n.set(m.key, "["+strings.Join(names, ",")+"]")
		}
	}
}

// unite joins two sets of properties. One that differs between them becomes both, under keyword.
func unite(a, b gjson.Result, keyword string) string {
	var members []string
	inA, inB := a.Map(), b.Map()
	a.ForEach(func(name, schema gjson.Result) bool {
		if other, ok := inB[name.Str]; ok && other.Raw != schema.Raw {
			schema.Raw = `{"` + keyword + `":[` + schema.Raw + "," + other.Raw + "]}"
		}
		members = append(members, name.Raw+":"+schema.Raw)
		return true
	})
	b.ForEach(func(name, schema gjson.Result) bool {
		if _, ok := inA[name.Str]; !ok {
			members = append(members, name.Raw+":"+schema.Raw)
		}
		return true
	})
	return "{" + strings.Join(members, ",") + "}"
}
