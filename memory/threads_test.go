package memory_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/synthtest"
)

var lookUp = synth.NewTool("look_up", "Look it up.", func(context.Context, struct{}) (string, error) { return "found ``` it", nil }, synth.Read)

func threadsAreManaged(t *testing.T, db journal.Store) {
	ctx, threads := t.Context(), memory.Threads{Store: db}
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Call("look_up", nil), synthtest.Say("Here.")), Tools: []synth.Tool{lookUp}}
	for _, input := range []string{"Where is\nmy\x00order?", "And the other?"} {
		run(t, agent, input, synth.WithStore(db), synth.WithThread("support"))
	}
	whole, err := threads.Get(ctx, "support")
	must(t, err)
	if whole.Title != "Where is my order?" || len(whole.Messages) != 8 {
		t.Fatalf("read %q with %d messages", whole.Title, len(whole.Messages))
	}

	for keep, want := range map[int]int{-1: 8, 0: 0, 1: 1, 2: 3, 4: 4, 8: 8} {
		fork, err := threads.Fork(ctx, "support", keep, "")
		must(t, err)
		model := synthtest.Script(synthtest.Say("Forked."))
		run(t, &synth.Agent{Model: model}, "Instead…", synth.WithStore(db), synth.WithThread(fork.ID))
		if sent := model.LastRequest().Messages; !reflect.DeepEqual(sent[:len(sent)-1], whole.Messages[:want]) {
			t.Errorf("a fork at %d sent %d messages", keep, len(sent))
		}
		must(t, threads.Delete(ctx, fork.ID))
	}
	_, err = threads.Fork(ctx, "support", 9, "")
	wantError(t, err, synth.ErrConfig, "has 8 messages")
	_, err = threads.Fork(ctx, "support", 1, "support")
	wantError(t, err, synth.ErrConflict, "already exists")
	_, err = threads.Fork(ctx, "support", 1, "a/b")
	wantError(t, err, synth.ErrConfig, "slash")

	title, err := threads.WriteTitle(ctx, "support", synthtest.Script(synthtest.Say("\"Lost orders.\"\nHope that helps!")))
	must(t, err)
	_, err = threads.WriteTitle(ctx, "support", synthtest.Script(synthtest.Say(`""`)))
	wantError(t, err, synth.ErrOutput, "no title")
	titled, err := threads.Get(ctx, "support")
	must(t, err)
	if title != "Lost orders" || titled.Title != title || !reflect.DeepEqual(titled.Messages, whole.Messages) {
		t.Errorf("the title is %q, or the messages changed", titled.Title)
	}

	exported, err := json.Marshal(titled)
	must(t, err)
	must(t, threads.Delete(ctx, "support"))
	_, err = threads.Get(ctx, "support")
	wantError(t, err, synth.ErrNotFound, "no thread")
	wantError(t, threads.Delete(ctx, "support"), synth.ErrNotFound, "no thread")
	wantError(t, threads.SetTitle(ctx, "support", "x"), synth.ErrNotFound, "no thread")
	var back memory.Thread
	must(t, json.Unmarshal(exported, &back))
	_, err = threads.Import(ctx, back)
	must(t, err)
	again, err := threads.Get(ctx, "support")
	must(t, err)
	if again.Title != title || !reflect.DeepEqual(again.Messages, whole.Messages) || !strings.Contains(again.Markdown(), "``````\nfound ``` it\n``````") {
		t.Errorf("after an export and an import:\n%s", again.Markdown())
	}
}

func TestListPassesOverEveryThread(t *testing.T) {
	threads := memory.Threads{Store: journal.NewMemory()}
	for range 250 {
		_, err := threads.Import(t.Context(), memory.Thread{})
		must(t, err)
	}
	seen := map[string]bool{}
	for thread, err := range threads.List(t.Context()) {
		must(t, err)
		seen[thread.ID] = true
	}
	if len(seen) != 250 {
		t.Errorf("listed %d", len(seen))
	}
}

func TestForkHasNoSummaryOfWhatItLeavesOut(t *testing.T) {
	db, turn := journal.NewMemory(), 0
	summarizer := synthtest.Func(func(context.Context, *llm.Request) synthtest.Reply {
		return synthtest.Say(fmt.Sprintf("up to %d.", turn))
	})
	model := synthtest.Script(synthtest.Say("ok"))
	agent := &synth.Agent{Model: model, Context: synth.ContextPolicy{MaxMessages: 12, Summarizer: summarizer}}
	for ; turn < 40; turn++ {
		run(t, agent, fmt.Sprint("turn ", turn), synth.WithStore(db), synth.WithThread("t"))
	}
	agent.Context = synth.ContextPolicy{}
	for keep := range 80 {
		fork, err := memory.Threads{Store: db}.Fork(t.Context(), "t", keep, "")
		must(t, err)
		run(t, agent, "next", synth.WithStore(db), synth.WithThread(fork.ID))
		sent, upTo := model.LastRequest().Messages, -1
		_, summary, _ := strings.Cut(sent[0].Text(), "up to ")
		if _, _ = fmt.Sscan(strings.Replace(summary, ".", " ", 1), &upTo); 2*upTo >= keep || keep > 20 && upTo < 0 || len(sent) > 16 {
			t.Errorf("a fork at %d has a summary up to turn %d, and %d messages", keep, upTo, len(sent))
		}
	}
}

func TestDeleteWaitsForALiveRunAndDeletesAFailedOne(t *testing.T) {
	ctx, db := t.Context(), journal.NewMemory()
	threads := memory.Threads{Store: db}
	agent := synth.Func("asks", func(ctx context.Context, _ string) (bool, error) {
		wantError(t, threads.Delete(ctx, "t"), synth.ErrConflict, "in use")
		return synth.Ask[bool](ctx, "sure", "Sure?")
	})
	res, err := agent.Run(ctx, "go", synth.WithStore(db), synth.WithThread("t"))
	wantError(t, err, synth.ErrPaused, "")
	wantError(t, threads.Delete(ctx, "t"), synth.ErrConflict, res.RunID)
	must(t, synth.Cancel(ctx, db, res.RunID))
	must(t, threads.Delete(ctx, "t"))

	agent = &synth.Agent{Model: synthtest.Script(synthtest.Fail(llm.ErrAuth))}
	res, _ = agent.Run(ctx, "go", synth.WithStore(db), synth.WithThread("t"))
	must(t, threads.Delete(ctx, "t"))
	if _, err = synth.Resume(ctx, agent, res.RunID, synth.WithStore(db)); !errors.Is(err, synth.ErrNotFound) {
		t.Errorf("the failed run gives %v", err)
	}
}
