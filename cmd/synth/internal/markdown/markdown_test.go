package markdown

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
)

const sample = "# Title\n\nSome **bold** and `a_b` text that is long enough to wrap, [here](https://go.dev).\n\n" +
	"3. one\n4. two\n   - inner\n\n   more of two\n\n```go\nif a {\n\n}\n```\n\n> quoted\n\n|a|b|\n|-|-|\n|1|2|\n"

func TestRender(t *testing.T) {
	want := `Title

Some bold and a_b text that is long
enough to wrap, [here](https://go.dev).

3. one
4. two
   • inner
   more of two

  if a {
  
  }

│ quoted

┌───┬───┐
│ a │ b │
├───┼───┤
│ 1 │ 2 │
└───┴───┘`
	if diff := cmp.Diff(want, Render(sample, 40, false)); diff != "" {
		t.Error(diff)
	}
	if got := Render("**a**", 40, true); got != "\x1b[1ma\x1b[0m" {
		t.Errorf("got %q", got)
	}
}

func TestTextKeepsItsCharacters(t *testing.T) {
	for _, text := range []string{
		"2*3*4 = 24", "2**3**4", "__init__.py and _a_", "rm build/*.o src/*.o", "ls *test* **/*.go src/**/x", "f(*args, **kwargs) g(**more)",
		`C:\*.txt \\host\share a\.b`, "make \\\nall", "table[i](x) ![a](b)", "[1]: https://go.dev", "~/a ~/b ~c~", "&amp; &#42; <b> <http://a>",
		"1. a\n2. b\n9. c", "7) a\n7) b", "+ added",
	} {
		if got := Render(text, 80, false); got != text {
			t.Errorf("%q is drawn as %q", text, got)
		}
	}
	if got := Render("**Note:** see **`a`**, (**b c**).\n> 3. x\n>    8. y\n> 9. z", 80, false); !strings.HasPrefix(got, "Note: see a, (b c).") || !strings.HasSuffix(got, "│ 9. z") {
		t.Errorf("got %q", got)
	}
}

func TestAStreamDrawsAsTheWholeWould(t *testing.T) {
	for size := 1; size < 30; size++ {
		var s Stream
		var drawn []string
		for rest := sample; rest != ""; rest = rest[min(size, len(rest)):] {
			if whole := s.Add(rest[:min(size, len(rest))]); whole != "" {
				drawn = append(drawn, Render(whole, 40, false))
			}
		}
		if len(drawn) < 3 {
			t.Errorf("in pieces of %d, only %d blocks came before the end", size, len(drawn))
		}
		if diff := cmp.Diff(Render(sample, 40, false), strings.Join(append(drawn, Render(s.Rest(), 40, false)), "\n\n")); diff != "" {
			t.Errorf("in pieces of %d: %s", size, diff)
		}
	}
}

func TestTextCannotDriveTheTerminal(t *testing.T) {
	pieces := []string{
		"\x1b[2J", "\x1b]52;c;QQ==\a", "\u009b2J", "\x9b", "\r", "\b", "\u202e", "&#27;[8m", "&#x9b;", "&#13;",
		"\n", "\n\n", "```", "```diff\n", "`", "**", "[", "](", ")", "<", "<div>", ">", "- ", "# ", "    ", "|a|b|\n|-|-|\n|", "![", "<http://a", "x",
	}
	ownStyles := regexp.MustCompile(`\x1b\[(?:[0-3]|3[1-6]|;)*m`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var source string
		for range 10 {
			source += pieces[random.IntN(len(pieces))]
		}
		for _, drawn := range []string{Render(source, 20, false), ownStyles.ReplaceAllString(Render(source, 20, true), "")} {
			if strings.ContainsFunc(drawn, func(r rune) bool { return r != '\n' && r != '\t' && unicode.IsControl(r) || r == 0x202e }) {
				t.Fatalf("%q is drawn as %q", source, drawn)
			}
		}
	}
}
