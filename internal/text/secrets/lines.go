package secrets

import (
	"slices"
	"strings"
)

// ByLine returns a Set for text that is masked a line at a time. It also masks each line
// of a secret that has several, such as a private key.
func (s Set) ByLine() Set {
	entries := slices.Clone(s.entries)
	for _, e := range s.entries {
		for _, line := range strings.FieldsFunc(e.value, func(r rune) bool { return r == '\n' || r == '\r' }) {
			if line = strings.TrimSpace(line); line != e.value && isDistinctive(line) {
				entries = append(entries, entry{line, e.marker})
			}
		}
	}
	return newSet(entries)
}
