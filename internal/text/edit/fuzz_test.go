package edit

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// An edit may forgive layout, but apart from layout it is one plain replacement.
func FuzzApply(f *testing.F) {
	f.Add("func a() {\r\n\treturn 1\r\n}\r\n", "func a() {\n    return 1\n}", "func a() {\n    return 2\n}")
	f.Add("\ufeffa\n\n  b  c\nd", "a\nb c", "")
	f.Add("x := \"a\"\ny", `x := \"a\"\ny`, `x := \"b\"\ny`)
	f.Add("  é\n  é1\n", " é1 \n", "\tz\n\n")
	f.Fuzz(func(t *testing.T, content, search, replacement string) {
		res, err := Apply(content, search, replacement, false)
		if err != nil || !utf8.ValidString(content) || !utf8.ValidString(search) || !utf8.ValidString(replacement) {
			return
		}
		if !utf8.ValidString(res.Content) {
			t.Fatalf("%s cut a character: %q", res.Strategy, res.Content)
		}
		if res.Strategy == Escapes {
			return
		}
		before, old, written, after := withoutLayout(content), withoutLayout(search), withoutLayout(replacement), withoutLayout(res.Content)
		for at := range len(before) + 1 {
			if rest, ok := strings.CutPrefix(before[at:], old); ok && before[:at]+written+rest == after {
				return
			}
		}
		t.Fatalf("%s changed more than was asked: %q", res.Strategy, res.Content)
	})
}

func withoutLayout(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }), "")
}
