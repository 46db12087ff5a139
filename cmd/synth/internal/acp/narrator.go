package acp

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
)

// A narrator turns events and stored messages into updates of one session.
type narrator struct {
	id   sdk.SessionId
	send func(sdk.SessionUpdate)
	// calls holds the calls that the editor has been told of.
	calls map[sdk.ToolCallId]bool
	// step is the model step whose text was sent last, and text is that text.
	step string
	text strings.Builder
	// midMessage is set if the last update was text, which the editor would join to more.
	midMessage bool
}

func (a *agent) narrator(ctx context.Context, id sdk.SessionId) *narrator {
	<-a.connected
	// A cancelled prompt still reports how its calls ended.
	ctx = context.WithoutCancel(ctx)
	n := &narrator{id: id, calls: map[sdk.ToolCallId]bool{}}
	n.send = func(update sdk.SessionUpdate) {
		n.midMessage = update.AgentMessageChunk != nil
		_ = a.editor.SessionUpdate(ctx, sdk.SessionNotification{SessionId: id, Update: update}) // an editor that has left ends the prompt
	}
	return n
}

// callID is unique in a session, which a provider's id for a call may not be.
func callID(runID, step string) sdk.ToolCallId { return sdk.ToolCallId(runID + "/" + step) }

func (n *narrator) see(ev synth.Event) {
	switch ev.Type {
	case synth.EventText:
		if ev.Depth == 0 {
			n.write(ev.RunID+"/"+ev.Step, ev.Text)
		}
	case synth.EventReasoning:
		n.send(sdk.UpdateAgentThoughtText(ev.Text))
	case synth.EventDiscard:
		if n.step == ev.RunID+"/"+ev.Step {
			n.say("(The text above is withdrawn.)")
		}
	case synth.EventToolCall:
		n.showCall(callID(ev.RunID, ev.Call.Step), ev.Call.Name, ev.Call.Args, sdk.ToolCallStatusInProgress)
	case synth.EventToolResult:
		id := callID(ev.RunID, ev.Call.Step)
		if !n.calls[id] {
			n.showCall(id, ev.Call.Name, ev.Call.Args, sdk.ToolCallStatusInProgress)
		}
		n.showResult(id, cmp.Or(ev.Call.Error, ev.Call.Result), ev.Call.Error != "")
	}
}

// write sends a piece of a step's text. Another step's text begins a paragraph.
func (n *narrator) write(step, piece string) {
	separator := ""
	if step != n.step || step == "" {
		n.step = step
		n.text.Reset()
		if n.midMessage {
			separator = "\n\n"
		}
	}
	n.text.WriteString(piece)
	n.send(sdk.UpdateAgentMessageText(separator + piece))
}

// say sends a paragraph that comes from no step.
func (n *narrator) say(text string) { n.write("", text) }

// conclude sends a run's answer, unless that is what was sent last.
func (n *narrator) conclude(answer string) {
	if answer != "" && answer != n.text.String() {
		n.say(answer)
	}
}

func (n *narrator) showCall(id sdk.ToolCallId, tool string, args json.RawMessage, status sdk.ToolCallStatus) {
	if n.calls[id] {
		n.send(sdk.UpdateToolCall(id, sdk.WithUpdateStatus(status)))
		return
	}
	n.calls[id] = true
	n.send(sdk.StartToolCall(id, titleOf(tool, args), sdk.WithStartKind(kindOf(tool)), sdk.WithStartStatus(status), sdk.WithStartRawInput(args)))
}

// maxShownBytes bounds the result of a call in an update.
const maxShownBytes = 64 << 10

func (n *narrator) showResult(id sdk.ToolCallId, text string, failed bool) {
	status := sdk.ToolCallStatusCompleted
	if failed {
		status = sdk.ToolCallStatusFailed
	}
	n.send(sdk.UpdateToolCall(id, sdk.WithUpdateStatus(status), sdk.WithUpdateContent(textContent(clip.Middle(text, maxShownBytes, nil)))))
}

// replay sends a whole thread, with its unfinished turns.
func (n *narrator) replay(thread *memory.Thread) {
	messages := slices.Clone(thread.Messages)
	for _, turn := range thread.Unfinished {
		messages = append(messages, turn.Messages...)
	}
	ids := map[string]sdk.ToolCallId{}
	for i, m := range messages {
		for j, part := range m.Parts {
			switch {
			case m.Role == llm.Context:
			case m.Role == llm.User:
				n.send(sdk.UpdateUserMessage(blockOf(part)))
			case part.Kind == llm.TextPart:
				n.write(fmt.Sprint(i), part.Text)
			case part.Kind == llm.ReasoningPart && part.Text != "":
				n.send(sdk.UpdateAgentThoughtText(part.Text))
			case part.Kind == llm.CallPart:
				ids[part.ID] = sdk.ToolCallId(fmt.Sprintf("message-%d-%d", i, j))
				n.showCall(ids[part.ID], part.Name, part.Args, sdk.ToolCallStatusPending)
			case part.Kind == llm.ResultPart && ids[part.ID] != "":
				n.showResult(ids[part.ID], part.Text, part.Failed)
			}
		}
	}
	if len(thread.Unfinished) > 0 {
		for _, item := range thread.Unfinished[0].Pending {
			n.say("Waiting for you: " + item.Prompt)
		}
	}
}

func blockOf(part llm.Part) sdk.ContentBlock {
	switch {
	case part.Kind == llm.TextPart:
		return sdk.TextBlock(part.Text)
	case part.Kind == llm.ImagePart && part.URL == "":
		return sdk.ImageBlock(base64.StdEncoding.EncodeToString(part.Data), part.MediaType)
	default:
		return sdk.TextBlock("\n[attached: " + cmp.Or(part.Name, part.URL) + "]")
	}
}

func textContent(text string) []sdk.ToolCallContent {
	return []sdk.ToolCallContent{sdk.ToolContent(sdk.TextBlock(fenced(text)))}
}

// fenced keeps an editor from reading text as Markdown.
func fenced(text string) string {
	longest, run := 2, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
}

func titleOf(tool string, args json.RawMessage) string {
	var subject struct{ Command, Pattern, Path, URL, Query string }
	_ = json.Unmarshal(args, &subject) // the tool's name is title enough
	return strings.TrimSpace(tool + " " + clip.Line(cmp.Or(subject.Command, subject.Pattern, subject.Path, subject.URL, subject.Query), 100))
}

// kindOf chooses the icon for a tool.
func kindOf(tool string) sdk.ToolKind {
	switch tool {
	case "read_file":
		return sdk.ToolKindRead
	case "write_file", "edit_file":
		return sdk.ToolKindEdit
	case "glob", "grep", "web_search", "search_knowledge":
		return sdk.ToolKindSearch
	case "shell":
		return sdk.ToolKindExecute
	case "web_fetch", "http_request":
		return sdk.ToolKindFetch
	default:
		return sdk.ToolKindOther
	}
}
