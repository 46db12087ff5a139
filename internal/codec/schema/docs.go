package schema

import (
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// documented is a struct that describes its fields, by their Go names. `synth generate` writes the method.
type documented interface{ FieldDocs() map[string]string }

// fieldDocs returns what a struct says of its fields, or nil.
func fieldDocs(t reflect.Type) map[string]string {
	value, ok := reflect.New(t).Interface().(documented)
	if !ok {
		return nil
	}
	// A method that is promoted from an embedded pointer panics on its nil. That struct's own schema has its docs.
	defer func() { _ = recover() }()
	return value.FieldDocs()
}

// describe gives docs to the properties of a struct's schema that no tag has described.
func describe(object *jsonschema.Schema, t reflect.Type, docs map[string]string, prefix string) {
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			name = field.Name
		}
		property := object.Properties[name]
		if property == nil {
			continue
		}
		if property.Description == "" {
			property.Description = docs[prefix+field.Name]
		}
		if inner, innerType := unnamedStruct(property, field.Type); inner != nil {
			describe(inner, innerType, docs, prefix+field.Name+".")
		}
	}
}

// unnamedStruct returns the struct type without a name that a field holds, if any, with its schema.
func unnamedStruct(s *jsonschema.Schema, t reflect.Type) (*jsonschema.Schema, reflect.Type) {
	if s == nil || t.Name() != "" {
		return nil, nil
	}
	switch t.Kind() {
	case reflect.Struct:
		return s, t
	case reflect.Pointer:
		return unnamedStruct(s, t.Elem())
	case reflect.Slice, reflect.Array:
		return unnamedStruct(s.Items, t.Elem())
	case reflect.Map:
		return unnamedStruct(s.AdditionalProperties, t.Elem())
	default:
		return nil, nil
	}
}
