package strictjson

import (
	"encoding/json"
	"regexp"
	"unicode/utf8"
)

// Fields finds the members of a JSON object while it is still arriving. Text
// before the opening brace is passed over. The zero value is ready to use.
type Fields struct {
	member           []byte // the member being read, after an opening brace
	depth            int
	inString, escape bool
	finished         bool

	// name is that of the member, once inValue is set. If the value is a string that is
	// being read, unsent is where its part that has not been reported begins in member.
	name    string
	inValue bool
	unsent  int
}

// Feed reads more text. It calls found for each member that it completes, and before that
// piece with the parts of a value that is a string.
func (f *Fields) Feed(text string, found func(name string, value json.RawMessage), piece func(name, text string)) {
	for i := 0; i < len(text) && !f.finished; i++ {
		c := text[i]
		switch {
		case f.depth == 0:
			if c == '{' {
				f.depth, f.member = 1, append(f.member[:0], c)
			}
			continue
		case f.escape:
			f.escape = false
		case f.inString && c == '"':
			f.report(len(f.member), piece)
			f.inString, f.unsent = false, 0
		case f.inString:
			f.escape = c == '\\'
		case c == '"':
			f.inString = true
			if f.depth == 1 && f.inValue {
				f.unsent = len(f.member) + 1
			}
		case f.depth == 1 && c == ':':
			f.inValue = json.Unmarshal(f.member[1:], &f.name) == nil
		case f.depth == 1 && (c == ',' || c == '}'):
			var object map[string]json.RawMessage
			if json.Unmarshal(append(f.member, '}'), &object) == nil {
				for name, value := range object {
					found(name, value)
				}
			}
			f.member, f.finished, f.inValue = f.member[:1], c == '}', false
			continue
		case c == '{' || c == '[':
			f.depth++
		case c == '}' || c == ']':
			f.depth--
		}
		f.member = append(f.member, c)
	}
	if f.unsent > 0 {
		f.report(f.unsent+wholeCharacters(f.member[f.unsent:]), piece)
	}
}

// report passes on the string that is being read, up to end.
func (f *Fields) report(end int, piece func(name, text string)) {
	if f.unsent == 0 || end <= f.unsent {
		return
	}
	var text string
	if json.Unmarshal([]byte(`"`+string(f.member[f.unsent:end])+`"`), &text) == nil {
		piece(f.name, text)
	}
	f.unsent = end
}

// wholeEscapes matches the start of a JSON string's content that ends neither within an
// escape nor between the halves of a surrogate pair.
var wholeEscapes = regexp.MustCompile(`(?i)^(?:[^\\]|\\[^u]|\\ud[89ab]..\\u....|\\u[^d]...|\\ud[^89ab]..)*`)

// wholeCharacters returns the length of the start of a string's content that can be decoded by itself.
func wholeCharacters(content []byte) int {
	end := len(wholeEscapes.Find(content))
	for back := 1; back < utf8.UTFMax && back <= end; back++ {
		if utf8.RuneStart(content[end-back]) {
			if !utf8.FullRune(content[end-back : end]) {
				return end - back
			}
			break
		}
	}
	return end
}
