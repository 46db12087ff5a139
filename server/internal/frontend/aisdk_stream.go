package frontend

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/protocol/sse"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// An object is one event of either protocol.
type object = map[string]any

// An aiSDKScreen writes a UI message stream. The client hands a call to the page's onToolCall
// unless it is marked providerExecuted, so every call is, until it turns out to be the client's.
type aiSDKScreen struct {
	stream *sse.Writer
	// calls holds those that the message has a part for, and whether each has its whole input.
	calls map[string]bool
	// unanswered holds the calls of the message's last step that have no output.
	unanswered map[string]bool
	inStep     bool
	withdrawn  string
}

// newAISDKScreen begins a stream. If continued is an assistant's message, the stream adds to it.
func newAISDKScreen(w http.ResponseWriter, continued *UIMessage) *aiSDKScreen {
	w.Header().Set("X-Vercel-Ai-Ui-Message-Stream", "v1")
	s := &aiSDKScreen{stream: sse.NewWriter(w), calls: map[string]bool{}, unanswered: map[string]bool{}}
	if continued == nil || continued.Role != "assistant" {
		// A new id makes a client that has reconnected begin the message again.
		s.send(object{"type": "start", "messageId": strings.ToLower(rand.Text()[:16])})
		return s
	}
	for _, part := range continued.Parts {
		if part.ToolCallID != "" {
			s.calls[part.ToolCallID] = part.State != "input-streaming"
		}
	}
	s.send(object{"type": "start"})
	return s
}

func (s *aiSDKScreen) send(chunk object) { s.stream.Add(0, chunk) }

func (s *aiSDKScreen) flush() error {
	s.stream.Line(": alive")
	return s.stream.Flush()
}

func (s *aiSDKScreen) turn(string) {
	s.endStep()
	s.inStep = true
	clear(s.unanswered)
	s.send(object{"type": "start-step"})
}

func (s *aiSDKScreen) endStep() {
	if s.inStep {
		s.send(object{"type": "finish-step"})
	}
	s.inStep = false
}

func textType(reasoning bool) string {
	if reasoning {
		return "reasoning"
	}
	return "text"
}

func (s *aiSDKScreen) openText(id string, reasoning bool) {
	s.send(object{"type": textType(reasoning) + "-start", "id": id})
}

func (s *aiSDKScreen) addText(id string, reasoning bool, piece string) {
	s.send(object{"type": textType(reasoning) + "-delta", "id": id, "delta": piece})
}

func (s *aiSDKScreen) closeText(id string, reasoning bool) {
	chunk := object{"type": textType(reasoning) + "-end", "id": id}
	if id == s.withdrawn {
		chunk["providerMetadata"] = object{"synth": object{"withdrawn": true}}
	}
	s.send(chunk)
}

func (s *aiSDKScreen) withdraw(id string) { s.withdrawn = id }

// addArgs shows only a reply's first call as it is written. A later one may have to wait
// behind an approval, and a part that stays open keeps the client from sending its answers.
func (s *aiSDKScreen) addArgs(id, name, piece string) {
	if path.Base(id) != "tool-1" {
		return
	}
	if _, known := s.calls[id]; !known {
		s.calls[id], s.unanswered[id] = false, true
		s.send(object{"type": "tool-input-start", "toolCallId": id, "toolName": name, "providerExecuted": true})
	}
	s.send(object{"type": "tool-input-delta", "toolCallId": id, "inputTextDelta": piece})
}

func (s *aiSDKScreen) call(id, name string, args json.RawMessage) {
	if !s.calls[id] {
		s.input(id, name, args, true)
	}
}

func (s *aiSDKScreen) input(id, name string, args json.RawMessage, onServer bool) {
	s.calls[id], s.unanswered[id] = true, true
	s.send(object{"type": "tool-input-available", "toolCallId": id, "toolName": name, "input": args, "providerExecuted": onServer})
}

func (s *aiSDKScreen) result(id string, call *synth.ToolCall, rejected bool) {
	s.call(id, call.Name, call.Args)
	delete(s.unanswered, id)
	chunk := object{"type": "tool-output-available", "toolCallId": id, "output": call.Result, "providerExecuted": true}
	switch {
	case rejected:
		chunk = object{"type": "tool-output-denied", "toolCallId": id}
	case call.Error != "":
		chunk = object{"type": "tool-output-error", "toolCallId": id, "errorText": call.Error, "providerExecuted": true}
	case call.Output != nil:
		chunk["output"] = call.Output
	}
	s.send(chunk)
}

func (s *aiSDKScreen) dropCall(id string) {
	if whole, known := s.calls[id]; known && !whole {
		s.send(object{"type": "tool-output-error", "toolCallId": id, "errorText": "The call was not made."})
		delete(s.calls, id)
		delete(s.unanswered, id)
	}
}

// ask shows the items that the client is to answer.
func (s *aiSDKScreen) ask(res *synth.Result, asked []synth.Pending) {
	// The client sends its answers once every call of the last step is settled, so the
	// items get a step of their own if another call is open, or if they have no part in this one.
	ownStep := false
	for id := range s.unanswered {
		ownStep = ownStep || !slices.ContainsFunc(asked, func(item synth.Pending) bool { return callID(res.RunID, item.Step) == id })
	}
	if ownStep && len(asked) > 0 {
		s.turn("")
	}
	for _, item := range asked {
		id := callID(res.RunID, item.Step)
		name, args := callOf(&item)
		s.input(id, name, args, isYesOrNo(&item))
		if isYesOrNo(&item) {
			// A later message may ask again, and the client finds an approval by its id.
			s.send(object{"type": "tool-approval-request", "toolCallId": id, "approvalId": item.ID + "@" + strconv.Itoa(len(res.Journal))})
		}
	}
}

func (s *aiSDKScreen) finish(res *synth.Result, asked []synth.Pending) {
	for _, item := range res.Pending {
		if whole, known := s.calls[callID(res.RunID, item.Step)]; known && !whole && item.Kind == synth.KindApproval {
			s.input(callID(res.RunID, item.Step), item.Tool, item.Args, true)
		}
	}
	s.ask(res, asked)
	for i, source := range res.Citations {
		id := res.RunID + "-" + strconv.Itoa(i+1)
		if source.URL != "" {
			s.send(object{"type": "source-url", "sourceId": id, "url": source.URL, "title": source.Title})
			continue
		}
		s.send(object{
			"type": "source-document", "sourceId": id, "title": cmp.Or(source.Title, source.File), "filename": source.File,
			"mediaType":        cmp.Or(mime.TypeByExtension(path.Ext(source.File)), "text/plain"),
			"providerMetadata": object{"synth": object{"page": source.Page, "quote": source.Quote}},
		})
	}
	s.endStep()
	if res.Status == journal.Cancelled {
		s.send(object{"type": "abort"})
	}
	s.send(object{"type": "finish", "finishReason": finishReasonOf(res), "messageMetadata": object{"synth": standingOf(res)}})
	s.stream.Line("data: [DONE]")
}

func finishReasonOf(res *synth.Result) string {
	if res.Status == journal.Paused {
		return "tool-calls"
	}
	return cmp.Or(map[llm.Stop]string{llm.StopEnd: "stop", llm.StopLength: "length", llm.StopRefusal: "content-filter"}[res.Stop], "other")
}

func (s *aiSDKScreen) fail(err *synth.Error) {
	s.endStep()
	s.send(object{"type": "error", "errorText": err.Message})
	s.stream.Line("data: [DONE]")
}
