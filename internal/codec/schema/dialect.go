package schema

import (
	"regexp"
	"strings"
)

var typeAliases = map[string]string{
	"dict": "object", "hashmap": "object", "list": "array", "tuple": "array", "arraylist": "array",
	"float": "number", "double": "number", "int": "integer", "long": "integer", "str": "string", "bool": "boolean",
}

// standardize rewrites a decoded schema in place into what the validator accepts.
func standardize(node any) {
	if list, ok := node.([]any); ok {
		for _, item := range list {
			standardize(item)
		}
		return
	}
	s, ok := node.(map[string]any)
	if !ok {
		return
	}
	delete(s, "$schema")
	if name, ok := s["type"].(string); ok {
		if name = strings.ToLower(name); typeAliases[name] != "" {
			name = typeAliases[name]
		}
		s["type"] = name
		if s["nullable"] == true {
			s["type"] = []any{name, "null"}
		}
		if name == "any" || name == "" {
			delete(s, "type")
		}
	}
	if _, isFlag := s["required"].(bool); isFlag {
		delete(s, "required")
	}
	if tuple, ok := s["items"].([]any); ok {
		s["prefixItems"] = tuple
		delete(s, "items")
	}
	// Go has no lookahead; the tool itself is left to enforce such a pattern.
	if pattern, ok := s["pattern"].(string); ok {
		if _, err := regexp.Compile(pattern); err != nil {
			delete(s, "pattern")
		}
	}
	for flag, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if exclusive, isFlag := s[flag].(bool); isFlag {
			if delete(s, flag); exclusive && s[bound] != nil {
				s[flag] = s[bound]
			}
		}
	}
	for _, keyword := range []string{"items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not", "if", "then", "else"} {
		standardize(s[keyword])
	}
	for _, keyword := range []string{"properties", "patternProperties", "$defs", "definitions"} {
		named, _ := s[keyword].(map[string]any)
		for _, child := range named {
			standardize(child)
		}
	}
}
