package grounding

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// TestAnyAnswerAgainstAnySource pairs damaged answers with the sources and questions of other cases.
func TestAnyAnswerAgainstAnySource(t *testing.T) {
	data, err := os.ReadFile("../../../verify/testdata/seen.txt")
	if err != nil {
		t.Fatal(err)
	}
	var sources, answers []string
	for line := range strings.Lines(string(data)) {
		if mark, text, _ := strings.Cut(strings.TrimSpace(line), " "); mark == "<" {
			sources = append(sources, text)
		} else {
			answers = append(answers, strings.ReplaceAll(text, `\n`, "\n"))
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	bits := strings.Split("İ|Ⱥ|°|-|$|€| |:|.|,|\xff|0|1e999|PT|'|n't|[a.md]|/|minus |one|May|%|\"|12:", "|")
	damaged := func(all []string) string {
		text := all[r.IntN(len(all))]
		for range r.IntN(4) {
			at := r.IntN(len(text) + 1)
			text = text[:at] + bits[r.IntN(len(bits))] + text[min(len(text), at+r.IntN(3)):]
		}
		return text
	}
	for range 1500 {
		answer, source := damaged(answers), damaged(sources)
		References(answer, []string{"an a.md"})
		claims, _ := Support(answer, sourcesOf(source), []string{damaged(answers)})
		for _, c := range claims {
			if !(c.Risk >= 0 && c.Risk <= 1) || c.Source > 0 || c.Outcome == Contradicted && len(c.Reasons) == 0 {
				t.Fatalf("%q against %q: got %+v", answer, source, c)
			}
		}
	}
}
