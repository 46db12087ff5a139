package strictjson

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"
	"unicode/utf8"
)

// Fields must find an object's members wherever the text is cut.
func FuzzFields(f *testing.F) {
	f.Add(`{"a": 1, "b": {"c": ["}", "\""]}, "d": "x,y"}`, uint8(3))
	f.Add("```json\n{\"a\": \"\\\\\"}\n```", uint8(0))
	f.Add(`{"a": ]], "b": 2}`, uint8(1))
	f.Add(`{"a:b": "é\n\u00e9\ud83d\ude00😀\\u", "n": {"c": "inner"}, "": ""}`, uint8(0))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		var fields Fields
		got, pieces := map[string]json.RawMessage{}, ""
		for rest := text; rest != ""; {
			n := min(len(rest), int(size)+1)
			fields.Feed(rest[:n], func(name string, value json.RawMessage) {
				if got[name] = value; !json.Valid(value) {
					t.Fatalf("%q is not JSON", value)
				}
				var whole string
				if json.Unmarshal(value, &whole) == nil && json.Valid([]byte(text)) && utf8.ValidString(text) && whole != pieces {
					t.Fatalf("the pieces of %s are %q", value, pieces)
				}
				pieces = ""
			}, func(_, piece string) { pieces += piece })
			rest = rest[n:]
		}
		var want map[string]json.RawMessage
		if json.Unmarshal([]byte(text), &want) == nil && !maps.EqualFunc(got, want, func(a, b json.RawMessage) bool { return Equal(a, b) }) {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func FuzzCandidates(f *testing.F) {
	f.Add("Sure:\n```json\n{\"a\": [1]}\n``` or [2")
	f.Add(`<think>{"no": 1}</think> {"a": {"b": } {"c": 1}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, value := range Candidates(text) {
			if !json.Valid(value) || !strings.Contains(text, string(value)) {
				t.Fatalf("%q is not JSON from the text", value)
			}
		}
	})
}
