package schema

import "testing"

const plainSchema = `{"type":"object","required":["a"],"additionalProperties":false,"properties":{
	"a":{"type":"integer"},
	"b":{"type":"number","description":"any"},
	"unit":{"type":"string","enum":["C","F"]},
	"tags":{"type":"array","items":{"type":"string"}},
	"low":{"type":"integer","minimum":1},
	"inner":{"type":"object","properties":{"on":{"type":"boolean"},"n":{"type":"integer","default":3}}}}}`

func TestOrdinaryArgumentsAreNotDecoded(t *testing.T) {
	data := `{"a": -12, "b": 0.5, "unit": "C", "tags": ["x\n"], "inner": {"on": true, "n": 1}}`
	if !mustCompile(t, plainSchema).needsNoWork([]byte(data)) {
		t.Error("they need the full check")
	}
}

// What skips the full check must be what that would pass unchanged.
func FuzzPlain(f *testing.F) {
	for _, data := range []string{
		`{"a":1}`, `{}`, `{"a":1.0}`, `{"a":1e2}`, `{"a":"1"}`, `{"a":null}`, `{"a":1,"a":"x"}`, `{"a":1,"c":2}`, `{"a":1} 2`,
		`{"a":1,"unit":"K"}`, `{"a":1,"tags":[1]}`, `{"a":1,"tags":{"x":"y"}}`, `{"a":1,"low":0}`, `{"a":1,"inner":{}}`,
		`{"a":1,"b":null}`, `{"\u0061":1}`, `[1]`, `{"a":1,"inner":{"n":1,"on":0}}`,
	} {
		f.Add(plainSchema, data)
	}
	f.Add(`{"type":"object","required":["a"]}`, `{}`)
	f.Add(`{"type":"object","properties":{"a":false}}`, `{"a":1}`)
	f.Add(`{"type":"integer","enum":[1]}`, `2`)
	f.Add(`{"type":"array","items":[{"type":"string"}]}`, `[1]`)
	f.Fuzz(func(t *testing.T, source, data string) {
		checker, err := Compile([]byte(source))
		if err != nil || !checker.needsNoWork([]byte(data)) {
			return
		}
		if _, changed, err := checker.check([]byte(data), repairer{decodeStrings: true}); changed || err != nil {
			t.Errorf("the full check gives changed %v, and %v", changed, err)
		}
	})
}
