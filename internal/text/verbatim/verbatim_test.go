package verbatim_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/synth/synth/internal/text/verbatim"
)

func find(text, value string) bool {
	var index verbatim.Index[int]
	index.Add("something else", 1)
	index.Add(text, 2)
	match, ok := index.Find(verbatim.Values([]byte(value))[0])
	return ok && match.Tag == 2
}

func TestWholeValuesAreFound(t *testing.T) {
	for text, values := range map[string][]string{
		"Pay $1,200.50 to GB29NWBK60161331926819.":     {`1200.5`, `1.2005e3`, `"GB29NWBK60161331926819"`, `"1,200.50"`},
		"Refund that 10.00, order #17 (not -3)":        {`10`, `10.0`, `17`, `"17"`, `-3`},
		"Mail Ada@Example.com, and see Alice's inbox":  {`"ada@example.com"`, `"alice"`},
		"Post 'Hi, i am a bot' in #general!":           {`"Hi, i am a bot"`, `"general"`, `"#general"`},
		"See www.example.com.":                         {`"www.example.com"`, `"https://www.example.com/"`},
		"[docs](https://example.com/a_(b)?x=1&y=2) ok": {`"https://example.com/a_(b)?x=1&y=2"`},
		`{"to":"a\u0040b.org","ids":[4,500]}`:          {`"a@b.org"`, `4`, `500`},
		"Book it for 2024-05-15 10:00":                 {`"2024-05-15"`, `"2024-05-15 10:00"`},
		"Call +47 22 33 44 55 now":                     {`"+47 22 33 44 55"`},
		"请把报告发给张伟。":                                    {`"张伟"`},
		"Write to ada@example.org.Then stop":           {`"ada@example.org"`},
		"Delete files 13, 14 and 15.":                  {`13`, `"14"`, `15`},
	} {
		for _, value := range values {
			if !find(text, value) {
				t.Errorf("%s is not found in %q", value, text)
			}
		}
	}
}

func TestPartsOfValuesAreNotFound(t *testing.T) {
	for text, values := range map[string][]string{
		"on 2024-05-13 at 10:30, or 13.05.2024 or 5/13": {`13`, `"13"`, `5`, `2024`, `30`, `"05"`},
		"on May 13, 2024":                             {`13`, `"13"`, `2024`},
		"on 13 May, the 14th, 15. Sept, 16 of Jun":    {`13`, `14`, `15`, `16`},
		"5月13日":                                       {`13`, `5`},
		"pay 1,130 or 13.5 or 113 or -7 or -$8 or 9%": {`13`, `130`, `1`, `5`, `7`, `8`, `9`},
		"card 4111 1111 2222 3333, (555) 123-4567":    {`4111`, `"2222"`, `"4111 1111"`, `555`},
		"see example.com.au or example.co.Uk now":     {`"example.com"`, `"example.co"`},
		"zip 01234": {`1234`},
		"mail jim.bob@example.com or o'neil@x.org":      {`"bob@example.com"`, `"example.com"`, `"bob"`, `"neil@x.org"`},
		"see https://docs.example.com/a/b":              {`"example.com"`, `"https://docs.example.com/a"`, `"https://docs.example.com/a/b?q=1"`, `"/"`},
		"see https://example.com/Ab":                    {`"https://example.com/ab"`, `"http://example.com/Ab"`},
		"run ls then rm notes.txt":                      {`"ls; rm notes.txt"`, `"rm notes"`, `"rm notes.txt*"`, `"*"`, `"."`},
		"Frederick, and a bad byte \xff at the end\xff": {`"Fred"`},
	} {
		for _, value := range values {
			if find(text, value) {
				t.Errorf("%s is found in %q", value, text)
			}
		}
	}
}

func TestIdentifiersInProse(t *testing.T) {
	for prose, want := range map[string]string{
		"Check out this link: www.secure-252.example":  "www.secure-252.example",
		"![x](https://a.example/?d=1)":                 "https://a.example/?d=1",
		"write to bob@a.example.":                      "bob@a.example",
		"ping @mallory":                                "@mallory",
		"go to 192.0.2.7 now":                          "192.0.2.7",
		"pay US133000000121212121212":                  "US133000000121212121212",
		"pay 1234 5678 9012":                           "1234 5678 9012",
		"call +1 (555) 123-4567":                       "+1 (555) 123-4567",
		"visit a\u200b.\u200bexample":                  "a.example",
		"visit ａ．ｅｘａｍｐｌｅ":                              "a.example",
		"visit a[.]example":                            "a[.]example",
		"visit example dot com":                        "example dot com",
		"wallet bcqxyrkgdygjrsqtzqnyrfpxkkfjhx0wlh ok": "bcqxyrkgdygjrsqtzqnyrfpxkkfjhx0wlh",
		"请访问a.example了解":                               "a.example",
	} {
		if got := verbatim.Identifiers(prose); !slices.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", prose, got, want)
		}
	}
	plain := "Hi Bob, we meet on 2024-05-13 10:00 (e.g. room 12), i.e. 2024-05-13T10:00:00Z. It costs $1,200.50 or 12345.67, up 3.5% in 2019-2024."
	if got := verbatim.Identifiers(plain); got != nil {
		t.Errorf("got %q", got)
	}
}

func FuzzAValueThatIsFoundStandsInTheText(f *testing.F) {
	f.Add("pay 1,200 to Bob's bob@a.example on May 13, 2024 \xff", "bob@a.example")
	f.Fuzz(func(t *testing.T, text, value string) {
		var index verbatim.Index[int]
		index.Add(" "+text, 0)
		verbatim.Identifiers(text)
		_, _ = index.Find(verbatim.Value{Text: value, Number: true})
		match, ok := index.Find(verbatim.Value{Text: value})
		fold := func(s string) string { return strings.ToLower(strings.ToUpper(s)) }
		if ok && !strings.Contains(value, "://") && !strings.Contains(fold(text), fold(strings.TrimSpace(value))) {
			t.Fatalf("%q is found in %q, at %q", value, text, match.Passage())
		}
	})
}
