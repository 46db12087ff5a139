// Package schema derives JSON Schemas from Go types and checks values against schemas.
package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/synth/synth/internal/codec/strictjson"
)

var inferred sync.Map // reflect.Type to json.RawMessage

// For returns the schema of t, or an error that names the field in the way.
//
// The library's own inference is not used: it has no enums or bounds, names no
// field in its errors, and writes type lists that some providers refuse.
func For(t reflect.Type) (json.RawMessage, error) {
	if known, ok := inferred.Load(t); ok {
		return known.(json.RawMessage), nil
	}
	if err := strictjson.Storable(t); err != nil {
		return nil, err
	}
	s, err := infer(t, t.String(), nil)
	if err != nil {
		return nil, err
	}
	data, err := encode(s)
	if err != nil {
		return nil, err
	}
	if string(data) == "true" {
		data = json.RawMessage("{}")
	}
	inferred.Store(t, data)
	return data, nil
}

func infer(t reflect.Type, path string, within []reflect.Type) (*jsonschema.Schema, error) {
	if slices.Contains(within, t) {
		return nil, fmt.Errorf("%s contains its own type %s, and models cannot be given a recursive schema", path, t)
	}
	within = append(within, t)
	zero := reflect.Zero(t)
	switch {
	case t.Kind() == reflect.Pointer:
		return infer(t.Elem(), path, within)
	case t == reflect.TypeFor[time.Time]():
		return &jsonschema.Schema{Type: "string", Format: "date-time"}, nil
	case t == reflect.TypeFor[json.Number]():
		return &jsonschema.Schema{Type: "number"}, nil
	case t.Kind() == reflect.Interface, reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return &jsonschema.Schema{}, nil
	case strictjson.EncodesAsText(t), t.Kind() == reflect.String:
		return &jsonschema.Schema{Type: "string"}, nil
	case t.Kind() == reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}, nil
	case zero.CanInt():
		return &jsonschema.Schema{Type: "integer"}, nil
	case zero.CanUint():
		return &jsonschema.Schema{Type: "integer", Minimum: new(0.0)}, nil
	case zero.CanFloat():
		return &jsonschema.Schema{Type: "number"}, nil
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return &jsonschema.Schema{Type: "string", ContentEncoding: "base64"}, nil
	case t.Kind() == reflect.Struct:
		return inferStruct(t, path, within)
	}
	element, err := infer(t.Elem(), path, within)
	switch t.Kind() {
	case reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: element}, err
	case reflect.Array:
		return &jsonschema.Schema{Type: "array", Items: element, MinItems: new(t.Len()), MaxItems: new(t.Len())}, err
	}
	return &jsonschema.Schema{Type: "array", Items: element}, err
}

func inferStruct(t reflect.Type, path string, within []reflect.Type) (*jsonschema.Schema, error) {
	object := &jsonschema.Schema{
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	add := func(name string, property *jsonschema.Schema, required bool) {
		if object.Properties[name] == nil {
			object.PropertyOrder = append(object.PropertyOrder, name)
			if required {
				object.Required = append(object.Required, name)
			}
		}
		object.Properties[name] = property
	}
	for field := range t.Fields() {
		if field.Tag.Get("json") == "-" || field.Name == "_" {
			continue
		}
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		property, err := infer(field.Type, path+"."+field.Name, within)
		if err != nil {
			return nil, err
		}
		if field.Anonymous && name == "" && property.Properties != nil {
			for _, inner := range property.PropertyOrder {
				if object.Properties[inner] == nil {
					add(inner, property.Properties[inner], slices.Contains(property.Required, inner))
				}
			}
			continue
		}
		if slices.Contains(strings.Split(options, ","), "string") {
			property = &jsonschema.Schema{Type: "string"}
		}
		if err := applyTags(property, field.Tag); err != nil {
			return nil, fmt.Errorf("%s.%s: %w", path, field.Name, err)
		}
		if name == "" {
			name = field.Name
		}
		optional := strings.Contains(options, "omit") || field.Type.Kind() == reflect.Pointer || property.Default != nil
		add(name, property, !optional)
	}
	describe(object, t, fieldDocs(t), "")
	return object, nil
}

func applyTags(s *jsonschema.Schema, tag reflect.StructTag) error {
	s.Description = tag.Get("jsonschema")
	if list, ok := tag.Lookup("enum"); ok {
		target := s
		if s.Items != nil {
			target = s.Items
		}
		for word := range strings.SplitSeq(list, ",") {
			value, err := literal(&jsonschema.Schema{Type: target.Type}, strings.TrimSpace(word))
			if err != nil {
				return fmt.Errorf("enum value %q: %w", word, err)
			}
			target.Enum = append(target.Enum, value)
		}
	}
	if err := errors.Join(
		bound(s, "minimum", tag.Get("min"), &s.Minimum, &s.MinLength, &s.MinItems),
		bound(s, "maximum", tag.Get("max"), &s.Maximum, &s.MaxLength, &s.MaxItems),
	); err != nil {
		return err
	}
	if text, ok := tag.Lookup("default"); ok {
		value, err := literal(s, text)
		if err != nil {
			return fmt.Errorf("default %q: %w", text, err)
		}
		s.Default = strictjson.Must(value)
	}
	return nil
}

// literal reads a tag's text as a value that s accepts.
func literal(s *jsonschema.Schema, text string) (any, error) {
	var value any = text
	if s.Type != "string" {
		if err := strictjson.Unmarshal([]byte(text), &value); err != nil {
			return nil, fmt.Errorf("not a JSON %s", s.Type)
		}
	}
	source, err := encode(s)
	if err != nil {
		return nil, err
	}
	checker, err := Compile(source)
	if err != nil {
		return nil, err
	}
	return value, checker.Validate(strictjson.Must(value))
}

// exactPrefix marks a bound in a schema's Extra that must keep its digits. The library's
// own fields are float64, and it refuses their names in Extra.
const exactPrefix = "synth-exact-"

func encode(s *jsonschema.Schema) (json.RawMessage, error) {
	data, err := strictjson.Marshal(s)
	return bytes.ReplaceAll(data, []byte(`"`+exactPrefix), []byte(`"`)), err
}

func bound(s *jsonschema.Schema, keyword, text string, number **float64, length, items **int) error {
	if text == "" {
		return nil
	}
	kind := s.Type
	n, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
		return fmt.Errorf("the bound %q is not a number", text)
	case kind == "integer" && math.Abs(n) >= 1<<53 && json.Valid([]byte(text)):
		*number = nil
		if s.Extra == nil {
			s.Extra = map[string]any{}
		}
		s.Extra[exactPrefix+keyword] = json.Number(text)
	case kind == "integer" || kind == "number":
		*number = &n
	case kind == "string":
		*length = new(int(n))
	case kind == "array":
		*items = new(int(n))
	default:
		return errors.New("min and max apply to numbers, strings and slices only")
	}
	return nil
}
