package adapter

import (
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
)

// Requests are built by appending, because reflective encoding would cost more
// than all the rest of a turn. Each function takes the literal JSON that comes
// before its value.

// Comma appends a comma, unless dst is at the start of a list or object.
func Comma(dst []byte) []byte {
	if len(dst) == 0 || dst[len(dst)-1] == '[' || dst[len(dst)-1] == '{' {
		return dst
	}
	return append(dst, ',')
}

// String appends before, and value as a JSON string.
func String(dst []byte, before, value string) []byte {
	return gjson.AppendJSONString(append(dst, before...), value)
}

// Raw appends before, value and after as they are.
func Raw(dst []byte, before string, value []byte, after string) []byte {
	return append(append(append(dst, before...), value...), after...)
}

// Int appends before and value, unless value is 0 or less.
func Int(dst []byte, before string, value int) []byte {
	if value <= 0 {
		return dst
	}
	return strconv.AppendInt(append(dst, before...), int64(value), 10)
}

// Float appends before and value, unless value is nil.
func Float(dst []byte, before string, value *float64) []byte {
	if value == nil {
		return dst
	}
	return strconv.AppendFloat(append(dst, before...), *value, 'g', -1, 64)
}

// Base64 appends before, and data as a JSON string.
func Base64(dst []byte, before string, data []byte) []byte {
	dst = append(append(dst, before...), '"')
	return append(base64.StdEncoding.AppendEncode(dst, data), '"')
}

// FileURL appends before, and the file's URL or its bytes as a data URL.
func FileURL(dst []byte, before string, file llm.Part) []byte {
	if file.URL != "" {
		return String(dst, before, file.URL)
	}
	dst = String(dst, before, "data:"+file.MediaType+";base64,")
	return append(base64.StdEncoding.AppendEncode(dst[:len(dst)-1], file.Data), '"')
}

// Join joins the text of the parts of one kind.
func Join(parts []llm.Part, kind llm.PartKind, separator string) string {
	texts := make([]string, 0, 8)
	for i := range parts {
		if parts[i].Kind == kind && parts[i].Text != "" {
			texts = append(texts, parts[i].Text)
		}
	}
	return strings.Join(texts, separator)
}

// Has reports whether a part is of the given kind.
func Has(parts []llm.Part, kind llm.PartKind) bool {
	for i := range parts {
		if parts[i].Kind == kind {
			return true
		}
	}
	return false
}

// Given reports whether a field has a value. Gateways write null for one that has none.
func Given(object gjson.Result, path string) bool { return object.Get(path).Type != gjson.Null }

// Count returns a number in a JSON object, or 0.
func Count(object gjson.Result, path string) int { return int(object.Get(path).Int()) }
