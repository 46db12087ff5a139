package verbatim

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Value is a string, number or boolean to look for.
type Value struct {
	Text string
	// Number is set if Text is a JSON number.
	Number bool
	// Key is set if the value is the key of an object.
	Key bool
}

// Values returns what a JSON value holds, at any depth, in a fixed order. It leaves out
// nulls and empty strings.
func Values(data []byte) []Value {
	var decoded any
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.UseNumber()
	if decoder.Decode(&decoded) != nil {
		return []Value{{Text: string(data)}}
	}
	return appendValues(nil, decoded)
}

func appendValues(values []Value, decoded any) []Value {
	switch decoded := decoded.(type) {
	case nil:
	case json.Number:
		values = append(values, Value{Text: decoded.String(), Number: true})
	case []any:
		for _, item := range decoded {
			values = appendValues(values, item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(decoded)) {
			values = appendValues(append(values, Value{Text: key, Key: true}), decoded[key])
		}
	default:
		if text := fmt.Sprint(decoded); text != "" {
			values = append(values, Value{Text: text})
		}
	}
	return values
}

// flatten returns a JSON object or array as its keys and values, each on a line, and any other text as it is.
func flatten(text string) string {
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") || !json.Valid([]byte(text)) {
		return text
	}
	var flat strings.Builder
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for {
		token, err := decoder.Token()
		if err != nil { // the end, since the text is valid
			return flat.String()
		}
		if _, isBracket := token.(json.Delim); isBracket || token == nil {
			continue
		}
		fmt.Fprint(&flat, token)
		if strings.HasPrefix(text[decoder.InputOffset():], ":") {
			flat.WriteByte(':')
		}
		flat.WriteByte('\n')
	}
}
