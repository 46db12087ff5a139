package dialect

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestATranslationKeepsTheMeaning(t *testing.T) {
	const ref = `{"properties":{"a":{"$ref":"#/$defs/A","description":"d"}},"$defs":{"A":{"type":"string"}}}`
	for _, c := range []struct {
		dialect      Dialect
		schema, want string
	}{
		{Plain, `{"type":"dict"}`, `{"type":"object","properties":{}}`},
		{Gemini, `{"properties":{"m":{"type":"object","additionalProperties":{"type":"int"}}}}`, `"additionalProperties":{"type":"integer"}`},
		{Gemini, `{"properties":{"s":{"type":"string","pattern":"^a"}}}`, `"description":"(pattern: \"^a\")"`},
		{Gemini, ref, `"a":{"description":"d","anyOf":[{"$ref":"#/$defs/A"}]}`},
		{Ollama, ref, `"a":{"description":"d","type":"string"}`},
		{Ollama, `{"properties":{"m":{"type":"object","additionalProperties":{"type":"integer"}}}}`, `(additionalProperties: {\"type\":\"integer\"})`},
		{Ollama, `{"properties":{"next":{"$ref":"#"}}}`, "has the same schema as the root"},
		{OpenAIStrict, `{"properties":{"z":{"type":"string"},"a":{"const":1}},"required":["z","a"]}`, `"z":{"type":"string"},"a":{"enum":[1]}`},
	} {
		if got, err := c.dialect.Append(nil, []byte(c.schema)); err != nil || !strings.Contains(string(got), c.want) {
			t.Errorf("%s gave %s, %v; want %s", c.schema, got, err, c.want)
		}
	}
}

func TestStrictFormsRefuseWhatTheyWouldChange(t *testing.T) {
	const withMap = `{"properties":{"scores":{"type":"object","additionalProperties":{"type":"integer"}}},"required":["scores"]}`
	for _, c := range []struct {
		dialect       Dialect
		schema, place string
	}{
		{OpenAIStrict, withMap, "scores"},
		{ClaudeStrict, withMap, "scores"},
		{OpenAIStrict, `{"properties":{"optional":{"type":"string"}}}`, "the root"},
		{ClaudeStrict, `{"properties":{"next":{"$ref":"#"}}}`, "next"},
	} {
		if _, err := c.dialect.Append(nil, []byte(c.schema)); !errors.Is(err, ErrInexpressible) || !strings.Contains(err.Error(), c.place) {
			t.Errorf("%s gave %v", c.schema, err)
		}
	}
}

func TestBrokenAndExplodingSchemasAreRefused(t *testing.T) {
	doubling := `{"$ref":"#/$defs/0","$defs":{`
	for i := range 40 {
		doubling += fmt.Sprintf(`"%d":{"properties":{"a":{"$ref":"#/$defs/%[2]d"},"b":{"$ref":"#/$defs/%[2]d"}}},`, i, i+1)
	}
	for want, schema := range map[string]string{
		"not valid JSON": `{"type":`,
		"leads nowhere":  `{"properties":{"a":{"$ref":"#/$defs/absent"}}}`,
		"4 MiB":          doubling + `"40":{"description":"` + strings.Repeat("x", 4096) + `"}}}`,
	} {
		if _, err := Ollama.Append(nil, []byte(schema)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
