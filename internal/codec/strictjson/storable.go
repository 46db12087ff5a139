package strictjson

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"
)

var verdicts sync.Map // reflect.Type to error

// Storable reports the first field of t that would not survive a trip through JSON.
func Storable(t reflect.Type) error {
	verdict, ok := verdicts.Load(t)
	if !ok {
		verdict = storable(t, t.String(), map[reflect.Type]bool{})
		verdicts.Store(t, verdict)
	}
	err, _ := verdict.(error)
	return err
}

func storable(t reflect.Type, path string, seen map[reflect.Type]bool) error {
	if seen[t] || EncodesItself(t) {
		return nil
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return fmt.Errorf("%s is a %s, which JSON cannot hold", path, t.Kind())
	case reflect.Interface:
		if t.NumMethod() > 0 {
			return fmt.Errorf("%s has the interface type %s, which cannot be read back", path, t)
		}
	case reflect.Map:
		key := reflect.Zero(t.Key())
		if key.Kind() != reflect.String && !key.CanInt() && !key.CanUint() && !EncodesAsText(t.Key()) {
			return fmt.Errorf("%s has keys of type %s, which JSON cannot hold", path, t.Key())
		}
		fallthrough
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return storable(t.Elem(), path, seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Tag.Get("json") == "-" || field.Name == "_" {
				continue
			}
			if !field.IsExported() && (!field.Anonymous || field.Type.Kind() != reflect.Struct) {
				return fmt.Errorf("%s.%s is unexported, so its value would be lost", path, field.Name)
			}
			if err := storable(field.Type, path+"."+field.Name, seen); err != nil {
				return err
			}
		}
	}
	return nil
}

// EncodesItself reports whether t decides its own JSON form.
func EncodesItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) || EncodesAsText(t)
}

// EncodesAsText reports whether t is read from a JSON string by its own method.
func EncodesAsText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}
