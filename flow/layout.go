package flow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
)

// A layout lists the fields of a state's type.
type layout struct {
	t      reflect.Type
	fields []field
}

type field struct {
	name  string // in JSON
	index []int
	kind  reflect.Kind
	role  string
}

// The roles that a flow tag gives.
const (
	roleAppend = "append"
	roleMerge  = "merge"
	roleSum    = "sum"
	roleInput  = "input"
	roleOutput = "output"
)

func layoutOf(t reflect.Type) (*layout, error) {
	if t.Kind() != reflect.Struct || strictjson.EncodesItself(t) {
		return nil, fmt.Errorf("the state %v is not a plain struct", t)
	}
	if err := strictjson.Storable(t); err != nil {
		return nil, err
	}
	l := &layout{t: t}
	for _, sf := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(sf.Tag.Get("json"), ",")
		if sf.Anonymous && sf.Type.Kind() == reflect.Struct && name == "" {
			continue
		}
		f := field{name: cmp.Or(name, sf.Name), index: sf.Index, kind: sf.Type.Kind(), role: sf.Tag.Get("flow")}
		if name == "-" || !sf.IsExported() || sf.Anonymous || l.find(f.name) >= 0 {
			return nil, fmt.Errorf("the state's field %s would not be stored under a name of its own", sf.Name)
		}
		if strictjson.EncodesItself(sf.Type) || f.kind == reflect.Slice && sf.Type.Elem().Kind() == reflect.Uint8 {
			f.kind = reflect.Struct // only ever replaced whole
		}
		number := reflect.Int <= f.kind && f.kind <= reflect.Float64
		text := f.kind == reflect.String || sf.Type == reflect.TypeFor[synth.Value]()
		if !map[string]bool{
			"": true, roleAppend: f.kind == reflect.Slice, roleMerge: f.kind == reflect.Map, roleSum: number, roleInput: text, roleOutput: text,
		}[f.role] {
			return nil, fmt.Errorf("the tag flow:%q does not fit the field %s: append is for slices, merge for maps, sum for numbers, and input and output for strings", f.role, sf.Name)
		}
		l.fields = append(l.fields, f)
	}
	return l, nil
}

func (l *layout) find(name string) int {
	return slices.IndexFunc(l.fields, func(f field) bool { return f.name == name })
}

// withRole returns the first field of a state that has the role, or the zero Value.
func (l *layout) withRole(state reflect.Value, role string) reflect.Value {
	if i := slices.IndexFunc(l.fields, func(f field) bool { return f.role == role }); i >= 0 {
		return state.FieldByIndex(l.fields[i].index)
	}
	return reflect.Value{}
}

func (l *layout) readInput(in synth.Value, state reflect.Value) error {
	data := in.JSON
	if data == nil {
		data = json.RawMessage(in.Text)
	}
	input := l.withRole(state, roleInput)
	if input.Kind() == reflect.Struct {
		input.Set(reflect.ValueOf(in))
		return nil
	}
	if len(data) == 0 {
		return nil
	}
	err := errors.New("it is not a JSON object")
	if json.Valid(data) && strings.HasPrefix(strings.TrimSpace(string(data)), "{") {
		err = strictjson.Unmarshal(data, state.Addr().Interface())
	}
	if err == nil || !input.IsValid() || in.Text == "" {
		return err
	}
	state.SetZero()
	input.SetString(in.Text)
	return nil
}

func (l *layout) answer(state reflect.Value) (answer synth.Value, err error) {
	if output := l.withRole(state, roleOutput); output.Kind() == reflect.Struct {
		return output.Interface().(synth.Value), nil
	} else if output.IsValid() {
		answer.Text = output.String()
	}
	answer.JSON, err = strictjson.Marshal(state.Addr().Interface())
	return answer, err
}
