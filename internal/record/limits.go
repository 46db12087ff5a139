package record

import (
	"bytes"
	"encoding/json"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
)

const (
	// MaxBytes bounds the input and the output of one step.
	MaxBytes = 32 << 20
	// MaxDepth bounds how deeply a stored value nests. Decoders refuse deep JSON, so
	// without a bound a value could be stored that can never be read.
	MaxDepth = 200
	// MaxIDBytes bounds the id of a run or a thread.
	MaxIDBytes = 200
	// envelopeDepth allows for the structs that Synth puts around a value.
	envelopeDepth = 8
)

// Marshal encodes a value for a journal, or says why it cannot be stored.
// What names the value in the error, such as "the input".
func Marshal(v any, what string) (json.RawMessage, error) {
	data, err := strictjson.Marshal(v)
	switch {
	case err != nil:
		return nil, fault.New(fault.Config, "journal", "Use values that JSON can hold.", "%s cannot be stored: %v", what, err)
	case len(data) > MaxBytes:
		return nil, fault.New(fault.Limit, "journal", "Keep large data elsewhere, and pass its name.",
			"%s has %d bytes, and a step holds at most %d", what, len(data), MaxBytes)
	case deeperThan(data, MaxDepth+envelopeDepth):
		return nil, fault.New(fault.Limit, "journal", "Flatten it, or pass it as a string.",
			"%s is nested more than %d levels deep", what, MaxDepth)
	}
	return data, nil
}

// TooDeep reports whether JSON nests more deeply than [MaxDepth].
func TooDeep(data []byte) bool { return deeperThan(data, MaxDepth) }

func deeperThan(data []byte, limit int) bool {
	// Counting is much quicker than scanning, and settles nearly every case.
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) <= limit {
		return false
	}
	depth, inString := 0, false
	for i := 0; i < len(data) && depth <= limit; i++ {
		switch c := data[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > limit
}
