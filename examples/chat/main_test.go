package main

import (
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/server"
	"github.com/synth/synth/synthtest"
)

func reply(_ context.Context, req *llm.Request) synthtest.Reply {
	switch last := req.Messages[len(req.Messages)-1]; {
	case last.Role != llm.User:
		return synthtest.Say("Your money is on its way.")
	case last.Text() == "Any news?":
		return synthtest.Say("It still needs <b>approval</b>.")
	}
	return synthtest.Call("refund", order{Number: 7, Dollars: 50})
}

func TestThePageInABrowser(t *testing.T) {
	if _, err := os.Stat("web/public/app.js"); err != nil {
		testenv.Missing(t, "the page that `make chat-page` builds")
	}
	agent := supportAgent()
	agent.Model = synthtest.Func(reply)
	srv, err := server.New(server.Config{Store: journal.NewMemory(), Runners: []synth.Runner{agent}, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	web := httptest.NewServer(routes(srv, "web/public"))
	defer web.Close()

	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")),
		chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocated, stop := chromedp.NewExecAllocator(t.Context(), options...)
	defer stop()
	tab, closeTab := chromedp.NewContext(allocated)
	defer closeTab()
	if err := chromedp.Do(tab, chromedp.Navigate(web.URL)); err != nil {
		t.Fatal(err)
	}
	until := func(format string, args ...any) {
		t.Helper()
		expression := fmt.Sprintf(format, args...)
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
			if holds, _ := chromedp.Run(tab, chromedp.Evaluate[bool]("!!("+expression+")")); holds { // the page may be loading
				return
			}
			if time.Now().After(deadline) {
				page, _ := chromedp.Run(tab, chromedp.Evaluate[string]("document.body.innerText"))
				t.Fatalf("never true: %s\nThe page says:\n%s", expression, page)
			}
		}
	}
	click := func(name string) {
		until(`(b => b && (b.click(), true))(document.querySelector("button[name=%s]"))`, name)
	}
	see := func(text string) { until("document.body.innerText.includes(%q)", text) }
	say := func(text string) {
		until(`document.querySelector("button[name=send]") && (document.querySelector("input").value = %q)`, text)
		click("send")
	}

	say("Please refund order 7.")
	see("Approve")
	say("Any news?")
	see("It still needs <b>approval</b>.")
	until("(window.stale = true, location.reload(), true)")
	until("!window.stale")
	see("Any news?")
	click("approve")
	see("Your money is on its way.")
	until(`!document.querySelector("[role=alert], button[name=approve]")`)
}

func TestItSurvivesACrashAtAnyMoment(t *testing.T) {
	runner := func(*synthtest.World) synth.Runner { return supportAgent() }
	synthtest.Crash{Runner: runner, Input: "Refund me.", Options: []synth.Option{synth.WithModel(synthtest.Func(reply)), synth.WithThread("t")}}.Test(t)
}
