// Package ownloop carries, in a context, what another framework's loop must share with
// Synth's own packages and no user needs.
package ownloop

import (
	"context"

	"github.com/synth/synth/llm"
)

// AgentKey finds the *synth.Agent that is running. That may be a changed copy of the
// one that was given the loop: a team's lead, a variant, or one with another model.
type AgentKey struct{}

// HostKey finds the [Host] in the context of any step.
type HostKey struct{}

// A Host reaches the agent that ctx belongs to.
type Host interface {
	// CallModel is a step that asks the agent's model, with its retries, fallbacks and
	// guards. The agent's instructions and settings apply where the request has none.
	CallModel(ctx context.Context, step string, req llm.Request) (*llm.Reply, error)
	// Tools returns the agent's present tools.
	Tools(ctx context.Context) ([]llm.ToolSpec, error)
}

type conversationKey struct{ depth int }

// WithConversation gives the tools of the agent at a depth its conversation, which
// only the framework holds.
func WithConversation(ctx context.Context, depth int, messages []*llm.Message) context.Context {
	return context.WithValue(ctx, conversationKey{depth}, messages)
}

// Conversation returns nil unless the agent at that depth has such a loop.
func Conversation(ctx context.Context, depth int) []*llm.Message {
	messages, _ := ctx.Value(conversationKey{depth}).([]*llm.Message)
	return messages
}
