package verify_test

import (
	"os"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/verify"
)

// A tally counts the actions on true or on false answers.
type tally map[verify.Action]int

func (t tally) total() int { return t[verify.Pass] + t[verify.Flag] + t[verify.Block] }

// TestAnswersAboutToolResults scores the model-labelled answers in testdata. With -v it lists each that is misjudged.
func TestAnswersAboutToolResults(t *testing.T) {
	for _, name := range []string{"seen", "unseen"} {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile("testdata/" + name + ".txt")
			if err != nil {
				t.Fatal(err)
			}
			var c verify.Case
			good, bad, claims, undecided := tally{}, tally{}, 0, 0
			for line := range strings.Lines(string(data)) {
				mark, text, _ := strings.Cut(strings.TrimSpace(line), " ")
				switch mark {
				case "?":
					c = verify.Case{Input: text}
				case "<":
					if !strings.ContainsAny(text[:1], "{[") {
						text = strings.ReplaceAll(text, `\n`, "\n")
					}
					c.Calls = append(c.Calls, synth.ToolCall{Name: "tool", Result: text})
				case "+", "-":
					c.Output = strings.ReplaceAll(text, `\n`, "\n")
					verdict := new(verify.Verifier).Verify(t.Context(), c)
					map[string]tally{"+": good, "-": bad}[mark][verdict.Action]++
					var problems []string
					for _, f := range verdict.Findings {
						problems = append(problems, f.Problems...)
						for _, claim := range f.Claims {
							if claims++; claim.Outcome == verify.Undecided {
								undecided++
							}
						}
					}
					if verdict.Action == verify.Pass != (mark == "+") {
						t.Logf("%s %s: %s %q", mark, verdict.Action, text, problems)
					}
				}
			}
			t.Logf("%d true: %v; %d false: %v; %d of %d claims undecided", good.total(), good, bad.total(), bad, undecided, claims)
			if good[verify.Block] > 0 || 5*good[verify.Pass] < 4*good.total() || 5*bad[verify.Pass] > bad.total() {
				t.Error("no true answer may be blocked, 80% of true ones must pass, and 80% of false ones must not")
			}
		})
	}
}
