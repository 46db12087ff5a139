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
