package synth_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

// anyArgs takes whatever arguments a test's model gives.
type anyArgs = map[string]any

// A tally counts how often things happened.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(name string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[name]++
	return t.counts[name]
}

func (t *tally) of(name string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.counts[name]
}

// tool returns a tool that counts its calls, and answers with its name.
func (t *tally) tool(name string, effect synth.Effect) synth.Tool {
	return synth.NewTool(name, "Counts.", func(context.Context, anyArgs) (string, error) {
		t.add(name)
		return name, nil
	}, effect)
}

// scriptedAgent returns an agent that does not wait between retries.
func scriptedAgent(tools []synth.Tool, replies ...synthtest.Reply) (*synth.Agent, *synthtest.Model) {
	model := synthtest.Script(replies...)
	return &synth.Agent{Model: model, Tools: tools, Limits: synth.Limits{RetryBackoff: -1}}, model
}

// durably returns the options of one run in a new store.
func durably(more ...synth.Option) (journal.Store, []synth.Option) {
	db := journal.NewMemory()
	return db, append(more, synth.WithStore(db), synth.WithRunID("r"))
}

func answering(opts []synth.Option, answers ...synth.Answer) []synth.Option {
	return append([]synth.Option{synth.WithAnswers(answers...)}, opts...)
}

func askAlways(context.Context, synth.ToolCall) synth.Ruling { return synth.Ruling{Ask: true} }

func requireOK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v (%+v)", err, *synth.AsError(err))
	}
}

func requireKind(t testing.TB, err, kind error) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("want an error of kind %v, got %v", kind, err)
	}
}

// lastResults returns the tool results that end the model's latest request.
func lastResults(model *synthtest.Model) []llm.Part {
	messages := model.LastRequest().Messages
	return messages[len(messages)-1].Parts
}

// forbidLeaks fails the test if it leaves a goroutine behind.
func forbidLeaks(t *testing.T) {
	before := goleak.IgnoreCurrent()
	t.Cleanup(func() { goleak.VerifyNone(t, before) })
}

// A fatefulStore writes one record at a time, and lets fate act after each.
type fatefulStore struct {
	journal.Store
	fate func(journal.Record) error
}

func (s fatefulStore) Claim(ctx context.Context, id string, notify func()) (journal.Writer, error) {
	w, err := s.Store.Claim(ctx, id, notify)
	return fatefulWriter{w, s.fate}, err
}

type fatefulWriter struct {
	journal.Writer
	fate func(journal.Record) error
}

func (w fatefulWriter) Append(ctx context.Context, b journal.Batch) error {
	records := b.Records
	if len(records) == 0 {
		return w.Writer.Append(ctx, b)
	}
	for i, record := range records {
		one := journal.Batch{Records: records[i : i+1]}
		if i == len(records)-1 {
			one.Head, one.Taken = b.Head, b.Taken
		} else if record.Seq == 1 {
			one.Head = &journal.Head{Kind: b.Head.Kind, Status: journal.Running}
		}
		if err := w.Writer.Append(ctx, one); err != nil {
			return err
		}
		if err := w.fate(record); err != nil {
			return err
		}
	}
	return nil
}
