package server_test

import (
	"context"
	"iter"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/server"
	"github.com/synth/synth/synthtest"
)

func TestMessagesToABusyThread(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() journal.Store) {
		r, ctx := start(t, server.Config{Store: open()}, shop(t.TempDir())), t.Context()
		send := func(text string, choice synth.Busy) *synth.Result {
			t.Helper()
			res, err := r.Run(ctx, client.RunRequest{Input: text, ThreadID: "t", IfBusy: choice})
			if res == nil {
				t.Fatal(err)
			}
			return res
		}
		first := send("refund 1", "")
		r.want(409, "POST /v1/runs", `{"input": "x", "thread_id": "t"}`)
		r.want(400, "POST /v1/runs", `{"input": "x", "thread_id": "t", "if_busy": "soon"}`)
		if news := send("news", synth.BusySteer); news.RunID != first.RunID || news.Status != journal.Paused || !strings.Contains(news.Text, "You said news") {
			t.Fatalf("run %s is %s: %q", news.RunID, news.Status, news.Text)
		}
		queued := send("slow", synth.BusyQueue)
		if thread := r.want(200, "GET /v1/threads/t", ""); queued.Status != journal.Queued || !strings.Contains(thread, `"unfinished"`) || !strings.Contains(thread, "slow") {
			t.Fatalf("it is %s, in %s", queued.Status, thread)
		}
		r.want(200, "POST /v1/runs/"+first.RunID+"/resume", `{"wait": true, "answers": [{"id": "`+first.Pending[0].ID+`", "action": "approve"}]}`)
		for ev, err := range r.Events(ctx, queued.RunID, 0) {
			if check(t, err); ev.Type == synth.EventText {
				break
			}
		}
		if last := send("enough", synth.BusyInterrupt); last.Text != "You said enough, after 10 messages." {
			t.Fatal(last.Text)
		}
		r.await(queued.RunID, journal.Cancelled)
	})
}

// A dictatedModel streams what it is sent on a channel, until that closes.
type dictatedModel struct {
	*synthtest.Model
	words chan string
}

func (m dictatedModel) Generate(context.Context, *llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		whole := ""
		for word := range m.words {
			whole += word
			yield(llm.Chunk{Text: word}, nil)
		}
		yield(llm.Chunk{Reply: &llm.Reply{Message: *llm.NewMessage(llm.Assistant, whole), Stop: llm.StopEnd}}, nil)
	}
}

func TestWatchersCatchUp(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() journal.Store) {
		words := make(chan string)
		agent := &synth.Agent{Model: dictatedModel{synthtest.Script(), words}}
		driver, replica := start(t, server.Config{Store: open()}, agent), start(t, server.Config{Store: open(), Workers: -1}, agent)
		driver.want(202, "POST /v1/runs", `{"input": "go", "run_id": "r"}`)
		words <- "one "
		words <- "two "
		// Each returns the text that a watcher has, once that is as long as wanted or the run has ended.
		var watchers []func(want string) string
		for _, r := range []*rig{driver, replica} {
			next, stop := iter.Pull2(r.Events(t.Context(), "r", 0))
			defer stop()
			text := ""
			watchers = append(watchers, func(want string) string {
				for len(text) < len(want) {
					ev, err, more := next()
					if check(t, err); !more {
						break
					}
					if ev.Type == synth.EventText {
						text += ev.Text
					}
				}
				return text
			})
		}
		expect := func(want, exact string) {
			t.Helper()
			for i, watcher := range watchers {
				if got := watcher(want); got != exact {
					t.Fatalf("watcher %d has %q, want %q", i, got, exact)
				}
			}
		}
		expect("one two ", "one two ")
		words <- "three "
		expect("one two three ", "one two three ")
		words <- "four"
		close(words)
		expect(strings.Repeat("x", 100), "one two three four")
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
			left, err := driver.store.Scan(t.Context(), "synth.drafts", "", 0)
			if check(t, err); len(left) == 0 {
				break
			}
			if time.Now().After(deadline) {
				t.Fatal("a draft is left in the store")
			}
		}
	})
}

func TestAClientCallNeedsNoScopeToApprove(t *testing.T) {
	r := start(t, server.Config{SignIn: func(*http.Request) (server.Identity, error) {
		return server.Identity{User: "u", Scopes: []server.Scope{server.Run, server.Read}}, nil
	}}, shop(t.TempDir()))
	for text, status := range map[string]int{"locate": 200, "refund": 403} {
		res, err := r.Run(t.Context(), client.RunRequest{Input: text, ClientTools: []llm.ToolSpec{{Name: "locate"}}})
		if res == nil {
			t.Fatal(err)
		}
		action := map[string]string{"locate": `"answer", "value": "Oslo"`, "refund": `"approve"`}[text]
		r.want(status, "POST /v1/runs/"+res.RunID+"/resume", `{"wait": true, "answers": [{"id": "`+res.Pending[0].ID+`", "action": `+action+`}]}`)
	}
}
