package sse

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestRepeatedMembersAreLeftOut(t *testing.T) {
	events := [][2]string{
		{`{"id":"a","n":1,"list":[1]}`, `{"id":"a","n":1,"list":[1]}`},
		{`{"id":"a","n":1,"list":[2],"z":0}`, `{"list":[2],"z":0}`},
		{`{"id":"a","n":2,"list":[3]}`, `{"id":"a","n":2,"list":[3]}`},
		{`{"id":"a","n":2,"error":"x"}`, `{"error":"x"}`},
		{`{"id":"a,[","list":[4]}`, `{"id":"a,[","list":[4]}`},
		{`{"id":"a,[","list":[5]}`, `{"id":"a,[","list":[5]}`},
	}
	var body strings.Builder
	var got, want []string
	for _, event := range events {
		body.WriteString("data: " + event[0] + "\n\n")
		want = append(want, event[1])
	}
	for frame, err := range Frames(strings.NewReader(body.String()), 1000) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, string(frame.WithoutRepeats()))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// An event must be judged as it would be alone, and must lose only members of the event before.
func FuzzHead(f *testing.F) {
	f.Add(`{"a":1,"b":[]}`, `{"a":1,}`)
	f.Add(`{"a":1,"b":[]}`, `{"a":1,"b":[}`)
	f.Add(`{"a":"x,","b":{}}`, `{"a":"x,","c":2}`)
	f.Add(`{"a":"x,\"","b":{}}`, `{"a":"x,"b":{}}`)
	f.Add(`[1,"a",[]]`, `[1,"a":2}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		var p parser
		p.validate([]byte(first))
		data := []byte(second)
		repeated, valid := p.validate(data)
		if valid != gjson.Valid(second) || string(data) != second {
			t.Fatalf("valid is %v, and the data is now %s", valid, data)
		}
		var before, whole, rest map[string]json.RawMessage
		if !valid || repeated == 0 || json.Unmarshal(data, &whole) != nil {
			return
		}
		if err := json.Unmarshal([]byte(first[:repeated-1]+"}"), &before); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(Frame{Data: data, repeated: repeated}.WithoutRepeats(), &rest); err != nil {
			t.Fatal(err)
		}
		maps.Copy(before, rest)
		if !reflect.DeepEqual(before, whole) {
			t.Errorf("got %s, want %s", before, whole)
		}
	})
}
