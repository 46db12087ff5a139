package edit

import (
	"regexp"
	"strings"
)

var escaped = map[byte]byte{'n': '\n', 't': '\t', '"': '"', '\'': '\'', '`': '`', '\\': '\\', '$': '$'}

// escapeInQuotes finds an escape between quotes that are not themselves escaped.
var escapeInQuotes = regexp.MustCompile(`(^|[^\\])("[^"\\]*\\[nt]|'[^'\\]*\\[nt]')`)

// unescapePair undoes one level of escaping too many. The replacement is not
// checked against the file, so it may use only the escapes that the search shows
// to be spurious: any other could be meant literally.
func unescapePair(search, replacement string) (plainSearch, plainReplacement string, ok bool) {
	plainSearch, spurious := unescape(search)
	plainReplacement, used := unescape(replacement)
	for b := range used {
		if !spurious[b] || b != '\\' && strings.IndexByte(replacement, escaped[b]) >= 0 && escaped[b] != b {
			return "", "", false
		}
	}
	// Text that the search has too is checked against the file.
	for _, suspect := range escapeInQuotes.FindAllString(replacement, -1) {
		if !strings.Contains(search, suspect) {
			return "", "", false
		}
	}
	return plainSearch, plainReplacement, len(spurious) > 0
}

func unescape(s string) (string, map[byte]bool) {
	out := make([]byte, 0, len(s))
	seen := map[byte]bool{}
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && escaped[s[i+1]] != 0 {
			i++
			seen[s[i]] = true
			out = append(out, escaped[s[i]])
		} else {
			out = append(out, s[i])
		}
	}
	return string(out), seen
}
