package eval

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/llm"
)

// A chatMessage is a message as OpenAI writes it, with a role, or as LangChain does,
// with a type and perhaps with its other fields under data.
type chatMessage struct {
	Role      string            `json:"role"`
	Content   json.RawMessage   `json:"content"`
	Name      string            `json:"name,omitempty"`
	Type      string            `json:"type,omitempty"`
	Data      *chatMessage      `json:"data,omitempty"`
	ToolCalls []json.RawMessage `json:"tool_calls,omitempty"`
}

const systemRole llm.Role = "system"

var chatRoles = map[string]llm.Role{
	"user": llm.User, "human": llm.User, "assistant": llm.Assistant, "ai": llm.Assistant,
	"system": systemRole, "developer": systemRole,
	// OpenAI Evals gives examples as system messages with these names.
	"example_user": llm.User, "example_assistant": llm.Assistant,
}

// chatMessages returns the messages in value, or nil if it is not a conversation.
func chatMessages(value json.RawMessage) []chatMessage {
	var messages []chatMessage
	if json.Unmarshal(value, &messages) != nil || len(messages) == 0 {
		return nil
	}
	for i := range messages {
		m := &messages[i]
		m.Role = strings.ToLower(strings.TrimSpace(cmp.Or(m.Role, m.Type)))
		if m.Data != nil {
			m.Content = m.Data.Content
			m.ToolCalls = m.Data.ToolCalls
		}
		if m.Role == "system" && strings.HasPrefix(m.Name, "example_") {
			m.Role = m.Name
		}
	}
	if !slices.ContainsFunc(messages, func(m chatMessage) bool { return chatRoles[m.Role] != "" && m.Content != nil }) {
		return nil
	}
	return messages
}

// text returns the message's content, and whether the message holds only text.
func (m chatMessage) text() (string, bool) {
	var text string
	if json.Unmarshal(m.Content, &text) == nil {
		return text, len(m.ToolCalls) == 0
	}
	var parts []struct{ Text *string }
	if json.Unmarshal(m.Content, &parts) != nil {
		return "", false
	}
	var texts []string
	for _, part := range parts {
		if part.Text == nil {
			return "", false
		}
		texts = append(texts, *part.Text)
	}
	return strings.Join(texts, "\n\n"), len(m.ToolCalls) == 0
}

// setConversation makes the last message the input, and those before it the history.
// The agent keeps its own instructions, so system messages go in front of the input.
func (c *Case) setConversation(header string, messages []chatMessage) error {
	var input []string
	for i, m := range messages {
		role := chatRoles[m.Role]
		text, onlyText := m.text()
		last := i == len(messages)-1
		switch {
		case role == "" || !onlyText:
			return fault.New(fault.Config, "eval", "Keep only the text of system, user and assistant messages.",
				"column %q: message %d has another role, a tool call or a file", header, i+1)
		case last && role == llm.Assistant:
			return fault.New(fault.Config, "eval", "Move that answer to the column expected.",
				"column %q ends with an assistant's message", header)
		case last || role == systemRole:
			input = append(input, text)
		default:
			c.History = append(c.History, llm.NewMessage(role, text))
		}
	}
	if text := strings.Join(input, "\n\n"); text != "" {
		c.Input = text
	}
	return nil
}

// conversation undoes setConversation.
func (c *Case) conversation() json.RawMessage {
	var messages []chatMessage
	for _, m := range c.History {
		messages = append(messages, chatMessage{Role: string(m.Role), Content: strictjson.Must(m.Text())})
	}
	last := chatMessage{Role: string(llm.User), Content: strictjson.Must(inputText(c.Input))}
	return strictjson.Must(append(messages, last))
}
