package pii

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
)

// A Redactor replaces personal data with its kind, such as [EMAIL].
type Redactor struct {
	// Kinds are those to replace.
	Kinds []string
	// Seen lists the kinds that have been replaced so far.
	Seen []string
}

// Text redacts text. What came before it only helps to tell what a number is.
func (r *Redactor) Text(before, text string) string {
	var out strings.Builder
	done := 0
	for _, m := range Find(before + text) {
		if m.End <= len(before) || text == "" || !slices.Contains(r.Kinds, m.Kind) {
			continue
		}
		out.WriteString(text[done:max(0, m.Start-len(before))])
		out.WriteString("[" + strings.ToUpper(m.Kind) + "]")
		done = m.End - len(before)
		if !slices.Contains(r.Seen, m.Kind) {
			r.Seen = append(r.Seen, m.Kind)
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// JSON redacts each key, string and number as it reads once decoded, and keeps all other bytes.
func (r *Redactor) JSON(data string) string {
	if !json.Valid([]byte(data)) {
		return r.Text("", data)
	}
	decoder := json.NewDecoder(strings.NewReader(data))
	decoder.UseNumber()
	var out strings.Builder
	label := ""
	for done := 0; ; {
		token, err := decoder.Token()
		if err != nil { // the end, since it is valid
			return out.String() + data[done:]
		}
		end := int(decoder.InputOffset())
		raw := strings.TrimLeft(data[done:end], " \t\r\n,:")
		out.WriteString(data[done : end-len(raw)])
		done = end
		value, isText := token.(string)
		if number, ok := token.(json.Number); ok {
			value = number.String()
		}
		isKey := isText && strings.HasPrefix(strings.TrimLeft(data[end:], " \t\r\n"), ":")
		if isKey {
			label = ""
		}
		if clean := r.Text(label, value); clean != value {
			raw = string(strictjson.Must(clean))
		}
		out.WriteString(raw)
		if isKey {
			label = clip.Tail(value, 64) + ": "
		}
	}
}
