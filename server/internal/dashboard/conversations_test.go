package dashboard_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/synth/synth"
	"github.com/synth/synth/memory"
)

func TestConversations(t *testing.T) {
	runDeskCases(t,
		deskCase{name: "a thread keeps its own draft and model", run: draftsOfThreads},
		deskCase{name: "what is typed while sending stays", run: typingWhileSending},
		deskCase{name: "a reply that streams outlasts a reload, and takes messages", run: messagesToABusyAgent},
		deskCase{name: "a turn is edited and a thread deleted", run: editAndDelete, provokes: []string{"404"}},
		deskCase{name: "every thread and turn can be reached", run: longLists},
		deskCase{name: "a thread costs the same everywhere after a fork", run: costOfAForkedThread},
		deskCase{name: "an export has the unfinished turn", run: exportOfUnfinishedTurns},
		deskCase{name: "verdicts and sources stand beside the answer", run: evidenceAndDocuments},
		deskCase{name: "a message interrupts a turn", run: interruptATurn},
		deskCase{name: "a paused turn keeps its place, and is not tried again", run: messagesToAPausedTurn},
	)
}

func draftsOfThreads(d *desk, b *browser) {
	d.run(d.clerk(), "Fish &amp; chips\n\n- [x] fried", synth.WithThread("first"))
	d.run(d.clerk(), "The second", synth.WithThread("second"))
	b.visit("chat/first")
	b.until(`document.querySelector(".markdown")?.innerText.includes("Fish & chips") && document.querySelector(".markdown li :checked")`)
	b.fill("Model", "brief")
	b.say("Shorter, please")
	b.see("Briefly.")

	path := filepath.Join(d.TempDir(), "note.txt")
	d.check(os.WriteFile(path, []byte("fragile"), 0o600))
	b.run(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{path}))
	b.fill("Message", "Half a thought")
	b.see("note.txt")
	b.click("The second")
	b.see("After 0 messages: The second")
	b.holds("Message", "")
	b.holds("Model", "")
	b.lacks("note.txt")

	b.visit("chat/first")
	b.holds("Message", "Half a thought")
	b.holds("Model", "brief")
	b.see("note.txt")
}

func typingWhileSending(d *desk, b *browser) {
	b.visit("chat")
	b.fill("Message", "Hello")
	func() {
		d.holdStarts.Lock()
		defer d.holdStarts.Unlock()
		b.pressTwice("Send")
		b.fill("Message", "Hello and one more thing")
	}()
	b.see("After 0 messages: Hello")
	b.holds("Message", "and one more thing")
	b.answered(1)
	d.expectThreads(1)
}

func messagesToABusyAgent(d *desk, b *browser) {
	b.visit("chat?agent=narrator")
	b.say("Tell a story")
	b.see("Once upon a time")
	b.run(chromedp.Reload())
	b.see("Once upon a time")
	b.say("Make it short")
	b.see("will read your message", "not read yet")
	b.fill("While the agent works", "queue")
	b.say("And then another")
	b.see("Your message is queued.", "And then another")
	b.look("chat-busy")
	close(d.proceed)
	b.answered(2)
	b.until(`[...document.querySelectorAll(".said")].map(e => e.innerText).join() === "Tell a story,Make it short,And then another"`)
	// The model has no price. Its turns must not hide that, nor the sum that is known.
	b.fill("Agent", "clerk")
	b.say("Thanks")
	b.until(`/\$0\.\d+, and 2 turns of unknown cost/.test(document.body.innerText)`)
}

func interruptATurn(d *desk, b *browser) {
	b.visit("chat?agent=narrator")
	b.say("Tell a story")
	b.see("Once upon a time")
	b.fill("While the agent works", "interrupt")
	b.say("Another one")
	b.see("The earlier turn is stopping", "cancelled")
	close(d.proceed)
	b.until(`(turns => turns.length === 2 && !/the end/.test(turns[0].innerText) && /Another one[^]*the end/.test(turns[1].innerText))(document.querySelectorAll(".turn"))`)
}

func messagesToAPausedTurn(d *desk, b *browser) {
	d.run(d.clerk(), "pay 10", synth.WithThread("ticket"))
	b.visit("chat/ticket")
	b.click("Edit or try again")
	b.click("Try again")
	b.see("This turn still waits for an answer")
	d.expectThreads(1)

	b.visit("chat/ticket")
	b.see("Approve")
	b.say("Is it paid?")
	b.until(`/pay 10[^]*Approve[^]*Is it paid[^]*messages: Is it paid/.test(document.querySelector(".transcript").innerText)`)
	b.look("chat-steered")
	d.expectDone()
}

func editAndDelete(d *desk, b *browser) {
	d.run(d.clerk(), "One", synth.WithThread("ticket"))
	d.run(d.clerk(), "Tow", synth.WithThread("ticket"))
	b.visit("chat/ticket")
	b.answered(2)
	b.click("Edit or try again")
	b.holds("Your message", "Tow")
	b.fill("Your message", "Two")
	b.look("chat-again")
	b.pressTwice("Send the edit")
	b.see("After 2 messages: Two", "After 0 messages: One")
	b.lacks("Tow")
	d.expectThreads(2)

	b.click("Delete…")
	b.click("Delete the thread")
	b.see("The thread was deleted.", "Talk to clerk")
	d.expectThreads(1)
}

func (d *desk) expectThreads(want int) {
	d.Helper()
	got := 0
	for _, err := range (memory.Threads{Store: d.db}).List(d.Context()) {
		d.check(err)
		got++
	}
	if got != want {
		d.Errorf("there are %d threads, want %d", got, want)
	}
}

func longLists(d *desk, b *browser) {
	for i := range 24 {
		d.run(d.clerk(), fmt.Sprintf("Turn %d.", i), synth.WithThread("oldest"))
	}
	for range 101 {
		_, err := memory.Threads{Store: d.db}.Import(d.Context(), memory.Thread{Title: "Another"})
		d.check(err)
	}
	b.visit("chat")
	for _, listed := range []string{"50", "100"} {
		b.until(`document.querySelectorAll(".items a:not(.button)").length == %s`, listed)
		b.click("Show older threads")
	}
	b.click("Turn 0.")
	b.answered(20)
	b.pressAt(b.placeOf("Show earlier turns"))
	b.answered(24)
	b.until(`(t => t.top > 0 && t.top < 400)([...document.querySelectorAll(".said")].find(e => e.innerText === "Turn 4.").getBoundingClientRect())`)
}

func costOfAForkedThread(d *desk, b *browser) {
	res := d.run(d.clerk(), strings.Repeat("A long message. ", 100), synth.WithThread("ticket"))
	fork, err := synth.Fork(d.Context(), d.db, res.RunID, synth.ForkPoint{Input: strings.Repeat("A longer message. ", 400)})
	d.check(err)
	fork, err = synth.Resume(d.Context(), d.clerk(), fork.RunID, synth.WithStore(d.db))
	d.check(err)
	cost := fmt.Sprintf("$%.4f", *res.Cost+*fork.Cost)
	b.visit("chat/ticket")
	b.until(`document.querySelector(".beside .one-line .grow")?.innerText.endsWith(%s)`, cost+", with forks and deleted runs")
	b.visit("telemetry?by=thread")
	b.until(`[...document.querySelectorAll("tbody tr")].some(row => /ticket|A long message/.test(row.innerText) && row.innerText.includes(%s))`, cost)
}

func exportOfUnfinishedTurns(d *desk, b *browser) {
	for thread, input := range map[string]string{"paused": "pay 10", "failed": "break"} {
		d.run(d.clerk(), input, synth.WithThread(thread))
		b.visit("chat/" + thread)
		b.until(`document.querySelector(".items [aria-current=true] span")?.innerText === %s`, input)
		b.until(`URL.createObjectURL = blob => (blob.text().then(text => window.exported = JSON.parse(text)), "#"), HTMLAnchorElement.prototype.click = () => {}`)
		b.click("Export")
		b.until(`window.exported?.unfinished[0].messages[0].parts[0].text === %s`, input)
	}
}

func evidenceAndDocuments(d *desk, b *browser) {
	b.visit("documents?agent=clerk")
	b.see("This agent has no documents")
	b.look("documents-empty")
	b.fill("Agent", "librarian")
	b.see("Nothing is indexed yet")
	b.click("Sync now")
	b.see("1 added", "returns.md")
	b.fill("Search", "lamp")
	b.click("Search")
	b.see("within 45 days")
	b.look("documents")

	b.visit("chat?agent=librarian")
	b.say("May I return a lamp?")
	const evidence = `/returns\.md/.test(document.querySelector(".citations")?.innerText) && /delivered[^]*\$95/.test(document.querySelector(".verdict")?.innerText)`
	b.until(evidence)
	b.look("chat-verdict")
	b.click("Steps")
	b.see("Timeline")
	b.until(evidence)
	d.expectDone()
}
