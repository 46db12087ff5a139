package dashboard_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/synthtest"
	"github.com/synth/synth/verify"
)

func TestTheBundleIsSmall(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	paths, _ := filepath.Glob("dist/*")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		_, _ = w.Write(data)
	}
	if w.Close(); packed.Len() > 300_000 || packed.Len() < 10_000 {
		t.Errorf("%d bytes gzipped", packed.Len())
	}
}

// The parts share a browser and a server, and later ones look at what earlier ones made.
func TestEveryPanel(t *testing.T) {
	s := openShop(t, "")
	b := openBrowser(t, s.url)
	for _, part := range []func(*shop, *browser){
		emptyStates, chat, reloadInMidRun, inbox, flowOfATeam, runs, telemetry, playground, promptsAndComparison, evals, scenarios, verification, restart, agentCore,
	} {
		part(s, b)
	}
}

func emptyStates(_ *shop, b *browser) {
	b.visit("")
	b.see("Talk to support")
	for key, text := range map[string]string{"r": "No runs", "i": "Nothing is waiting", "f": "Nothing has run yet", "m": "No figures yet", "v": "No verdicts yet"} {
		b.run(chromedp.KeyEvent("\x1bg" + key))
		b.see(text)
	}
	b.click("Light or dark")
	b.until(`localStorage.getItem("synth-theme") === document.documentElement.style.colorScheme`)
}

func (b *browser) say(text string) {
	b.Helper()
	b.fill("Message", text)
	b.click("Send")
	b.until(`document.querySelector("[name=Message]").value === ""`)
}

func (b *browser) answered(turns int) {
	b.Helper()
	b.until(fmt.Sprintf(`document.querySelectorAll(".reply[aria-busy=false]").length === %d && !document.querySelector(".pending")`, turns))
}

func chat(s *shop, b *browser) {
	b.visit("chat")
	b.say("Where is my order 17?")
	b.until(`document.querySelector(".markdown strong")?.innerText === "shipped" && document.querySelector(".markdown table")`)
	b.click("Reasoning")
	b.see("The order's record will say.", "look_up")
	b.click("Reasoning")
	b.say("It arrived damaged. Please refund it.")
	b.see("Allow the call to refund?", `"order": 9007199254740993`)
	b.look("chat")
	b.click("Approve")
	b.answered(2)
	if b.see("Refunded $42."); s.refunds.Load() != 1 {
		b.Errorf("%d refunds", s.refunds.Load())
	}

	dir := b.TempDir()
	s.check(os.WriteFile(filepath.Join(dir, "note.txt"), []byte("fragile"), 0o600))
	b.run(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{filepath.Join(dir, "note.txt")}))
	b.see("note.txt")
	b.say("Read this.")
	b.see("The file says: fragile")
	b.answered(3)
	b.fill("Model", "brief")
	b.until(`location.hash.includes("model=brief")`)
	b.say("And now?")
	b.see("Order 17 is on its way.")
	b.answered(4)
	b.fill("Framework", "other-loop")
	b.until(`location.hash.includes("framework=")`)
	b.say("And in another loop?")
	b.see("From another loop.")
	b.answered(5)

	_, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	s.check(err)
	b.click("Export")
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		if found, _ := filepath.Glob(filepath.Join(dir, "thread-*.json")); found != nil {
			if data, _ := os.ReadFile(found[0]); bytes.Contains(data, []byte("From another loop.")) {
				return
			}
		}
		if time.Now().After(deadline) {
			b.Fatal("the thread was not exported")
		}
	}
}

func reloadInMidRun(s *shop, b *browser) {
	b.visit("chat")
	b.say("Please track it.")
	b.see("Asking the carrier.")
	b.run(chromedp.Reload())
	b.see("Asking the carrier. [image: map] more "+markup, "running")
	s.release <- struct{}{}
	b.answered(1)
	b.click("track")
	b.until(`!document.querySelector("a[href^=javascript]") && document.querySelector(".call[open]").innerText.includes(%s)`, markup)
	b.look("markup")
	b.click("Flow")
	b.until(`[...document.querySelectorAll(".node b")].some(e => e.textContent === %s)`, markup)

	b.visit("chat")
	b.say("Please track it again.")
	b.see("Asking the carrier.")
	b.click("Stop")
	b.see("cancelled")
}

func inbox(s *shop, b *browser) {
	support := s.support()
	s.run(support, "Please refund order 18.")
	support.Loop = func(ctx context.Context, in synth.Value) (synth.Value, error) {
		if in.Text == "question" {
			text, err := synth.Ask[string](ctx, "address", "Which address should the replacement go to?")
			return synth.Value{Text: text}, err
		}
		text, err := synth.Step(ctx, "charge", func(context.Context) (string, error) {
			return "", fmt.Errorf("the bank did not reply (%w)", synth.ErrInDoubt)
		})
		return synth.Value{Text: text}, err
	}
	question, doubt := s.run(support, "question"), s.run(support, "doubt")
	b.visit("inbox")
	b.see("Allow the call to refund?", "Which address", "may or may not")
	b.look("inbox")
	b.fill("Its result", "charged")
	b.click("Settle")
	b.see("You settled")
	b.fill("Your answer", "The shop")
	b.click("Answer")
	b.see("You answered")
	b.click("Reject")
	b.see("Nothing is waiting")
	for res, want := range map[*synth.Result]string{question: `"value":"The shop"`, doubt: `"value":"charged"`} {
		stored, err := synth.Load(s.Context(), s.db, res.RunID)
		if s.check(err); !bytes.Contains(strictjson.Must(stored.Steps), []byte(want)) || s.refunds.Load() != 1 {
			b.Errorf("no %s in run %s, after %d refunds", want, res.RunID, s.refunds.Load())
		}
	}
}

func flowOfATeam(s *shop, b *browser) {
	b.visit("flow")
	b.see("Following the newest run")
	s.post("/v1/runs", `{"agent": "returns", "input": "Can I still return order 17?", "wait": true}`)
	b.until(`document.querySelectorAll(".delegation").length === 2 && document.querySelectorAll(".lanes .bar").length === 2`)
	b.until(`[...document.querySelectorAll(".node b")].map(e => e.innerText).sort().join() === "Output,Prompt,look_up,policy,records,returns"`)
	b.click("records")
	b.until(`/tokens in.*\$[^]*When was order 17 sent[^]*It was sent on 3 May/.test(document.querySelector(".detail").innerText)`)
	b.look("flow")
}

func runs(s *shop, b *browser) {
	for _, city := range []string{"Oslo", "Lima", "Pune", "Cork", "Kobe"} {
		s.run(s.support(), "Has my order reached "+city+"?")
	}
	s.run(s.support(), "Hello")
	s.run(s.support(), "About my order: "+strings.Repeat("it is a long story. ", 400))
	b.visit("runs")
	b.see("short", "costly", "Lima")
	b.look("runs")
	b.fill("Status", "done")
	b.fill("Search", "lima")
	b.until(`document.querySelectorAll("tbody tr").length === 1`)
	b.click("Has my order reached Lima")
	b.click("Next step")
	b.until(`document.querySelectorAll(".step.later").length === 2`)
	b.click("Next step")
	b.see("a desk lamp")
	b.click("Lineage")
	b.see("rests on look_up")
	b.click("Save as an eval case")
	b.fill("Expected text", "shipped")
	b.click("Save case")
	b.see("Saved in support")
	b.click("Save as an eval case")
	b.click("Fork from here")
	b.fill("order", "99")
	b.look("run")
	b.click("Fork and run")
	b.see("forked from")
	b.click("look_up")
	b.see(`"order": 99`)
}

func telemetry(_ *shop, b *browser) {
	b.visit("telemetry")
	b.see("Mean latency", "By agent")
	b.look("telemetry")
	b.fill("By", "thread")
	b.see("No thread")
}

func playground(s *shop, b *browser) {
	b.visit("tools?agent=returns")
	b.fill("order", "0")
	b.click("Call")
	b.see("invalid arguments for look_up")
	b.visit("tools/support.refund")
	b.fill("order", "17")
	b.fill("reason", "late")
	b.click("Call")
	b.see("Allow the call to refund?", `"reason": "late"`)
	b.look("tools")
	before := s.refunds.Load()
	b.click("Approve")
	if b.see("Refunded $42."); before != 1 || s.refunds.Load() != 2 {
		b.Errorf("%d refunds before the approval, and %d after", before, s.refunds.Load())
	}
}

func promptsAndComparison(_ *shop, b *browser) {
	b.visit("prompts")
	b.fill("Name", "Sign-off / v?")
	b.fill("Prompt", "Thank you for shopping at {{shop}}.")
	b.click("Save version 1")
	b.see("Version 1")
	b.fill("Prompt", "Thank you, and come back to {{shop}} soon.")
	b.fill("Note", "Warmer")
	b.click("Save version 2")
	b.see("Version 2")
	b.fill("{{shop}}", "the lamp shop")
	b.see("come back to the lamp shop soon.")
	b.look("prompts")
	b.click("Compare in A/B")
	b.fill("{{shop}}", "our shop")
	b.fill("Input", "Where is my order?")
	b.click("Run both")
	b.until(`[...document.querySelectorAll(".diff ins")].some(e => e.innerText.includes("back"))`)
	b.see("Thank you for shopping at our shop.")
	b.look("compare")
}

func evals(s *shop, b *browser) {
	b.visit("evals/support")
	b.click("Add a case")
	b.fill("Input of case 2", "Is my order a lamp?")
	b.fill("Keywords", "lamp\n$42")
	b.fill("Rubric", "Be specific.")
	b.fill("Judge", "judge")
	b.click("Save and run")
	b.see("Score 0.90", "2 passed")
	b.click("Make golden")
	b.see("golden baseline")
	b.fill("Agent", "returns")
	b.click("Save and run")
	b.see("2 failed", "regression", "against the golden one")
	b.look("evals")
}

func scenarios(_ *shop, b *browser) {
	b.visit("scenarios")
	b.fill("Name", "Greeting, then an order")
	b.fill("Input of turn 1", "Hello")
	b.click("Add a turn")
	b.fill("Input of turn 2", "Where is my order?")
	b.click("Save and run")
	b.see("expects nothing")
	b.requireNoFaults("400")
	b.fill("Must call", "look_up")
	b.click("Save and run")
	b.see("1 passed", "✓ calls look_up")
	b.look("scenarios")
}

func verification(s *shop, b *browser) {
	const source = "Order 17 is a desk lamp. It costs $42. It was shipped on 3 May."
	for _, output := range []string{"It was shipped on 3 May.", "It costs $42.", "It costs $95 and comes from Peru on 9 June.", "Order 17 is a desk lamp."} {
		s.post("/v1/verify", fmt.Sprintf(`{"agent_id": "outside-bot", "input": "Tell me about order 17.", "output": %q, "sources": [%q]}`, output, source))
	}
	corrector := &verify.Verifier{Inline: true, Correct: true, Transparent: true, Model: synthtest.Script(synthtest.Say("Order 17 was shipped on 3 May."))}
	s.run(&synth.Agent{
		Name: "careless", Tools: []synth.Tool{lookUp()}, Guards: []synth.Guard{corrector.Guard()},
		Model: synthtest.Script(synthtest.Call("look_up", order{Order: 17}), synthtest.Say("Order 17 was shipped to Peru on 19 August.")),
	}, "When was order 17 shipped?")
	b.visit("verification")
	b.see("outside-bot", "corrected", "Correction by repair")
	b.until(`document.querySelectorAll(".confidence a").length === 5`)
	b.look("verification")
}

func restart(s *shop, b *browser) {
	b.run(chromedp.Navigate("about:blank"))
	s.stop()
	s.start()
	for hash, text := range map[string]string{"prompts": "Sign-off / v?", "evals/support": "regression", "scenarios": "Greeting, then an order", "chat": "Where is my order 17?"} {
		b.visit(hash)
		b.see(text)
	}
	b.requireNoFaults()
	// The page's own server, under another name, stands for the outside.
	b.until(`(document.onsecuritypolicyviolation = () => window.refused = true) && fetch(location.origin.replace("127.0.0.1", "localhost")).catch(() => {})`)
	b.until("window.refused")
	b.requireNoFaults("Content Security Policy")
}

func TestAServerWithAKeyAsksForIt(t *testing.T) {
	b := openBrowser(t, openShop(t, "secret").url)
	b.visit("runs")
	b.fill("Key", "secret")
	b.click("Open the dashboard")
	b.see("No runs")
	b.requireNoFaults("401")
}

func BenchmarkOpeningARunOf5000Steps(b *testing.B) {
	s := openShop(b, "")
	script := append(slices.Repeat([]synthtest.Reply{synthtest.Call("note", nil)}, 2500), synthtest.Say("Done."))
	note := synth.NewTool("note", "Notes.", func(context.Context, struct{}) (string, error) {
		return strings.Repeat("A line of a result. ", 10), nil
	}, synth.Read)
	res := s.run(&synth.Agent{Model: synthtest.Script(script...), Tools: []synth.Tool{note}, Limits: synth.Limits{MaxTurns: -1, MaxToolCalls: -1, MaxRepeats: -1}}, "Go.")
	page := openBrowser(b, s.url)
	for b.Loop() {
		page.visit("runs/" + res.RunID)
		page.until(`document.body.innerText.includes("5,001") && document.querySelector(".step")`)
	}
}
