package schema

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
)

// complete fills in defaults, removes nulls that stand for an absent field, and
// writes integers without a fraction. It changes maps and slices in place.
// It runs on every value, so it leaves unions to [repairer.repair].
func (n *node) complete(value any) (_ any, changed bool) {
	switch typed := value.(type) {
	case json.Number:
		if strings.ContainsAny(string(typed), ".eE") && !n.allowsType("number") {
			if x := exactNumber(value); x != nil && x.IsInt() && x.Num().BitLen() <= 64 {
				return json.Number(x.Num().String()), true
			}
		}
	case []any:
		for _, part := range n.parts {
			changed = part.completeItems(typed) || changed
		}
	case map[string]any:
		for _, part := range n.parts {
			changed = part.completeMembers(typed, n) || changed
		}
	}
	return value, changed
}

func (n *node) completeItems(array []any) (changed bool) {
	for i := range array {
		child := n.item(i)
		if child == nil {
			break
		}
		if item, ok := child.complete(array[i]); ok {
			array[i] = item
			changed = true
		}
	}
	return changed
}

// completeMembers completes the members that n, a part of whole, describes.
func (n *node) completeMembers(object map[string]any, whole *node) (changed bool) {
	for _, p := range n.properties {
		member, present := object[p.name]
		if present && member == nil && !whole.requires(p.name) && !p.acceptsNull() {
			delete(object, p.name)
			present = false
			changed = true
		}
		if !present {
			if p.hasDefault() && !whole.requires(p.name) {
				object[p.name] = clone(p.keywords["default"])
				changed = true
			}
		} else if member, ok := p.complete(member); ok {
			object[p.name] = member
			changed = true
		}
	}
	additional := n.child(n.schema.AdditionalProperties)
	if n.patterns == nil && (additional == nil || additional.refusesAll()) {
		return changed
	}
	for name := range object {
		if n.schema.Properties[name] != nil {
			continue
		}
		for _, child := range n.member(name) {
			if member, ok := child.complete(object[name]); ok {
				object[name] = member
				changed = true
			}
		}
	}
	return changed
}

func (n *node) requires(name string) bool {
	return slices.ContainsFunc(n.parts, func(part *node) bool { return slices.Contains(part.schema.Required, name) })
}

// A repairer corrects the unambiguous slips in a value that has failed validation.
type repairer struct {
	// decodeStrings replaces a string by the JSON in it, where no string is allowed.
	decodeStrings bool
}

// repair returns value with its slips corrected. It changes maps and slices in place.
// The result may still be invalid.
func (r repairer) repair(n *node, value any, depth int) any {
	if depth > maxDepth {
		return value
	}
	if text, ok := value.(string); ok && r.decodeStrings && !n.allowsType("string") {
		var decoded any
		if strictjson.Unmarshal([]byte(text), &decoded) == nil && n.allowsType(typeOf(decoded)) {
			value, _ = n.complete(decoded)
		}
	}
	for _, part := range n.parts {
		switch value := value.(type) {
		case []any:
			for i := range value {
				if child := part.item(i); child != nil {
					value[i] = r.repair(child, value[i], depth+1)
				}
			}
		case map[string]any:
			for name := range value {
				for _, child := range part.member(name) {
					value[name] = r.repair(child, value[name], depth+1)
				}
			}
		}
		for _, branches := range part.unions() {
			value = r.repairUnion(branches, value, depth+1)
		}
		for _, conditional := range part.conditional(value) {
			value = r.repair(conditional, value, depth+1)
		}
	}
	return value
}

// repairUnion returns value as repaired for the first branch that then accepts it.
func (r repairer) repairUnion(branches []*node, value any, depth int) any {
	if anyAccepts(branches, value) {
		return value
	}
	likely := likelyBranches(branches, value)
	for _, branch := range likely {
		attempt, _ := branch.complete(clone(value))
		attempt = r.repair(branch, attempt, depth)
		// The only likely branch keeps its repairs, so that the message names what is left.
		if len(likely) == 1 || branch.accepts(attempt) {
			return attempt
		}
	}
	return value
}

var codeFence = regexp.MustCompile("(?s)(?:```+|~~~+)[A-Za-z]*(.*?)(?:```+|~~~+)[ \\t\\r]*(?:\\n|$)")

// fencedJSON returns the JSON in a code fence of text. It returns nil unless exactly one fence holds JSON.
func fencedJSON(text []byte) json.RawMessage {
	var found json.RawMessage
	for _, match := range codeFence.FindAllSubmatch(text, -1) {
		if !json.Valid(match[1]) {
			continue
		}
		if found != nil {
			return nil
		}
		found = bytes.TrimSpace(match[1])
	}
	return found
}

// clone returns a deep copy of a decoded JSON value.
func clone(value any) any {
	switch value := value.(type) {
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = clone(item)
		}
		return copied
	case map[string]any:
		copied := make(map[string]any, len(value))
		for name, member := range value {
			copied[name] = clone(member)
		}
		return copied
	}
	return value
}
