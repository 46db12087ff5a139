package schema

import (
	"encoding/json"
	"math"
	"math/big"
)

// The library holds a schema's numbers as float64, and compares a value's exact
// decimal with them, so that 0.1 is less than a minimum of 0.1. The code in this
// file makes the library accept such values, and applies the rules as written.

// A numberRule is a bound or a multipleOf, with its exact operand.
type numberRule struct {
	keyword string
	operand *big.Rat
}

func (r numberRule) allows(x *big.Rat) bool {
	switch r.keyword {
	case "minimum":
		return x.Cmp(r.operand) >= 0
	case "maximum":
		return x.Cmp(r.operand) <= 0
	case "exclusiveMinimum":
		return x.Cmp(r.operand) > 0
	case "exclusiveMaximum":
		return x.Cmp(r.operand) < 0
	}
	return r.operand.Sign() != 0 && new(big.Rat).Quo(x, r.operand).IsInt()
}

// exactNumber returns the value of a decoded JSON number, or nil for anything else.
func exactNumber(value any) *big.Rat {
	number, ok := value.(json.Number)
	if !ok {
		return nil
	}
	x, _ := new(big.Rat).SetString(string(number))
	return x
}

// keepNumbersExact restores the digits of enum and const, and records the node's
// number rules. A bound that no float64 equals is rounded to the side on which the
// library gives the right verdict for the bound itself.
func (n *node) keepNumbersExact() {
	s := n.schema
	if choices, ok := n.keywords["enum"].([]any); ok {
		s.Enum = choices
	}
	if constant, ok := n.keywords["const"]; ok {
		s.Const = &constant
	}
	for _, bound := range []struct {
		keyword   string
		rounded   *float64
		direction int
	}{
		{"minimum", s.Minimum, -1},
		{"maximum", s.Maximum, +1},
		{"exclusiveMinimum", s.ExclusiveMinimum, +1},
		{"exclusiveMaximum", s.ExclusiveMaximum, -1},
	} {
		exact := exactNumber(n.keywords[bound.keyword])
		if exact == nil {
			continue
		}
		n.numberRules = append(n.numberRules, numberRule{bound.keyword, exact})
		side := new(big.Rat).SetFloat64(*bound.rounded).Cmp(exact)
		if side != 0 {
			n.doc.inexact = true
		}
		if side == -bound.direction {
			*bound.rounded = math.Nextafter(*bound.rounded, float64(bound.direction)*math.MaxFloat64)
		}
	}
	if exact := exactNumber(n.keywords["multipleOf"]); exact != nil {
		n.numberRules = append(n.numberRules, numberRule{"multipleOf", exact})
		n.doc.inexact = true
	}
}

// takeOverFractionalMultiples hides a multipleOf such as 0.01 from the library, whose
// division refuses 19.99, in every subschema of n that numbersFit visits.
func (n *node) takeOverFractionalMultiples() {
	seen := map[*node]bool{}
	var visit func(nodes ...*node)
	visit = func(nodes ...*node) {
		for _, n := range nodes {
			if n == nil || seen[n] {
				continue
			}
			seen[n] = true
			s := n.schema
			if s.MultipleOf != nil && *s.MultipleOf != math.Trunc(*s.MultipleOf) {
				s.MultipleOf = nil
			}
			visit(n.parts...)
			visit(n.child(s.Items), n.child(s.AdditionalProperties), n.child(s.Then), n.child(s.Else))
			visit(n.children(s.PrefixItems)...)
			for _, branches := range n.unions() {
				visit(branches...)
			}
			for _, p := range n.properties {
				visit(p.node)
			}
			for _, p := range n.patterns {
				visit(p.node)
			}
			for _, dependent := range s.DependentSchemas {
				visit(n.child(dependent))
			}
		}
	}
	visit(n)
}

// brokenNumberRule returns the keyword of a rule of n that value breaks, or "".
func (n *node) brokenNumberRule(value any) string {
	if n.numberRules == nil {
		return ""
	}
	x := exactNumber(value)
	for _, rule := range n.numberRules {
		if x != nil && !rule.allows(x) {
			return rule.keyword
		}
	}
	return ""
}

// numbersFit applies the exact number rules to a value that the library has accepted.
// The library refuses a cycle of references, so the recursion ends.
func (n *node) numbersFit(value any) bool {
	for _, part := range n.parts {
		if part.brokenNumberRule(value) != "" {
			return false
		}
		for _, branches := range part.unions() {
			if !numbersFitUnion(branches, value) {
				return false
			}
		}
		for _, conditional := range part.conditional(value) {
			if !conditional.numbersFit(value) {
				return false
			}
		}
		switch value := value.(type) {
		case []any:
			for i, item := range value {
				if child := part.item(i); child != nil && !child.numbersFit(item) {
					return false
				}
			}
		case map[string]any:
			for name, member := range value {
				for _, child := range part.member(name) {
					if !child.numbersFit(member) {
						return false
					}
				}
			}
		}
	}
	return true
}

func numbersFitUnion(branches []*node, value any) bool {
	likely := likelyBranches(branches, value)
	if len(likely) == 1 { // the library has accepted this branch, so it need not run again at every depth
		return likely[0].numbersFit(value)
	}
	return anyAccepts(likely, value)
}
