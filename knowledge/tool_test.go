package knowledge_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/knowledge"
	"github.com/synth/synth/synthtest"
	"github.com/synth/synth/verify"
)

func librarian(base *knowledge.Base, query, answer string) *synth.Agent {
	model := synthtest.Script(synthtest.Call("search_knowledge", map[string]string{"query": query}), synthtest.Say(answer))
	return &synth.Agent{Model: model, Toolkits: []synth.Toolkit{base.Toolkit()}}
}

// paged reads a text whose pages are parted by form feeds.
func paged(_ context.Context, data []byte) (*knowledge.Content, error) {
	content := &knowledge.Content{Title: "Terms"}
	for i, text := range strings.Split(string(data), "\f") {
		content.Sections = append(content.Sections, knowledge.Section{Page: i + 1, Text: text})
	}
	return content, nil
}

func TestAnswersAreCitedAndVerified(t *testing.T) {
	const sentence = "Goods may be returned within 30 days"
	base := &knowledge.Base{Name: "shop", Readers: map[string]knowledge.Reader{".pdf": paged}, FS: fstest.MapFS{
		"legal/shop terms.pdf": {Data: []byte("Goods ship on weekdays.\f" + sentence + ".")},
		"unrelated.md":         {Data: []byte("Our logo is green.")},
	}}
	for answer, want := range map[string]string{
		sentence + " [legal/shop terms.pdf, page 2].":   "pass legal/shop terms.pdf 2 Terms",
		sentence + ".\n\nSource: shop terms.pdf":        "pass legal/shop terms.pdf 2 Terms",
		sentence + ".":                                  "pass legal/shop terms.pdf 2 Terms",
		sentence + " [unrelated.md].":                   "flag",
		sentence + " [shop terms.pdf, page 7].":         "flag",
		"Goods may be returned within 60 days.":         "block",
		"I could not find that. Would you like to ask?": "pass",
	} {
		db, agent := journal.NewMemory(), librarian(base, "returning goods", answer)
		agent.Guards = []synth.Guard{(&verify.Verifier{Inline: true, Logger: slog.New(slog.DiscardHandler)}).Guard()}
		first, _ := agent.Run(t.Context(), "Can I return goods?", synth.WithStore(db))
		res, err := synth.Load(t.Context(), db, first.RunID)
		check(t, err)
		got := string(verify.VerdictOf(res).Action)
		for _, c := range res.Citations {
			if got += fmt.Sprint(" ", c.File, " ", c.Page, " ", c.Title); !strings.HasPrefix(c.Text, sentence) || c.Quote != sentence+"." {
				t.Errorf("%q: got %+v", answer, c)
			}
		}
		if got != want {
			t.Errorf("%q: got %q, %+v", answer, got, verify.VerdictOf(res).Findings)
		}
	}
}

func TestTheToolSyncsFirstAndThenNowAndThen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		files := fstest.MapFS{"a.txt": {Data: []byte("Otters swim.")}, "b.docx": {}}
		base := &knowledge.Base{Name: "n", FS: files, Logger: slog.New(slog.NewTextHandler(&log, nil))}
		for _, want := range []string{"swim", "swim", "dive"} {
			res, err := librarian(base, "otters", "Done.").Run(t.Context(), "?")
			if check(t, err); !strings.Contains(res.ToolCalls[0].Result, want) {
				t.Errorf("got %+v, want %s", res.ToolCalls[0], want)
			}
			files["a.txt"].Data = []byte("Otters dive.")
			time.Sleep(40 * time.Second)
		}
		if strings.Count(log.String(), "b.docx") != 1 {
			t.Errorf("the log has %s", &log)
		}
	})
}

func TestAResultHasFivePassagesByDefaultAndAtMost16KB(t *testing.T) {
	files := fstest.MapFS{"a.txt": {Data: []byte(strings.Repeat(`"Otters" swim. `, 10_000))}}
	for limit, fits := range map[int]func(int) bool{0: func(n int) bool { return n == 5 }, 50: func(n int) bool { return n > 5 }} {
		res, err := librarian(&knowledge.Base{Name: "n", FS: files, Limit: limit}, "otters", "Done.").Run(t.Context(), "?")
		check(t, err)
		if result := res.ToolCalls[0].Result; len(result) > 16_000 || !fits(strings.Count(result, `"file":"a.txt"`)) {
			t.Errorf("limit %d: got %d bytes", limit, len(result))
		}
	}
}

func TestOfFindsTheBasesWithinAFlow(t *testing.T) {
	a, b := &knowledge.Base{Name: "a"}, &knowledge.Base{Name: "b"}
	pipeline := &flow.Pipeline{Stages: []synth.Runner{librarian(a, "", ""), librarian(b, "", ""), librarian(a, "", "")}}
	if got := knowledge.Of(pipeline); len(got) != 2 || got[0] != a || got[1] != b {
		t.Errorf("got %v", got)
	}
}

func TestAFollowUpCitesWhatAnEarlierTurnRetrieved(t *testing.T) {
	base := &knowledge.Base{Name: "shop", FS: fstest.MapFS{"returns.md": {Data: []byte("You can return an item within 30 days of delivery.")}}}
	for answer, want := range map[string]string{
		"You can return an item within 30 days of delivery [returns.md].": "pass returns.md",
		"You can return an item within 90 days of delivery.":              "block",
		"You can return an item within 30 weeks of delivery.":             "block",
	} {
		agent, thread := librarian(base, "return", "Yes, we take returns."), []synth.Option{synth.WithStore(journal.NewMemory()), synth.WithThread("t")}
		_, err := agent.Run(t.Context(), "Do you take returns?", thread...)
		check(t, err)
		agent.Model = synthtest.Script(synthtest.Say(answer))
		agent.Guards = []synth.Guard{(&verify.Verifier{Inline: true, Logger: slog.New(slog.DiscardHandler)}).Guard()}
		res, _ := agent.Run(t.Context(), "How long do I have to return an item?", thread...)
		got := string(verify.VerdictOf(res).Action)
		for _, c := range res.Citations {
			got += " " + c.File
		}
		if got != want {
			t.Errorf("%q: got %q, %+v", answer, got, verify.VerdictOf(res).Findings)
		}
	}
}
