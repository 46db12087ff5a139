package dashboard_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/synth/synth"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/journal"
)

// Each part has documents of its own, and they share a browser and a server.
func TestSuitesPromptsAndComparisons(t *testing.T) {
	s := openShop(t, "")
	b := openBrowser(t, s.url)
	for _, panel := range []string{"evals", "scenarios", "prompts", "compare", "telemetry", "verification", "schedules"} {
		b.visit(panel)
		b.until(`document.querySelector("main form, main .empty, main h2 ~ p")`)
		b.look(panel + "-empty")
	}
	for _, part := range []func(*shop, *browser){
		promptDrafts, suiteInTwoTabs, goldenReport, answeredCases, uploadAndDownload, evalAcrossARestart, caseFromALaterTurn, comparisonAfterAReload, suitesOfFormat1,
	} {
		part(s, b)
	}
}

func (s *shop) read(path string) string {
	s.Helper()
	reply, err := http.Get(s.url + path)
	s.check(err)
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	s.check(err)
	return string(data)
}

func (s *shop) requireEvals(prefix string, want int) {
	s.Helper()
	if got := s.read("/v1/evals?prefix=suite+" + prefix); strings.Count(got, `"started"`) != want {
		s.Errorf("want %d evals of %s: %s", want, prefix, got)
	}
}

// confirming answers the page's further questions, until it is loaded again.
func (b *browser) confirming(yes bool) {
	b.until(fmt.Sprintf("window.confirm = () => %t", yes))
}

func promptDrafts(s *shop, b *browser) {
	b.visit("prompts")
	b.fill("Name", "Salut")
	b.fill("Prompt", "Bonjour {{prénom}}.")
	b.fill("{{prénom}}", "Ada")
	b.see("Bonjour Ada.")
	b.pressTwice("Save version 1")
	b.see("Version 1")
	b.fill("Prompt", "Not saved yet.")
	b.confirming(false)
	b.click("Edit from this")
	b.visit("runs")
	b.visit("prompts/Salut")
	b.holds("Prompt", "Not saved yet.")
	b.pressTwice("Save version 2")
	b.see("Version 2")
	if got := s.read("/v1/documents/prompts/Salut"); strings.Count(got, `"saved"`) != 2 {
		b.Error(got)
	}
}

func suiteInTwoTabs(s *shop, b *browser) {
	b.visit("evals")
	b.fill("Name", "tabs")
	b.fill("Input of case 1", "Where is my order?")
	b.fill("Keywords", "3,42") // the answer has a 3 and a 42
	b.pressTwice("Save and run")
	b.see("0 passed · 1 failed", `lacks "3,42"`)
	s.requireEvals("tabs", 1)

	// A save that is refused runs nothing.
	other := b.tabOn(b.TB.(*testing.T), s.url)
	other.visit("evals")
	other.fill("Name", "tabs")
	other.fill("Input of case 1", "Hello")
	other.fill("Keywords", "Hi")
	other.click("Save and run")
	other.see("There is already a suite named tabs")
	other.confirming(true)
	other.click("Discard changes")

	other.visit("evals/tabs")
	other.click("Add a case")
	other.fill("Input of case 2", "Hello")
	other.fill("Keywords", "Hi")
	other.until(`(e => e && (e.click(), true))([...document.querySelectorAll("button:enabled")].find(e => e.innerText === "Save"))`)
	other.see("Saved tabs.", "The suite has changed since this report")
	other.visit("evals")
	s.requireEvals("tabs", 1)

	// What is typed over one version does not replace a later one unseen.
	b.run(chromedp.Reload())
	b.fill("Input of case 2", "Hello again")
	s.post("/v1/documents/suites/tabs", strings.Replace(s.read("/v1/documents/suites/tabs"), `"Hello"`, `"From elsewhere"`, 1))
	b.click("Save and run")
	b.see("nothing was saved or run", "after you began to edit")
	s.requireEvals("tabs", 1)
	b.click("Keep mine in its place")
	b.click("Save and run")
	b.see("1 passed · 1 failed")

	b.confirming(true)
	b.click("Delete")
	b.see("Deleted tabs")
	s.requireEvals("tabs", 0)
}

func goldenReport(s *shop, b *browser) {
	opening := strings.Repeat("A long and shared opening. ", 3)
	s.post("/v1/documents/suites/golden", fmt.Sprintf(`{"value": {"cases": [{"input": %q, "expected": "May"}, {"input": %q, "expected": "never"}]}}`, opening+"One", opening+"Two"))
	b.visit("evals/golden")
	b.fill("Agent", "returns")
	b.fill("Judge", "judge")
	b.click("Save and run")
	b.see("1 passed · 1 failed")
	b.fill("Rubric", "Typed before Make golden.")
	b.click("Make golden")
	b.see("golden baseline")
	b.visit("evals/golden")
	b.holds("Rubric", "Typed before Make golden.")
	b.holds("Agent", "returns")
	b.holds("Judge", "judge")
	// The case that failed takes the place, and the first 60 characters, of the one that passed.
	b.until(`document.querySelector("[aria-label='Remove case 1']").click(), true`)
	b.click("Save and run")
	b.see("0 passed · 1 failed", `lacks "never"`)
	b.lacks("regression")
}

func answeredCases(s *shop, b *browser) {
	b.visit("scenarios")
	b.fill("Name", "refund")
	b.fill("Input of turn 1", "Please refund it.")
	b.fill("Keywords", "Refunded")
	b.click("Save and run")
	b.see("0 passed · 1 failed", "say what the person answers")
	if pending := s.read("/v1/runs?status=paused"); strings.Contains(pending, "refund") || s.refunds.Load() != 0 {
		b.Errorf("%d refunds, and pending: %s", s.refunds.Load(), pending)
	}
	b.fill("The person answers", "approve")
	b.click("Add a turn")
	b.fill("Input of turn 2", "Thanks")
	b.fill("Keywords", "Hi")
	b.click("Save and run")
	b.see("1 passed · 0 failed", "really runs")
	if s.refunds.Load() != 1 {
		b.Errorf("%d refunds", s.refunds.Load())
	}
	b.look("scenarios-answered")
}

func uploadAndDownload(s *shop, b *browser) {
	dir := b.TempDir()
	table := "Question;Expected;label:user\n"
	for i := range 200 {
		table += fmt.Sprintf("Hello %d;Hi;u%d\n", i, i)
	}
	s.check(os.WriteFile(filepath.Join(dir, "greetings.csv"), []byte(table), 0o600))
	b.visit("evals")
	b.see("Upload")
	b.run(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{filepath.Join(dir, "greetings.csv")}))
	b.see("Added 200 cases", "1–10 of 200")
	b.until(`document.querySelector("main").scrollHeight < 3000`)
	b.click("Next cases")
	b.holds("Input of case 11", "Hello 10")
	b.look("evals-long")

	_, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	s.check(err)
	b.click("Download")
	dataset, err := eval.LoadDataset(filepath.Join(dir, "greetings.json"))
	for deadline := time.Now().Add(patience); err != nil && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		dataset, err = eval.LoadDataset(filepath.Join(dir, "greetings.json"))
	}
	s.check(err)
	report, err := eval.Suite{Cases: dataset.Cases}.Run(s.Context(), s.support())
	if err != nil || report.Passed != 200 || dataset.Agent != "support" || dataset.Cases[7].Labels["user"] != "u7" {
		b.Errorf("%v, %v, for %q", report, err, dataset.Agent)
	}
	b.confirming(true)
	b.click("Discard changes")
}

func evalAcrossARestart(s *shop, b *browser) {
	s.post("/v1/documents/suites/slow", `{"value": {"cases": [{"input": "Hello", "expected": "Hi"}, {"input": "Please track it.", "tools": ["track"]}]}}`)
	b.visit("evals/slow")
	b.click("Save and run")
	b.see("Running", "1 of 2 finished")
	b.look("evals-running")
	b.pressTwice("Stop")
	b.see("Stopped", "1 of 2 finished")
	b.lacks("Score 1")

	b.click("Save and run")
	b.see("Running", "1 of 2 finished")
	b.run(chromedp.Navigate("about:blank"))
	s.stop()
	s.start()
	b.visit("evals/slow")
	b.see("Running")
	select {
	case s.release <- struct{}{}:
	case <-time.After(patience):
		b.Fatal("the eval did not go on")
	}
	b.see("Score 1.00", "2 passed")
}

func caseFromALaterTurn(s *shop, b *browser) {
	options := []synth.Option{synth.WithThread("talk"), synth.WithLabels(map[string]string{"user": "ada"})}
	s.run(s.support(), "My name is Ada.", options...)
	b.visit("runs/" + s.run(s.support(), "Who am I?", options...).RunID)
	b.click("Save as an eval case")
	b.fill("Suite", "turns")
	b.see("After 2 earlier messages")
	b.pressTwice("Save case")
	b.see("Saved in turns")
	b.look("save-case")
	var doc struct{ Value json.RawMessage }
	s.check(json.Unmarshal([]byte(s.read("/v1/documents/suites/turns")), &doc))
	cases, err := eval.Read(strings.NewReader(string(doc.Value)), "json")
	if err != nil || len(cases) != 1 || cases[0].History[0].Text() != "My name is Ada." || cases[0].Labels["user"] != "ada" {
		b.Errorf("%s, %v", doc.Value, err)
	}
}

func comparisonAfterAReload(s *shop, b *browser) {
	b.visit("compare")
	b.fill("Instructions A", "Be formal.")
	b.fill("Instructions B", "Be warm.")
	b.fill("Input", "Where is my order?")
	b.fill("Labels of both runs", "trial=tone")
	b.pressTwice("Run both")
	b.see("From A to B")
	if runs, _ := synth.List(s.Context(), s.db, journal.Query{Labels: map[string]string{"trial": "tone"}}); len(runs) != 2 {
		b.Errorf("%d runs", len(runs))
	}
	b.fill("Instructions A", "Never run.")
	b.run(chromedp.Reload())
	b.holds("Instructions A", "Never run.")
	b.until(`/^A[^]*Instructions\s+Be formal/.test(document.querySelector(".answer")?.innerText)`)
	b.click("Save B as an eval case")
	b.holds("Labels", "trial=tone")
	b.fill("Suite", "tone")
	b.click("Save case")
	b.see("Saved in tone", "comes from a run with another model or prompt")
	if saved := s.read("/v1/documents/suites/tone"); !strings.Contains(saved, `"tried_instructions":"Be warm."`) {
		b.Error(saved)
	}
	b.look("compare-run")

	b.fill("Instructions B", strings.Repeat("Too long. ", 7000))
	b.click("Run both")
	b.see("B was refused, and A runs alone", "This side was not started")
	b.until(`/Instructions\s+Never run[^]*shipped/.test(document.querySelector(".answer").innerText)`)
	b.requireNoFaults("413")
}

// suitesOfFormat1 opens a suite and its reports as the release of that format stored them.
func suitesOfFormat1(s *shop, b *browser) {
	const report = `{"value": {"name": "suite old", "id": %q, "score": 1, "passed": 1, "failed": 0, "started": %q, "took_ns": 5, %s
		"cases": [{"name": "Hello", "repeat": 1, "input": "Hello", "expected": "Hi", "actual": "Hi.", "passed": true, "score": 1, "checks": [], "run_id": "gone"}]}}`
	s.post("/v1/documents/suites/old", `{"value": {"cases": [{"input": "Hello", "contains": ["Hi"], "tools": [], "rubric": ""}], "baseline": "a"}}`)
	s.post("/v1/documents/reports/suite%20old%23a", fmt.Sprintf(report, "a", "2026-03-01T10:00:00Z", ""))
	s.post("/v1/documents/reports/suite%20old%23b", fmt.Sprintf(report, "b", "2026-03-02T10:00:00Z", `"unfinished": 1,`))
	b.visit("evals/old")
	b.see("Stopped", "1 of 2 finished")
	b.fill("Report", "a")
	b.see("Score 1.00", "golden baseline")
	b.fill("Keywords", "Goodbye")
	b.click("Save and run")
	b.see("1 regression")
}
