package synth_test

import (
	"context"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/synthtest"
)

func awaitingParcel() *synth.Agent {
	return synth.Func("returns", func(ctx context.Context, _ string) (bool, error) { return synth.Await[bool](ctx, "parcel", 0) })
}

// queuing returns an agent with permissions, whose tool queues the run "return".
func queuing(db journal.Store, more ...synth.Option) *synth.Agent {
	start := synth.NewTool("start", "Starts.", func(ctx context.Context, _ anyArgs) (string, error) {
		if _, err := synth.Enqueue(ctx, awaitingParcel(), "17", append(more, synth.WithStore(db), synth.WithRunID("return"))...); err != nil {
			return "", synth.Fatal(err)
		}
		_, err := synth.Load(ctx, db, "return")
		return "started", synth.Fatal(err)
	})
	agent, _ := talkingAgent([]synth.Tool{start}, synthtest.Call("start", nil), synthtest.Say("Started."))
	agent.Permissions = func(context.Context, synth.ToolCall) synth.Ruling { return synth.Ruling{} }
	return agent
}

func TestAQueuedChildIsItsTenantsAndOutlivesItsParent(t *testing.T) {
	db, ctx := journal.NewMemory(), t.Context()
	north := journal.Tenant(db, "north")
	_, err := queuing(db, synth.WithOwnRules()).Run(ctx, "Return it.", sending(north, "")...)
	requireOK(t, err)
	_, err = synth.Load(ctx, db, "return")
	requireKind(t, err, synth.ErrNotFound)

	if res, _ := synth.Resume(ctx, awaitingParcel(), "return", synth.WithStore(north)); res.Status != journal.Waiting {
		t.Fatalf("a worker left it %s", res.Status)
	}
	threads := memory.Threads{Store: north}
	requireKind(t, threads.Delete(ctx, "t"), synth.ErrConflict)
	requireOK(t, synth.Cancel(ctx, north, "return"))
	requireOK(t, threads.Delete(ctx, "t"))
}

func TestAChildThatNoWorkerCouldRunIsNotQueued(t *testing.T) {
	db := journal.NewMemory()
	_, err := queuing(db).Run(t.Context(), "Return it.", synth.WithStore(db))
	requireKind(t, err, synth.ErrConfig)
	_, err = synth.Load(t.Context(), db, "return")
	requireKind(t, err, synth.ErrNotFound)
}

func TestAChildThatAsksToBeUndoneIsRefused(t *testing.T) {
	returns := awaitingParcel()
	returns.UndoOnFailure = true
	agent, _ := talkingAgent([]synth.Tool{flow.Tool(returns)}, synthtest.Call("returns", `{"input":"17"}`))
	_, err := agent.Run(t.Context(), "Return it.", synth.WithStore(journal.NewMemory()))
	requireKind(t, err, synth.ErrConfig)
}
