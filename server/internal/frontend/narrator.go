package frontend

import (
	"encoding/json"
	"errors"
	"path"
	"strconv"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A screen writes one protocol. Each id names one text, reasoning or call.
type screen interface {
	// turn begins a reply of the model.
	turn(id string)
	openText(id string, reasoning bool)
	addText(id string, reasoning bool, piece string)
	closeText(id string, reasoning bool)
	// withdraw marks a text that was closed or is open as no longer standing.
	withdraw(id string)

	// addArgs shows a piece of a call's arguments, and call the whole of them.
	// Either may come first, and call may come more than once.
	addArgs(id, name, piece string)
	call(id, name string, args json.RawMessage)
	result(id string, call *synth.ToolCall, rejected bool)
	// dropCall ends a call whose arguments were being shown, and that was never made.
	dropCall(id string)

	// finish ends the stream of a run that has not failed. Asked holds the items for this client to answer.
	finish(res *synth.Result, asked []synth.Pending)
	fail(err *synth.Error)
	flush() error
}

// withdrawnNote ends a text that no longer stands, since neither protocol can take one back.
const withdrawnNote = "\n\n(This was withdrawn.)"

// A narrator turns the events of a run, from its first, into what a person in the conversation
// sees: the words and calls of the root runner, and of those that it hands the conversation to.
type narrator struct {
	out   screen
	runID string
	// after numbers the last record that is not shown, and seq the last that has come.
	after, seq int64
	// speakers holds the keys of those runners, and handoffs those of the calls that may lead to one.
	speakers, handoffs map[string]bool

	// step is the model step whose words are the latest, and said holds them. They stand
	// once anything has been done about them.
	step   string
	said   strings.Builder
	stands bool
	// settled is set once a record has given those words whole, after which deltas only repeat them.
	settled bool
	// streamed holds the calls of that step whose arguments have been shown.
	streamed map[string]bool

	// open is the id of the text or the reasoning that is being written, and parts counts those so far.
	open      string
	reasoning bool
	parts     int
	// partsBefore is what parts was when the latest model step began.
	partsBefore int
}

func newNarrator(v view, out screen) *narrator {
	return &narrator{out: out, runID: v.run.RunID, after: v.after, speakers: map[string]bool{}, handoffs: map[string]bool{}, streamed: map[string]bool{}}
}

// speaks reports whether a step is a speaker's own, directly or within one of its turns.
func (n *narrator) speaks(step string) bool {
	above := record.Dir(step)
	if wrapper := record.Dir(above); strings.HasPrefix(path.Base(wrapper), record.KindMiddleware) {
		above = record.Dir(wrapper)
	}
	return n.speakers[above] || n.speakers[record.Dir(above)]
}

func (n *narrator) see(ev *synth.Event) {
	n.seq = max(n.seq, ev.Seq)
	if ev.Type == synth.EventStepStart {
		isRoot := !strings.Contains(ev.Step, "/") && ev.Step != record.UndoKey
		if isRoot || n.handoffs[record.Dir(ev.Step)] && ev.Agent == ev.Span.Name && ev.Span.Effect == synth.Group {
			n.speakers[ev.Step] = true
		} else if ev.Span.Final && n.speaks(ev.Step) {
			n.handoffs[ev.Step] = true
		}
	}
	// The call of turn 0 is the hand-off that a thread stays with, which no model made.
	turn := path.Base(record.Dir(ev.Step))
	if !n.speaks(ev.Step) || turn == "turn-0" || turn == "~title" {
		return
	}
	switch ev.Type {
	case synth.EventText:
		if !n.settled {
			n.say(ev.Text)
		}
	case synth.EventReasoning:
		n.write(ev.Text, true)
	case synth.EventToolArgs:
		n.closeText()
		n.streamed[ev.Call.Step] = true
		n.out.addArgs(callID(n.runID, ev.Call.Step), ev.Call.Name, ev.Text)
	case synth.EventDiscard:
		if !n.settled {
			n.withdraw()
		}
	case synth.EventStepStart:
		n.stepStarted(ev)
	case synth.EventStepEnd:
		n.stepEnded(ev)
	case synth.EventToolCall:
		if n.shows() {
			n.closeText()
			n.out.call(callID(n.runID, ev.Step), ev.Call.Name, ev.Call.Args)
		}
	default:
	}
}

// shows reports whether the latest record is news to the client.
func (n *narrator) shows() bool { return n.seq > n.after }

func (n *narrator) stepStarted(ev *synth.Event) {
	switch ev.Span.Kind {
	case record.KindModel:
		if !n.stands { // the attempt was cut off, or its answer was not accepted
			n.withdraw()
		}
		n.closeText()
		n.step, n.stands, n.settled = ev.Step, false, false
		n.said.Reset()
		clear(n.streamed)
		n.partsBefore = n.parts
		if n.shows() {
			n.out.turn(callID(n.runID, ev.Step))
		}
	case record.KindTool, record.KindApproval, record.KindReply:
		n.stands = true
	}
}

func (n *narrator) stepEnded(ev *synth.Event) {
	span := ev.Span
	isVerdict := span.Kind == record.KindGuard && (span.Name == "check" || strings.HasPrefix(span.Name, "answer"))
	switch {
	case span.Kind == record.KindTool && n.shows():
		n.closeText()
		call := synth.ToolCall{Name: span.Name, Args: span.Input, Result: ev.Text}
		var value synth.Value
		if span.Error != nil {
			call.Error = span.Error.Message
		} else if json.Unmarshal(span.Output, &value) == nil && value.Text == "" {
			call.Output = value.JSON
		}
		n.out.result(callID(n.runID, ev.Step), &call, errors.Is(span.Error, synth.ErrRejected) && span.Error.Component == "person")
	case span.Error == nil && (span.Kind == record.KindModel || span.Kind == record.KindReply || span.Kind == record.KindMiddleware || isVerdict):
		if span.Kind == record.KindModel && n.parts == n.partsBefore && n.shows() {
			n.showReasoning(span.Output)
		}
		n.settle(ev.Text)
	}
}

// showReasoning shows that of a reply whose deltas came before the watcher did.
func (n *narrator) showReasoning(output json.RawMessage) {
	var reply llm.Reply
	_ = json.Unmarshal(output, &reply) // one that a guard holds has no output
	for _, part := range reply.Message.Parts {
		if part.Kind == llm.ReasoningPart && part.Text != "" {
			n.write(part.Text, true)
		}
	}
}

// settle makes text the latest words, adding only what has not been shown.
func (n *narrator) settle(text string) {
	n.settled = n.settled || text != ""
	rest, continues := strings.CutPrefix(text, n.said.String())
	if text == "" || continues && rest == "" {
		return
	}
	if !continues {
		if !n.stands {
			n.withdraw()
		}
		n.closeText()
		n.said.Reset()
		rest = text
	}
	if n.shows() {
		n.say(rest)
	} else {
		n.said.WriteString(rest)
	}
}

func (n *narrator) say(piece string) {
	n.said.WriteString(piece)
	n.write(piece, false)
}

func (n *narrator) write(piece string, reasoning bool) {
	if n.open == "" || n.reasoning != reasoning {
		n.closeText()
		n.parts++
		n.open, n.reasoning = callID(n.runID, n.step)+"#"+strconv.FormatInt(n.after, 10)+"."+strconv.Itoa(n.parts), reasoning
		n.out.openText(n.open, reasoning)
	}
	n.out.addText(n.open, reasoning, piece)
}

func (n *narrator) closeText() {
	if n.open != "" {
		n.out.closeText(n.open, n.reasoning)
		n.open = ""
	}
}

// withdraw takes back the latest words, and the calls that came with them.
func (n *narrator) withdraw() {
	if n.said.Len() > 0 && n.parts > n.partsBefore {
		n.write(withdrawnNote, false)
		n.out.withdraw(n.open)
		n.closeText()
	}
	n.said.Reset()
	for step := range n.streamed {
		n.out.dropCall(callID(n.runID, step))
	}
	clear(n.streamed)
}

// finish ends the stream. MayAnswer says which kinds of item this client can answer.
func (n *narrator) finish(res *synth.Result, mayAnswer func(kind string) bool) {
	if res.Status == journal.Done {
		n.seq = max(n.seq, int64(len(res.Journal)))
		n.settle(res.Text)
	}
	if errors.Is(res.Error, synth.ErrGuard) {
		n.withdraw()
	}
	n.closeText()
	switch {
	case res.Status == journal.Waiting && res.Error != nil:
		n.out.fail(fault.New(res.Error.Kind, "server", "", "the answer is delayed, and will be tried again: %s", res.Error.Message))
	case res.Error != nil && res.Status != journal.Cancelled:
		n.out.fail(res.Error)
	default:
		var asked []synth.Pending
		for _, item := range res.Pending {
			if mayAnswer(item.Kind) {
				asked = append(asked, item)
			}
		}
		n.out.finish(res, asked)
	}
}

// A standing is what both protocols tell a page of a run that has stopped.
type standing struct {
	RunID      string         `json:"runId"`
	Status     journal.Status `json:"status"`
	AnsweredBy string         `json:"answeredBy,omitempty"`
	// Pending holds every item, also those that wait for someone else.
	Pending   []synth.Pending `json:"pending,omitempty"`
	Citations []llm.Citation  `json:"citations,omitempty"`
}

func standingOf(res *synth.Result) standing {
	return standing{RunID: res.RunID, Status: res.Status, AnsweredBy: res.AnsweredBy, Pending: res.Pending, Citations: res.Citations}
}

// questionTool names the call as which a question is shown.
const questionTool = "question"

// callOf returns the name and the arguments with which a pending item is shown.
func callOf(item *synth.Pending) (string, json.RawMessage) {
	if item.Kind != synth.KindQuestion {
		return item.Tool, item.Args
	}
	return questionTool, strictjson.Must(struct {
		Prompt  string          `json:"prompt"`
		Details json.RawMessage `json:"details,omitempty"`
		Schema  json.RawMessage `json:"schema,omitempty"`
		Default json.RawMessage `json:"default,omitempty"`
	}{item.Prompt, item.Args, item.Schema, item.Default})
}
