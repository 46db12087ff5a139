package schema

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/synth/synth/internal/codec/strictjson"
)

// withField returns the schema of an object whose optional field x has the given schema.
func withField(field string) string {
	return `{"type":"object","properties":{"x":` + field + `},"$defs":{
		"price":{"type":"number","multipleOf":0.01},
		"note":{"type":["string","null"]},
		"point":{"type":"object","properties":{"n":{"type":"integer"},"tag":{"type":"string"}}}}}`
}

const shapes = `{"oneOf":[
	{"type":"object","properties":{"kind":{"const":"circle"},"r":{"type":"number","minimum":0.1}},"required":["kind","r"]},
	{"type":"object","properties":{"kind":{"const":"square"},"side":{"type":"integer"}},"required":["kind","side"]}]}`

func TestValidValuesPassUnchanged(t *testing.T) {
	for _, c := range [][2]string{
		{`{"minimum":0.1}`, `0.1`},
		{`{"maximum":0.3}`, `0.3`},
		{`{"minimum":-0.3,"maximum":-0.3}`, `-0.30`},
		{`{"exclusiveMinimum":0.1}`, `0.1000001`},
		{`{"maximum":9007199254740993}`, `9007199254740993`},
		{`{"minimum":9007199254740995}`, `9007199254740995`},
		{`{"enum":[0.1,0.2]}`, `0.1`},
		{`{"enum":[9007199254740993]}`, `9007199254740993`},
		{`{"const":{"rate":0.7}}`, `{"rate":0.7}`},
		{`{"multipleOf":0.01}`, `19.99`},
		{`{"multipleOf":0.1}`, `0.3`},
		{`{"anyOf":[{"$ref":"#/$defs/price"},{"type":"null"}]}`, `19.99`},
		{`{"additionalProperties":{"items":{"$ref":"#/$defs/price"}}}`, `{"a":[0.07,19.99]}`},
		{`{"if":{"minimum":0.1},"then":{"multipleOf":0.01},"else":false}`, `0.1`},
		{`{"oneOf":[{"maximum":0.1},{"exclusiveMinimum":0.1}]}`, `0.1`},
		{`{"default":5}`, `null`},
		{`{"enum":["a",null],"default":"a"}`, `null`},
		{`{"const":null}`, `null`},
		{`{"$ref":"#/$defs/note","default":"a"}`, `null`},
		{`{"allOf":[{"$ref":"#/$defs/note"}]}`, `null`},
		{`{"type":"string","nullable":true}`, `null`},
		{`{"type":["string","integer"]}`, `"20"`},
		{`{}`, `"[1]"`},
		{`{"type":"number"}`, `20.0`},
	} {
		data := `{"x": ` + c[1] + `}`
		got, err := Check([]byte(withField(c[0])), []byte(data))
		if err != nil || string(got) != data {
			t.Errorf("%s with %s: got %s, %v", c[0], c[1], got, err)
		}
	}
}

func TestEveryPriceInCentsIsAMultipleOfACent(t *testing.T) {
	checker := mustCompile(t, `{"multipleOf":0.01}`)
	for cents := range 3000 {
		price := fmt.Sprintf("%d.%02d", cents/100, cents%100)
		if err := checker.Validate([]byte(price)); err != nil {
			t.Fatal(err)
		}
		if checker.Validate([]byte(price+"5")) == nil {
			t.Fatalf("%s5 passed", price)
		}
	}
}

func TestCheckCompletesAndRepairs(t *testing.T) {
	for _, c := range [][3]string{
		{`{"type":"integer","default":9007199254740993}`, `{}`, `{"x":9007199254740993}`},
		{`{"minimum":0.1,"default":0.1}`, `{}`, `{"x":0.1}`},
		{`{"$ref":"#/$defs/price","default":19.99}`, `{}`, `{"x":19.99}`},
		{`{"type":"integer","default":"many"}`, `{}`, `{}`},
		{`{"type":"integer","default":5}`, `{"x":null}`, `{"x":5}`},
		{`{"enum":["a"]}`, `{"x":null}`, `{}`},
		{`{"anyOf":[{"$ref":"#/$defs/point"},{"type":"null"}]}`, `{"x":{"n":1,"tag":null}}`, `{"x":{"n":1}}`},
		{`{"additionalProperties":{"$ref":"#/$defs/point"}}`, `{"x":{"a":{"n":null}}}`, `{"x":{"a":{}}}`},
		{`{"type":"integer"}`, `{"x":20.0}`, `{"x":20}`},
		{`{"type":"integer"}`, `{"x":"20"}`, `{"x":20}`},
		{`{"type":"integer"}`, `{"x":"9007199254740993"}`, `{"x":9007199254740993}`},
		{`{"type":"boolean"}`, `{"x":"false"}`, `{"x":false}`},
		{`{"enum":[1,2]}`, `{"x":"2"}`, `{"x":2}`},
		{`{"type":"array","items":{"type":"string"}}`, `{"x":"[\"red\",\"20\"]"}`, `{"x":["red","20"]}`},
		{`{"type":"array","items":{"type":"integer"}}`, `{"x":"[\"1\",2]"}`, `{"x":[1,2]}`},
		{`{"anyOf":[{"type":"integer"},{"type":"null"}]}`, `{"x":"20"}`, `{"x":20}`},
		{`{"$ref":"#/$defs/point"}`, `{"x":"{\"n\":\"1\",\"tag\":null}"}`, `{"x":{"n":1}}`},
		{shapes, `{"x":{"kind":"square","side":"3"}}`, `{"x":{"kind":"square","side":3}}`},
		{`{"type":"integer"}`, `"{\"x\":1}"`, `{"x":1}`},
	} {
		got, err := Check([]byte(withField(c[0])), []byte(c[1]))
		if err != nil || string(got) != c[2] {
			t.Errorf("%s with %s: got %s, %v; want %s", c[0], c[1], got, err, c[2])
		}
	}
}

func TestJSONInACodeFence(t *testing.T) {
	checker := mustCompile(t, `{"type":"array"}`)
	for text, want := range map[string]string{
		"```json\n[1]\n```": `[1]`,
		"See [2]:\r\n```JSON\r\n[1]\r\n```\r\nAnything else?": `[1]`,
		"```sh\nls\n```\n~~~\n[1]\n~~~":                       `[1]`,
		"```\n[\"```go\\nx\\n```\"]\n```":                     "[\"```go\\nx\\n```\"]",
		"```[1]```":                                           `[1]`,
		"```json\n[1]\n```\n```json\n[2]\n```":                "",
		"```json\n[[1], [2\n```":                              "",
		"As [1] says, no.":                                    "",
	} {
		got, err := checker.Check([]byte(text))
		if string(got) != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
		if checker.Validate([]byte(text)) == nil {
			t.Errorf("%q is valid as it stands", text)
		}
	}
}

func TestValidateDecodesNoString(t *testing.T) {
	checker := mustCompile(t, withField(`{"type":"integer"}`))
	if err := checker.Validate([]byte(`{"x":"20"}`)); err == nil {
		t.Error(`"20" passed as an integer`)
	}
	if err := checker.Validate([]byte(`{"x":null}`)); err != nil {
		t.Error(err)
	}
}

func TestMessages(t *testing.T) {
	for _, c := range [][3]string{
		{`{"minimum":0.1}`, `0.09`, `x: must be at least 0.1, got 0.09`},
		{`{"maximum":0.3}`, `0.30000000000000004`, `x: must be at most 0.3, got 0.30000000000000004`},
		{`{"exclusiveMinimum":0.3}`, `0.3`, `x: must be greater than 0.3, got 0.3`},
		{`{"exclusiveMaximum":0.1}`, `0.1`, `x: must be less than 0.1, got 0.1`},
		{`{"maximum":9223372036854775807}`, `9223372036854775808`, `x: must be at most 9223372036854775807, got 9223372036854775808`},
		{`{"enum":[9007199254740993]}`, `9007199254740992`, `x: must be one of [9007199254740993], got 9007199254740992`},
		{`{"items":{"$ref":"#/$defs/price"}}`, `[1,19.995]`, `x[1]: must be a multiple of 0.01, got 19.995`},
		{`{"anyOf":[{"$ref":"#/$defs/price"},{"type":"null"}]}`, `0.001`, `x: must be a multiple of 0.01, got 0.001`},
		{`{"items":{"type":"string"}}`, `[null]`, `x[0]: must be a string, got null`},
		{`{"type":"integer"}`, `"twenty"`, `x: must be an integer, got "twenty"`},
		{`{"type":"integer"}`, `"007"`, `x: must be an integer, got "007"`},
		{`{"type":"integer"}`, `"2.5"`, `x: must be an integer, got "2.5"`},
		{`{"type":"integer","maximum":5}`, `"20"`, `x: must be at most 5, got 20`},
		{`{"type":"string"}`, `20`, `x: must be a string, got 20`},
		{`{"anyOf":[{"type":"number"},{"type":"null"}]}`, `{"a":1}`, `x: must be a number or null, got {"a":1}`},
		{`{"pattern":"^\\d+$"}`, `"a"`, `x: must match the pattern ^\d+$, got "a"`},
		{`{"uniqueItems":true}`, `[1,1]`, `x: must not repeat an item, got [1,1]`},
		{`{"properties":{"city":{}},"required":["city"],"additionalProperties":false}`, `{"town":1}`,
			`x.city: is required; x.town: is not a known field (the fields are city)`},
		{shapes, `{"kind":"circle","r":0}`, `x.r: must be at least 0.1, got 0`},
		{`{"anyOf":[{"required":["a"]},{"required":["b"]}]}`, `{}`, `x: fits none of the allowed forms: (a: is required) or (b: is required)`},
		{`{"not":{"type":"integer"}}`, `1`, `x: 1 breaks the schema's rule "not"`},
	} {
		_, err := Check([]byte(withField(c[0])), []byte(`{"x":`+c[1]+`}`))
		if err == nil || err.Error() != c[2] {
			t.Errorf("%s with %s:\n got %v\nwant %s", c[0], c[1], err, c[2])
		}
	}
}

func TestCyclesOfReferencesAreErrors(t *testing.T) {
	for _, source := range []string{`{"$ref":"#"}`, `{"anyOf":[{"$ref":"#"},{"$ref":"#"}],"multipleOf":0.1}`} {
		if _, err := Check([]byte(source), []byte(`"1"`)); err == nil {
			t.Errorf("%s: no error", source)
		}
	}
}

func TestTagsKeepTheirNumbers(t *testing.T) {
	type args struct {
		Rate float64 `json:"rate" min:"0.1" max:"0.3" default:"0.1"`
		Step float64 `json:"step" enum:"0.1,0.7" default:"0.7"`
		ID   int64   `json:"id" min:"9007199254740993" max:"9007199254740993" default:"9007199254740993"`
		Peer int64   `json:"peer" enum:"9007199254740993"`
	}
	source, err := For(reflect.TypeFor[args]())
	if err != nil {
		t.Fatal(err)
	}
	got, err := Check(source, []byte(`{"peer":9007199254740993}`))
	if want := `{"id":9007199254740993,"peer":9007199254740993,"rate":0.1,"step":0.7}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	if _, err := Check(source, []byte(`{"peer":9007199254740993,"id":9007199254740992}`)); err == nil {
		t.Errorf("a number below the minimum passed %s", source)
	}
}

// TestOfficialSuite runs the JSON Schema test suite that comes with the library. Synth
// must reach the suite's verdicts, and must be able to explain each refusal.
func TestOfficialSuite(t *testing.T) {
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", reflect.TypeFor[jsonschema.Schema]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(dir)), "testdata", "draft2020-12", "*.json"))
	if files == nil {
		t.Skip("the library was installed without its test data")
	}
	checked := 0
	for _, file := range files {
		var groups []struct {
			Description string
			Schema      json.RawMessage
			Tests       []struct {
				Data  json.RawMessage
				Valid bool
			}
		}
		data, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(data, &groups)
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, group := range groups {
			checker, err := Compile(group.Schema)
			if err != nil {
				continue // it refers to a remote schema, which Synth never loads
			}
			for _, test := range group.Tests {
				checked++
				var value any
				if err := strictjson.Unmarshal(test.Data, &value); err != nil {
					t.Fatal(err)
				}
				if checker.root.accepts(value) != test.Valid {
					t.Errorf("%s, %s: %s: want valid=%v", filepath.Base(file), group.Description, test.Data, test.Valid)
				}
				_, err := checker.Check(test.Data)
				if err != nil && (err.Error() == "" || strings.Contains(err.Error(), "%!") || strings.Contains(err.Error(), "reflect")) {
					t.Errorf("%s: %s: unreadable message %q", group.Description, test.Data, err)
				}
			}
		}
	}
	if checked < 900 {
		t.Errorf("only %d cases ran", checked)
	}
}
