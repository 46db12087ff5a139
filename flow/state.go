package flow

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
)

// A state is one branch's copy. The JSON of each field is the truth: nodes work on
// value, and whatever they change is recorded, and then read back from the record,
// so that a live run and a replay hold the same data.
type state struct {
	*layout
	value reflect.Value
	slots []slot
}

type slot struct {
	data []byte
	// For an append field: its length, and how much checking of its old entries has been earned.
	length, credit int
}

// A change is what a step did to one field.
type change struct {
	Set json.RawMessage `json:"set,omitempty"`
	// Add is a list or a string to join on.
	Add json.RawMessage `json:"add,omitempty"`
	// Put and Drop change keys of a map.
	Put  map[string]json.RawMessage `json:"put,omitempty"`
	Drop []string                   `json:"drop,omitempty"`

	// Was is a summed field's value before.
	Was []byte `json:"-"`
}

func newState(l *layout, from reflect.Value) (*state, error) {
	s := &state{layout: l, value: reflect.New(l.t).Elem(), slots: make([]slot, len(l.fields))}
	for i, f := range l.fields {
		data, err := encode(from.FieldByIndex(f.index))
		if err == nil {
			err = s.set(i, data)
		}
		if err != nil {
			return nil, fmt.Errorf("the field %s cannot be stored: %w", f.name, err)
		}
	}
	return s, nil
}

func encode(v reflect.Value) ([]byte, error) { return strictjson.Marshal(v.Addr().Interface()) }

func (s *state) field(i int) reflect.Value { return s.value.FieldByIndex(s.fields[i].index) }

// clone returns a state that shares nothing with s.
func (s *state) clone() *state {
	other := &state{layout: s.layout, value: reflect.New(s.t).Elem(), slots: slices.Clone(s.slots)}
	for i := range other.slots {
		other.slots[i].data = slices.Clone(s.slots[i].data)
		_ = strictjson.Unmarshal(s.slots[i].data, other.field(i).Addr().Interface()) // it has been read before
	}
	return other
}

func (s *state) set(i int, data []byte) (err error) {
	v := s.field(i)
	v.SetZero()
	if err := strictjson.Unmarshal(data, v.Addr().Interface()); err != nil {
		return err
	}
	if s.fields[i].role == roleAppend {
		s.slots[i].length = v.Len()
	}
	s.slots[i].data, err = encode(v)
	return err
}

// auditShare bounds the bytes of an append field that are compared for each step, on average.
const auditShare = 64

// changes compares value with the truth. With anyEdit an append field may be rewritten too.
func (s *state) changes(anyEdit bool) (map[string]*change, error) {
	var all map[string]*change
	for i, f := range s.fields {
		var c *change
		var err error
		if f.role == roleAppend && !anyEdit {
			c, err = s.appended(i)
		} else {
			c, err = s.difference(i)
		}
		if err != nil {
			return nil, fmt.Errorf("the field %s: %w", f.name, err)
		}
		if c != nil && all == nil {
			all = map[string]*change{}
		}
		if c != nil {
			all[f.name] = c
		}
	}
	return all, nil
}

// appended takes time in proportion to what was added. A short list's old entries
// are checked after every step, and a long one's now and then.
func (s *state) appended(i int) (*change, error) {
	v, slot := s.field(i), &s.slots[i]
	const alwaysChecked = 8 << 10
	slot.credit += auditShare
	if due := len(slot.data) <= max(alwaysChecked, slot.credit); due || v.Len() < slot.length {
		slot.credit = 0
		if !s.intact(i) {
			return nil, errRewritten
		}
	}
	if v.Len() == slot.length {
		return nil, nil
	}
	added, err := strictjson.Marshal(v.Slice(slot.length, v.Len()).Interface())
	return &change{Add: added}, err
}

var errRewritten = fault.New(fault.Config, "flow", "Remove the tag from a list that nodes rewrite.",
	"it is tagged append, but its earlier entries were changed")

func (s *state) intact(i int) bool {
	v, slot := s.field(i), s.slots[i]
	if v.Len() < slot.length || slot.length == 0 {
		return slot.length == 0
	}
	data, _ := strictjson.Marshal(v.Slice(0, slot.length).Interface())
	return bytes.Equal(data, slot.data)
}

func (s *state) difference(i int) (*change, error) {
	old := s.slots[i].data
	data, err := encode(s.field(i))
	if err != nil || bytes.Equal(data, old) {
		return nil, err
	}
	kind, kept := s.fields[i].kind, len(old)-1
	grew := len(data) > len(old) && bytes.HasPrefix(data, old[:kept])
	switch {
	case kind == reflect.String && grew:
		return &change{Add: append([]byte(`"`), data[kept:]...)}, nil
	case kind == reflect.Slice && grew && data[kept] == ',':
		return &change{Add: append([]byte("["), data[kept+1:]...)}, nil
	case kind == reflect.Slice && isEmpty(old) && !isEmpty(data):
		return &change{Add: data}, nil
	case kind == reflect.Map:
		if c := keyChanges(old, data); string(data) != "null" && len(c.Put)+len(c.Drop) > 0 {
			return c, nil
		}
	}
	return &change{Set: data}, nil
}

func isEmpty(data []byte) bool { return len(data) == 2 || string(data) == "null" }

func members(object []byte) map[string]json.RawMessage {
	byKey := map[string]json.RawMessage{}
	if !isEmpty(object) {
		_ = json.Unmarshal(object, &byKey) // it is a map's own JSON
	}
	return byKey
}

func keyChanges(old, data []byte) *change {
	c := &change{Put: members(data)}
	for key, was := range members(old) {
		if now, kept := c.Put[key]; !kept {
			c.Drop = append(c.Drop, key)
		} else if bytes.Equal(was, now) {
			delete(c.Put, key)
		}
	}
	slices.Sort(c.Drop)
	return c
}

// apply makes recorded changes, in place of whatever a node left in value.
func (s *state) apply(changes map[string]*change) error {
	for name, c := range changes {
		i := s.find(name)
		if i < 0 {
			return fmt.Errorf("the state has no field %s", name)
		}
		if s.fields[i].role == roleSum {
			c.Was = s.slots[i].data
		}
		if err := s.change(i, c); err != nil {
			return fmt.Errorf("the field %s: %w", name, err)
		}
	}
	return nil
}

func (s *state) change(i int, c *change) error {
	slot := &s.slots[i]
	switch {
	case c.Set != nil:
		return s.set(i, c.Set)
	case c.Add == nil:
		byKey := members(slot.data)
		for _, key := range c.Drop {
			delete(byKey, key)
		}
		maps.Copy(byKey, c.Put)
		return s.set(i, strictjson.Must(byKey))
	case s.fields[i].role != roleAppend:
		return s.set(i, joined(slices.Clone(slot.data), c.Add))
	}
	v := s.field(i)
	added := reflect.New(v.Type()).Elem()
	if err := strictjson.Unmarshal(c.Add, added.Addr().Interface()); err != nil {
		return err
	}
	data, err := encode(added)
	v.Set(reflect.AppendSlice(v.Slice(0, slot.length), added))
	slot.data, slot.length = joined(slot.data, data), v.Len()
	return err
}

// joined returns one JSON list or string followed by another. It overwrites the first.
func joined(first, second []byte) []byte {
	if isEmpty(first) {
		return slices.Clone(second)
	}
	first = first[:len(first)-1]
	if second[0] == '[' {
		first = append(first, ',')
	}
	return append(first, second[1:]...)
}
