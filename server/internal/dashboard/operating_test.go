package dashboard_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func TestOperating(t *testing.T) {
	runDeskCases(t,
		deskCase{name: "an empty screen says what to do", run: emptyScreens},
		deskCase{name: "search covers all of every run", run: searchOfAllRuns},
		deskCase{name: "a fork has its own times, and a team's lead its cost", run: figuresOfFlows},
		deskCase{name: "resume is offered only where it can work", run: resumeWhereItCanWork},
		deskCase{name: "a signal is sent, and an undo previewed", run: signalAndUndo, provokes: []string{"404"}},
		deskCase{name: "an undo needs a current preview, and shows in the chat", run: undoOfARunThatWentOn},
		deskCase{name: "a schedule is paused and run once", run: schedulesByHand},
		deskCase{name: "a tool shows only its latest call", run: latestCallOnly},
		deskCase{name: "no key locks the tab out", key: "secret", run: keysAndTenants, provokes: []string{"401"}},
	)
}

func emptyScreens(_ *desk, b *browser) {
	b.visit("")
	for address, text := range map[string]string{
		"chat": "Talk to clerk", "inbox": "Nothing is waiting", "runs": "No runs", "flow": "Nothing has run yet",
		"tools?agent=trip": "This agent has no tools", "agentcore": "does not use AgentCore",
	} {
		b.until("location.hash = %s", "#/"+address)
		b.see(text)
		panel, _, _ := strings.Cut(address, "?")
		b.look(panel + "-empty")
	}
}

func searchOfAllRuns(d *desk, b *browser) {
	old := d.run(d.clerk(), "Zebra "+strings.Repeat("filler ", 60)+"crossing")
	for i := range 60 {
		d.run(d.clerk(), fmt.Sprint("Ticket ", i))
	}
	const onlyTheOldRun = `(links => links.length === 1 && links[0].href.endsWith(%s))(document.querySelectorAll("tbody a"))`
	b.visit("runs?q=crossing+zebra")
	b.holds("Search", "crossing zebra")
	b.until(onlyTheOldRun, old.RunID)
	b.until(`location.hash = "#/runs?q=unicorn"`)
	b.holds("Search", "unicorn")
	b.see("None matches")
	b.fill("Search", old.RunID)
	b.until(onlyTheOldRun, old.RunID)

	// A run that arrives while the pointer is over the list does not push the rows down.
	b.visit("runs")
	at := b.placeOf("Ticket 59")
	b.run(chromedp.MouseEvent("mouseMoved", at.X, at.Y))
	d.run(d.clerk(), "Latecomer")
	b.until(`(before => (window.before = before, reads() > before + 1))(window.before ?? (window.reads = () =>
		performance.getEntriesByType("resource").filter(e => e.name.includes("runs?&limit")).length)())`)
	b.lacks("Latecomer")
	b.run(chromedp.MouseEvent("mouseMoved", 5, 5))
	b.see("Latecomer")
}

func figuresOfFlows(d *desk, b *browser) {
	res := d.run(new(shop).team(), "Can I return it?")
	b.visit("flow/" + res.RunID)
	b.until(`(costs => costs.length === 3 && Math.abs(costs.reduce((a, b) => a + b) - %s) < 0.00016)(
		[...document.querySelectorAll(".lead small, .delegation small")].map(e => Number(e.innerText.split("$")[1])))`, fmt.Sprint(*res.Cost))

	// The original is made to have run an hour ago.
	for i := range res.Journal {
		res.Journal[i].Time = res.Journal[i].Time.Add(-time.Hour)
	}
	_, err := synth.Import(d.Context(), d.db, "earlier", res.Journal)
	d.check(err)
	b.visit("runs/earlier")
	b.click("look_up")
	b.click("Fork from here")
	b.holds("order", "17")
	b.pressTwice("Fork and run")
	b.see("forked from earlier", "copied", "45 days")
	b.until(`[...document.querySelectorAll(".step .figure:not(.heat)")].every(e => /^[\d.]+ m?s$/.test(e.innerText))`)
	b.look("fork")
	runs, err := synth.List(d.Context(), d.db, journal.Query{})
	if err != nil || len(runs) != 3 {
		d.Fatalf("%d runs, %v", len(runs), err)
	}
	for _, child := range d.load(runs[0].RunID).Children {
		if child.Latency > time.Minute {
			d.Errorf("in the fork, %s took %v", child.Name, child.Latency)
		}
	}
}

func resumeWhereItCanWork(d *desk, b *browser) {
	b.visit("runs/" + d.run(d.clerk(), "break").RunID)
	b.see("failed", "Resume")
	b.visit("runs/" + d.run(d.clerk(), "overflow").RunID)
	b.see("failed", "Timeline")
	b.lacks("Resume")
}

func signalAndUndo(d *desk, b *browser) {
	d.run(d.trip(), "To Oslo")
	b.visit("schedules")
	b.see("digest", "To Oslo")
	b.look("schedules")
	b.click("To Oslo")
	b.see("Waiting for the signal gate")
	b.fill("Value of gate", "B12")
	b.look("run-waiting")
	b.click("Send the signal")
	b.see("Go to gate B12")

	b.click("Undo…")
	b.until(`/confirm stays it has no undo[^]*book taken back/.test(document.querySelector("dialog")?.innerText)`)
	b.look("undo")
	d.expectDone("booked", "confirmed")
	b.pressTwice("Undo the run")
	b.see("confirm was not taken back")
	d.expectDone("booked", "confirmed", "unbooked")

	b.click("Delete…")
	b.click("Delete the run")
	b.see("No runs")
}

func undoOfARunThatWentOn(d *desk, b *browser) {
	res := d.run(d.clerk(), "pay 10 20", synth.WithThread("ticket"))
	approve := func() {
		res, _ = synth.Resume(d.Context(), d.clerk(), res.RunID, synth.WithStore(d.db), synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve}))
	}
	approve()
	b.visit("runs/" + res.RunID)
	b.click("Undo…")
	b.until(`document.querySelectorAll("dialog li").length === 1`)
	approve()
	b.click("Undo the run")
	b.see("The run has changed since this list was made")
	b.until(`document.querySelectorAll("dialog li").length === 2`)
	d.expectDone("paid 10", "paid 20")

	b.click("Undo the run")
	d.expectDone("paid 10", "paid 20", "took back", "took back")
	b.until(`document.querySelector("h1 .badge").innerText === "undone"`)
	b.lacks("Undo…")
	b.look("run-undone")
	if undone := d.load(res.RunID); undone.Latency != res.Latency {
		d.Errorf("the undo changed the latency from %v to %v", res.Latency, undone.Latency)
	}
	b.click("Thread")
	b.until(`[...document.querySelectorAll(".call .badge")].map(e => e.innerText).join() === "undone,undone"`)
	b.look("chat-undone")
}

func schedulesByHand(d *desk, b *browser) {
	b.visit("schedules")
	b.see("Europe/Oslo", "No run is waiting.")
	b.pressTwice("Pause")
	b.see("digest is paused.", "No next run")
	b.pressTwice("Run now")
	b.see("After 0 messages: Write the digest.")
	if runs, err := synth.List(d.Context(), d.db, journal.Query{}); err != nil || len(runs) != 1 {
		d.Errorf("%d runs, %v", len(runs), err)
	}
}

func latestCallOnly(d *desk, b *browser) {
	b.visit("tools/clerk.pay")
	b.fill("cents", "5")
	b.pressTwice("Call")
	b.click("Approve")
	b.see("Done: paid 5")
	b.run(chromedp.Reload())
	b.holds("cents", "5")
	b.see("Done: paid 5")
	b.fill("cents", "five")
	b.click("Call")
	b.see("cents must be a number")
	b.lacks("Done: paid 5")
	d.expectDone("paid 5")
}

func keysAndTenants(d *desk, b *browser) {
	d.run(d.clerk(), "Our own business")
	d.run(d.clerk(), "Acme's business", synth.WithStore(journal.Tenant(d.db, "acme")))
	blind, err := server.CreateKey(d.Context(), d.db, "blind", server.Run)
	d.check(err)
	d.stop() // a server remembers the keys for a second
	d.start()

	b.visit("runs")
	for key, complaint := range map[string]string{"“secret”": "has the character “", blind: "lacks the scope read"} {
		b.fill("Key", key)
		b.click("Open the dashboard")
		b.see(complaint)
	}
	b.look("sign-in")
	b.fill("Key", "secret")
	b.click("Open the dashboard")
	b.see("Our own business")

	b.fill("Tenant", "acme")
	b.see("Acme's business")
	b.lacks("Our own business")
	b.click("Chat")
	b.fill("Message", "A private draft")
	b.look("tenant")
	b.click("Sign out")
	b.see("One unsaved draft")
	b.click("Sign out now")
	b.see("This server needs a key")
	b.until(`sessionStorage.length === 0 && !JSON.stringify(localStorage).includes("private")`)
}
