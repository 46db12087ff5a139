package dashboard_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/server"
	"github.com/synth/synth/store/sqlite"
	"github.com/synth/synth/synthtest"
)

const markup = `<img src="http://elsewhere.invalid/a.png"><script>alert(1)</script><marquee>`

// A shop is a real server on SQLite, with agents whose models are scripted.
type shop struct {
	testing.TB
	url, path, key string
	db             journal.Store
	server         atomic.Pointer[server.Server]
	// others are served beside the shop's own agents.
	others []synth.Runner
	// release lets a call of the tool "track" end.
	release chan struct{}
	refunds atomic.Int64
}

func openShop(t testing.TB, key string, others ...synth.Runner) *shop {
	s := &shop{TB: t, path: filepath.Join(t.TempDir(), "runs.db"), key: key, others: others, release: make(chan struct{})}
	s.start()
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.server.Load().ServeHTTP(w, r) }))
	s.url = web.URL
	t.Cleanup(func() {
		s.stop()
		web.Close()
	})
	return s
}

func (s *shop) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shop) start() {
	var err error
	s.db, err = sqlite.Open(s.Context(), s.path)
	s.check(err)
	srv, err := server.New(server.Config{
		Store: s.db, Runners: append([]synth.Runner{s.support(), s.team()}, s.others...), APIKey: s.key, Drain: time.Millisecond, Logger: slog.New(slog.DiscardHandler),
		Models: map[string]llm.Model{
			"brief": priced("brief", synthtest.Script(synthtest.Say("Order 17 is on its way."))),
			"judge": priced("judge", synthtest.Script(synthtest.Say(`{"reason": "It is polite and specific.", "score": 0.9}`))),
		},
		Frameworks: map[string]func(*synth.Agent){"other-loop": func(a *synth.Agent) {
			a.Loop = func(context.Context, synth.Value) (synth.Value, error) {
				return synth.Value{Text: "From another loop."}, nil
			}
		}},
	})
	s.check(err)
	s.server.Store(srv)
}

func (s *shop) stop() {
	s.check(s.server.Load().Close())
	s.check(s.db.Close())
}

func priced(name string, model *synthtest.Model) llm.Model {
	model.About.Name, model.About.Price = name, &llm.Price{Input: 3, Output: 15}
	return model
}

func thinking(script ...synthtest.Reply) llm.Model {
	return priced("model", synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		time.Sleep(20 * time.Millisecond)
		return script[min(len(script)-1, len(req.Messages)/2)]
	}))
}

type order struct {
	Order  int64  `json:"order" jsonschema:"the order's number" min:"1"`
	Reason string `json:"reason,omitempty" enum:"damaged,late"`
}

func lookUp() synth.Tool {
	return synth.NewTool("look_up", "Find an order by its number.", func(context.Context, order) (string, error) {
		time.Sleep(30 * time.Millisecond)
		return "Order 17: a desk lamp, $42, shipped on 3 May.", nil
	}, synth.Read)
}

func (s *shop) support() *synth.Agent {
	return &synth.Agent{
		Name: "support", Description: "Answers questions about orders.", Model: priced("model", synthtest.Func(supportReply)),
		Permissions: func(_ context.Context, call synth.ToolCall) synth.Ruling {
			return synth.Ruling{Ask: call.Name == "refund"}
		},
		Tools: []synth.Tool{
			lookUp(),
			synth.NewTool("refund", "Refund an order.", func(context.Context, order) (string, error) { s.refunds.Add(1); return "Refunded $42.", nil }),
			synth.NewTool("track", "Ask the carrier.", func(ctx context.Context, _ struct{}) (string, error) {
				select {
				case <-s.release:
				case <-ctx.Done():
				}
				return markup, ctx.Err()
			}, synth.Read),
		},
	}
}

func supportReply(_ context.Context, req *llm.Request) (reply synthtest.Reply) {
	last := req.Messages[len(req.Messages)-1]
	switch text := last.Text(); {
	case last.Role == llm.Tool && last.Parts[0].Name == "look_up":
		reply.Text = "Order 17 has **shipped**.\n\n| Item | Price | Sent |\n|---|---|---|\n| Desk lamp | $42 | 3 May |\n\n" + req.Instructions
	case last.Role == llm.Tool:
		reply.Text = last.Parts[0].Text
	case strings.Contains(text, "refund"):
		reply = synthtest.Call("refund", order{9007199254740993, "damaged"})
	case strings.Contains(text, "track"):
		reply = synthtest.Call("track", nil).And(markup, nil)
		reply.Text = "Asking the carrier. ![map](http://elsewhere.invalid/b.png) [more](javascript:alert(1)) " + markup
	case strings.Contains(text, "order"):
		reply = synthtest.Call("look_up", order{Order: 17})
		reply.Reasoning = "The order's record will say."
	case len(last.Parts) > 1:
		reply.Text = "The file says: " + string(last.Parts[1].Data)
	default:
		return synthtest.Reply{Text: "Hi.", Usage: llm.Usage{Input: 300, Output: 2}}
	}
	reply.Usage = llm.Usage{Input: 400 + 180*len(req.Messages) + len(last.Text()), Output: 40 + len(reply.Text)/4}
	return reply
}

func (s *shop) team() synth.Runner {
	task := func(text string) map[string]string { return map[string]string{"input": text} }
	return &flow.Team{
		Name: "returns",
		Lead: &synth.Agent{Model: thinking(
			synthtest.Call("records", task("When was order 17 sent?")).And("policy", task("How long may it be returned?")),
			synthtest.Say("Yes: it was sent on 3 May, and may be returned for 45 days."),
		)},
		Members: []synth.Runner{
			&synth.Agent{Name: "records", Tools: []synth.Tool{lookUp()}, Model: thinking(synthtest.Call("look_up", order{Order: 17}), synthtest.Say("It was sent on 3 May."))},
			&synth.Agent{Name: "policy", Model: thinking(synthtest.Say("Customers have 45 days."))},
		},
	}
}

func (s *shop) run(r synth.Runner, input string, opts ...synth.Option) *synth.Result {
	s.Helper()
	res, err := synth.Run(s.Context(), r, input, append(opts, synth.WithStore(s.db))...)
	if res == nil {
		s.Fatal(err)
	}
	return res
}

func (s *shop) post(path, body string) {
	s.Helper()
	reply, err := http.Post(s.url+path, "application/json", strings.NewReader(body))
	s.check(err)
	if reply.Body.Close(); reply.StatusCode != http.StatusOK {
		s.Fatal(reply.Status)
	}
}
