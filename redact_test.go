package synth_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/store/sqlite"
	"github.com/synth/synth/synthtest"
	"github.com/synth/synth/trace"
)

const (
	plantedCard = "4111111111111111"
	plantedKey  = "planted-0123456789abcdef"
)

func TestPlantedDataReachesNoRequestEventExportOrStoredByte(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", plantedKey)
	both := "card " + plantedCard + " and key " + plantedKey
	file := llm.File("cards.csv", "text/csv", []byte("card,"+plantedCard))
	tools := []synth.Tool{
		synth.NewTool("text", "Reads.", func(context.Context, anyArgs) (synth.Value, error) {
			return synth.Value{Text: both, Files: []llm.Part{llm.File("a.txt", "text/plain", []byte(both))}}, nil
		}),
		synth.NewTool("json", "Reads.", func(context.Context, anyArgs) (anyArgs, error) { return anyArgs{"found": both}, nil }),
		synth.NewTool("fail", "Fails.", func(context.Context, anyArgs) (string, error) { return "", fmt.Errorf("refused: %w", errors.New(both)) }),
	}
	for name, arrange := range map[string]func(*synth.Agent) synth.Runner{
		"agent":    func(a *synth.Agent) synth.Runner { return a },
		"pipeline": func(a *synth.Agent) synth.Runner { return &flow.Pipeline{Stages: []synth.Runner{a}} },
	} {
		t.Run(name, func(t *testing.T) {
			var seen strings.Builder
			dir := t.TempDir()
			db, err := sqlite.Open(t.Context(), filepath.Join(dir, "runs.db"))
			requireOK(t, err)
			defer db.Close()
			model := synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
				for _, m := range req.Messages {
					fmt.Fprintf(&seen, "%+s", partsText(m.Parts))
				}
				if req.Messages[len(req.Messages)-1].Role == llm.Tool {
					return synthtest.Say("It is " + plantedCard + ".")
				}
				return synthtest.Call("text", anyArgs{"card": plantedCard}).And("json", nil).And("fail", nil)
			})
			runner := arrange(&synth.Agent{Model: model, Tools: tools, Guards: []synth.Guard{guard.RedactPII(synth.OnInput|synth.OnToolResult|guard.Outgoing, guard.Card)}})
			input := synth.Value{Text: "My card is " + plantedCard, Files: []llm.Part{file}, History: []*llm.Message{llm.NewMessage(llm.User, "card "+plantedCard)}}
			opts := onThread(db, "t", synth.WithRunID("r"), synth.WithObserver(func(_ context.Context, ev synth.Event) { seen.WriteString(asJSON(ev)) }))
			for range 2 { // the second is compared with the redacted input
				res, err := synth.Run(t.Context(), runner, input, opts...)
				if requireOK(t, err); res.Text != "It is [CARD]." || !strings.Contains(res.ToolCalls[1].Result, "[CARD] and key [secret: OPENAI_API_KEY]") {
					t.Errorf("got %q after %+v", res.Text, res.ToolCalls)
				}
				requireOK(t, trace.WriteOTLP(&seen, res, trace.OTLPOptions{Content: true}))
				seen.WriteString(asJSON(res.Journal) + partsText(res.Input.Files))
			}
			files, _ := filepath.Glob(filepath.Join(dir, "runs.db*"))
			for _, path := range files {
				data, _ := os.ReadFile(path)
				seen.Write(data)
			}
			for _, planted := range []string{plantedCard, plantedKey} {
				if at := strings.Index(seen.String(), planted); at >= 0 {
					t.Errorf("found in %q", seen.String()[max(0, at-200):at+len(planted)])
				}
			}
		})
	}
}

func partsText(parts []llm.Part) (text string) {
	for _, part := range parts {
		text += part.Text + string(part.Args) + string(part.Data) + partsText(part.Files)
	}
	return text
}

func TestGuardsSeeAttachedTextFiles(t *testing.T) {
	agent, model := scriptedAgent(nil, synthtest.Say("ok"))
	input := []llm.Part{llm.Text("See the file."), llm.File("cards.csv", "text/csv", []byte("card,"+plantedCard))}
	agent.Guards = []synth.Guard{guard.NoPII(synth.OnInput)}
	_, err := agent.Run(t.Context(), input)
	requireKind(t, err, guard.ErrPII)

	// A child's input has not been redacted before its guards run.
	agent.Guards = []synth.Guard{guard.RedactPII(synth.OnInput)}
	_, err = job(func(ctx context.Context) error {
		_, err := agent.Run(ctx, input)
		return err
	}).Run(t.Context(), "go")
	if requireOK(t, err); partsText(model.LastRequest().Messages[0].Parts) != "See the file.card,[CARD]" {
		t.Errorf("sent %q", partsText(model.LastRequest().Messages[0].Parts))
	}
}

func TestABlockedResultIsWithheldAndItsWriteIsNotRepeated(t *testing.T) {
	var calls tally
	pay := synth.NewTool("pay", "Pays.", func(context.Context, anyArgs) (string, error) {
		calls.add("pay")
		return "paid with card " + plantedCard, nil
	})
	child, _ := scriptedAgent([]synth.Tool{pay}, synthtest.Call("pay", nil), synthtest.Say("done"))
	parent := job(func(ctx context.Context) error {
		_, err := child.Run(ctx, "pay")
		return err
	})
	parent.Guards = []synth.Guard{guard.NoPII(synth.OnToolResult)}
	_, opts := durably()
	for range 2 {
		res, err := parent.Run(t.Context(), "go", opts...)
		if requireKind(t, err, guard.ErrPII); res.Status != journal.Failed || calls.of("pay") != 1 || strings.Contains(asJSON(res.Journal), plantedCard) {
			t.Errorf("%s after %d writes: %s", res.Status, calls.of("pay"), asJSON(res.Journal))
		}
	}
}

func TestATokenLimitBindsAProviderThatReportsNoUsage(t *testing.T) {
	var calls tally
	silent := synthtest.Call("look", nil)
	silent.Usage = llm.Usage{Unknown: true}
	agent, model := scriptedAgent([]synth.Tool{calls.tool("look", synth.Read)}, silent)
	agent.Guards = []synth.Guard{guard.MaxTokens(2500)}
	_, err := agent.Run(t.Context(), strings.Repeat("word ", 800))
	if requireKind(t, err, guard.ErrTokens); model.Calls() != 3 {
		t.Errorf("%d requests of about 1,000 tokens", model.Calls())
	}
}

func TestWhatAPersonAddsToAStoredRunIsRedactedToo(t *testing.T) {
	var calls tally
	agent, _ := scriptedAgent([]synth.Tool{calls.tool("pay", synth.Write)}, synthtest.Call("pay", nil), synthtest.Say("done"))
	agent.Permissions, agent.Guards = askAlways, []synth.Guard{guard.RedactPII(synth.OnInput)}
	db, opts := durably()
	paused, _ := agent.Run(t.Context(), []llm.Part{llm.Text("pay"), llm.File("card "+plantedCard+".txt", "text/plain", []byte("hello"))}, opts...)
	results := []*synth.Result{paused}
	for _, at := range []synth.ForkPoint{{Input: "card " + plantedCard}, {Step: paused.Pending[0].Step, Input: `{"card":` + plantedCard + `}`}} {
		fork, err := synth.Fork(t.Context(), db, "r", at)
		requireOK(t, err)
		results = append(results, fork)
	}
	res, err := agent.Run(t.Context(), nil, answering(opts, synth.Answer{ID: "tool-1", Action: synth.Reject, Value: "use card " + plantedCard})...)
	requireOK(t, err)
	for _, res := range append(results, res) {
		if stored := asJSON(res.Journal); strings.Contains(stored, plantedCard) || !strings.Contains(stored, "[CARD]") {
			t.Errorf("stored %s", stored)
		}
	}
}
