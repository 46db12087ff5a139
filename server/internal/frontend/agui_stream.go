package frontend

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/protocol/sse"
	"github.com/synth/synth/journal"
)

// An aguiScreen writes AG-UI events.
type aguiScreen struct {
	stream      *sse.Writer
	thread, run string
	// parent is the message that calls are added to.
	parent string
	// calls holds those that the client has, and whether each has ended.
	calls map[string]bool
	// results holds the calls whose results it has, as it does for those that it ran.
	results map[string]bool
	// dropped counts the calls with each id that were begun and never made.
	dropped map[string]int
}

// newAGUIScreen begins a stream for a client that has the given messages.
func newAGUIScreen(w http.ResponseWriter, req *AGUIRequest, messages []aguiMessage) *aguiScreen {
	s := &aguiScreen{stream: sse.NewWriter(w), thread: req.ThreadID, run: req.RunID, calls: map[string]bool{}, results: map[string]bool{}, dropped: map[string]int{}}
	for _, m := range messages {
		if m.Role == "tool" {
			s.results[m.ToolCallID] = true
		}
		for _, call := range m.ToolCalls {
			id, retries, _ := strings.Cut(call.ID, retrySeparator)
			s.calls[id] = true
			s.dropped[id], _ = strconv.Atoi(retries) // it is 0 without a number
		}
	}
	s.send(object{"type": "RUN_STARTED", "threadId": s.thread, "runId": s.run})
	return s
}

func (s *aguiScreen) send(event object) { s.stream.Add(0, event) }

func (s *aguiScreen) flush() error {
	s.stream.Line(": alive")
	return s.stream.Flush()
}

func (s *aguiScreen) turn(id string) { s.parent = id }

func (s *aguiScreen) openText(id string, reasoning bool) {
	if reasoning {
		s.send(object{"type": "REASONING_START", "messageId": id})
		s.send(object{"type": "REASONING_MESSAGE_START", "messageId": id, "role": "reasoning"})
		return
	}
	s.parent = id
	s.send(object{"type": "TEXT_MESSAGE_START", "messageId": id, "role": "assistant"})
}

func (s *aguiScreen) addText(id string, reasoning bool, piece string) {
	event := object{"type": "TEXT_MESSAGE_CONTENT", "messageId": id, "delta": piece}
	if reasoning {
		event["type"] = "REASONING_MESSAGE_CONTENT"
	}
	s.send(event)
}

func (s *aguiScreen) closeText(id string, reasoning bool) {
	if reasoning {
		s.send(object{"type": "REASONING_MESSAGE_END", "messageId": id})
		s.send(object{"type": "REASONING_END", "messageId": id})
		return
	}
	s.send(object{"type": "TEXT_MESSAGE_END", "messageId": id})
}

func (s *aguiScreen) custom(name string, value any) {
	s.send(object{"type": "CUSTOM", "name": name, "value": value})
}

func (s *aguiScreen) withdraw(id string) { s.custom("synth.withdrawn", object{"messageId": id}) }

func (s *aguiScreen) addArgs(id, name, piece string) {
	ended, known := s.calls[id]
	if ended {
		return
	}
	if !known {
		s.calls[id] = false
		s.send(object{"type": "TOOL_CALL_START", "toolCallId": s.wireID(id), "toolCallName": name, "parentMessageId": cmp.Or(s.parent, id+"#call")})
	}
	s.send(object{"type": "TOOL_CALL_ARGS", "toolCallId": s.wireID(id), "delta": piece})
}

func (s *aguiScreen) call(id, name string, args json.RawMessage) {
	if _, known := s.calls[id]; !known {
		s.addArgs(id, name, string(args))
	}
	s.endCall(id)
}

func (s *aguiScreen) endCall(id string) {
	if ended, known := s.calls[id]; known && !ended {
		s.calls[id] = true
		s.send(object{"type": "TOOL_CALL_END", "toolCallId": s.wireID(id)})
	}
}

func (s *aguiScreen) result(id string, call *synth.ToolCall, _ bool) {
	if s.results[s.wireID(id)] {
		return
	}
	s.call(id, call.Name, call.Args)
	s.send(object{"type": "TOOL_CALL_RESULT", "messageId": s.wireID(id) + "#result", "toolCallId": s.wireID(id), "role": "tool", "content": cmp.Or(call.Error, call.Result)})
}

// dropCall gives the call a result. AG-UI cannot replace arguments, so a call that the next
// attempt makes in its place gets another id.
func (s *aguiScreen) dropCall(id string) {
	s.result(id, &synth.ToolCall{Error: "The call was not made."}, false)
	delete(s.calls, id)
	s.dropped[id]++
}

// wireID returns the id that the client knows a call by. [stepID] is the reverse.
func (s *aguiScreen) wireID(id string) string {
	if s.dropped[id] == 0 {
		return id
	}
	return id + retrySeparator + strconv.Itoa(s.dropped[id])
}

const retrySeparator = "%retry-" // no step's key holds it

func stepID(wireID string) string {
	id, _, _ := strings.Cut(wireID, retrySeparator)
	return id
}

func (s *aguiScreen) endCalls() {
	for _, id := range slices.Sorted(maps.Keys(s.calls)) {
		s.endCall(id)
	}
}

// approvalSchema describes the payload that answers an approval.
var approvalSchema = json.RawMessage(`{"type":"object","required":["approved"],"properties":` +
	`{"approved":{"type":"boolean"},"reason":{"type":"string"},"editedArgs":{"type":"object"}}}`)

func (s *aguiScreen) interruptOf(runID string, item *synth.Pending) object {
	interrupt := object{"id": interruptID(runID, item), "reason": "input_required", "message": item.Prompt}
	switch {
	case item.Kind == synth.KindApproval:
		interrupt["reason"], interrupt["toolCallId"], interrupt["responseSchema"] = "tool_call", s.wireID(callID(runID, item.Step)), approvalSchema
	case isYesOrNo(item):
		interrupt["reason"], interrupt["responseSchema"] = "confirmation", approvalSchema
	case len(item.Schema) > 0 && item.Schema[0] == '{':
		interrupt["responseSchema"] = item.Schema
	}
	if !item.Deadline.IsZero() {
		interrupt["expiresAt"] = item.Deadline.Format(time.RFC3339)
	}
	return interrupt
}

func (s *aguiScreen) finish(res *synth.Result, asked []synth.Pending) {
	var interrupts []object
	var clientCalls []string
	for _, item := range asked {
		id := callID(res.RunID, item.Step)
		if item.Kind != synth.KindQuestion {
			s.call(id, item.Tool, item.Args)
		}
		if item.Kind == synth.KindClientCall {
			clientCalls = append(clientCalls, s.wireID(id))
		} else {
			interrupts = append(interrupts, s.interruptOf(res.RunID, &item))
		}
	}
	s.endCalls()
	s.custom("synth.result", standingOf(res))
	outcome := object{"type": "success"}
	switch {
	case res.Status == journal.Cancelled:
		outcome["type"] = "cancelled"
	case interrupts != nil:
		outcome["type"], outcome["interrupts"] = "interrupt", interrupts
	case clientCalls != nil:
		outcome["pendingToolCallIds"] = clientCalls
	}
	event := object{"type": "RUN_FINISHED", "threadId": s.thread, "runId": s.run, "outcome": outcome}
	if res.Output != nil {
		event["result"] = res.Output
	}
	s.send(event)
}

func (s *aguiScreen) fail(err *synth.Error) {
	s.endCalls()
	s.send(object{"type": "RUN_ERROR", "message": err.Message, "code": string(err.Kind)})
}
