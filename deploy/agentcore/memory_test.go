package agentcore

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/test/fakeaws"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
)

// A container has a store of its own.
type container struct {
	*testing.T
	store  journal.Store
	memory *Memory
}

func newContainer(t *testing.T) container {
	return container{t, journal.NewMemory(), &Memory{ID: fakeaws.MemoryID}}
}

func (c container) sync() error { return c.memory.Sync(c.Context(), c.store, "ada:chat") }

func (c container) add(messages ...*llm.Message) error {
	w, err := conversation.ClaimThread(c.Context(), c.store, "ada:chat")
	check(c, err)
	before, err := conversation.LoadThread(c.Context(), c.store, "ada:chat", w.Last)
	check(c, err)
	check(c, w.Add(c.Context(), before, messages, conversation.Outlook{}))
	w.Release(c.Context())
	return c.sync()
}

func (c container) holds(want ...*llm.Message) {
	c.Helper()
	check(c, c.sync())
	got, err := memory.Threads{Store: c.store}.Get(c.Context(), "ada:chat")
	if check(c, err); !bytes.Equal(strictjson.Must(got.Messages), strictjson.Must(want)) {
		c.Fatalf("got %d messages, want %d: %.500s", len(got.Messages), len(want), strictjson.Must(got.Messages))
	}
}

func said(text string) *llm.Message { return llm.NewMessage(llm.User, text) }

func Test250EventsComeBackWholeAndInOrder(t *testing.T) {
	aws := fakeaws.Use(t)
	aws.ThrottleEvery = 9
	first := newContainer(t)
	var all []*llm.Message
	for i := range 250 {
		turn := []*llm.Message{
			said(fmt.Sprint("question ", i, " <é😀\x00>")),
			{Role: llm.Assistant, Origin: "test", Parts: []llm.Part{{Kind: llm.CallPart, ID: "c", Name: "look", Args: json.RawMessage(`{"z":12345678901234567890,"a":1.0}`), Opaque: json.RawMessage(`"sig"`)}}},
			{Role: llm.Tool, Parts: []llm.Part{{Kind: llm.ResultPart, ID: "c", Name: "look", Files: []llm.Part{llm.File("a.png", "image/png", []byte{0, 255, byte(i)})}}}},
		}
		check(t, first.add(turn...))
		all = append(all, turn...)
	}
	aws.With(func() { aws.ThrottleEvery, aws.Throttled, aws.Calls["ListEvents"] = 3, 0, 0 })
	newContainer(t).holds(all...)
	if events, pages := aws.Count("CreateEvent"), aws.Count("ListEvents"); events != 250 || pages < 3 || aws.Throttled == 0 {
		t.Errorf("%d events in %d pages, throttled %d times", events, pages, aws.Throttled)
	}
}

func TestATurnLargerThanAnEvent(t *testing.T) {
	aws := fakeaws.Use(t)
	turn := []*llm.Message{said(strings.Repeat("é", 1_600_000))}
	for range 120 {
		turn = append(turn, llm.NewMessage(llm.Assistant, "and"))
	}
	check(t, newContainer(t).add(turn...))
	if newContainer(t).holds(turn...); aws.Count("CreateEvent") < 3 {
		t.Error("it was not split")
	}

	// Its start expires, and the conversation goes on with what is left.
	check(t, newContainer(t).add(said("later")))
	aws.With(func() { aws.Events = aws.Events[1:] })
	next := newContainer(t)
	next.holds(said("later"))
	check(t, next.add(said("last")))
	newContainer(t).holds(said("later"), said("last"))
}

func TestLostRepliesForeignEventsAndGaps(t *testing.T) {
	aws := fakeaws.Use(t)
	c := newContainer(t)
	check(t, c.add(said("1")))
	aws.With(func() {
		aws.After = func(string) *fakeaws.Refusal { return &fakeaws.Refusal{Status: 400, Code: "Lost"} }
		aws.Events = append(aws.Events, fakeaws.Event{Actor: "ada", Session: "chat", Payload: []fakeaws.Payload{{Blob: []byte(`{"theirs": 1}`)}, {Blob: []byte(`"theirs"`)}}})
	})
	if c.add(said("2")) == nil {
		t.Fatal("the lost reply went unreported")
	}
	aws.With(func() { aws.After = nil })
	check(t, c.add(said("3")))
	check(t, c.add(said("4")))
	newContainer(t).holds(said("1"), said("2"), said("3"), said("4"))

	aws.With(func() { aws.Events = slices.Delete(aws.Events, 3, 4) })
	contains(t, fmt.Sprint(newContainer(t).sync()), "lacks messages 3 to 3")
	c = newContainer(t)
	c.memory.ID = "other-a1b2c3d4e5"
	contains(t, fmt.Sprint(c.sync()), "ResourceNotFound", "other-a1b2c3d4e5")
}
