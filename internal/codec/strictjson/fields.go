package strictjson

import "encoding/json"

// Fields finds the members of a JSON object while it is still arriving. Text
// before the opening brace is passed over. The zero value is ready to use.
type Fields struct {
	member           []byte // the member being read, after an opening brace
	depth            int
	inString, escape bool
	finished         bool
}

// Feed reads more text, and calls found for each member that it completes.
func (f *Fields) Feed(text string, found func(name string, value json.RawMessage)) {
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
		case f.inString:
			f.inString, f.escape = c != '"', c == '\\'
		case c == '"':
			f.inString = true
		case f.depth == 1 && (c == ',' || c == '}'):
			var object map[string]json.RawMessage
			if json.Unmarshal(append(f.member, '}'), &object) == nil {
				for name, value := range object {
					found(name, value)
				}
			}
			f.member, f.finished = f.member[:1], c == '}'
			continue
		case c == '{' || c == '[':
			f.depth++
		case c == '}' || c == ']':
			f.depth--
		}
		f.member = append(f.member, c)
	}
}
