package adapter

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/synth/synth/llm"
)

// An Option is something that Synth puts in a request of its own accord, and can do
// without. What the user set is not an Option: a provider's refusal of that is an error.
type Option uint32

// The options. Their descriptions are in the table below.
const (
	StreamUsage Option = 1 << iota
	NoStore
	EncryptedReasoning
	ReasoningFields
	ThinkingSummary
	CacheMarks
	DefaultLimit
	UsualLimitField
	ThinkSwitch
	NativeSchema
	toolReferences
	earlierReasoning
)

// Options whose refusal says something of one conversation, and not of the model.
const perConversation = NativeSchema | earlierReasoning

// options gives the words, in lower case, by which a refusal names each option, and
// what is recorded when a request goes without it. The first that matches is tried first.
var options = []struct {
	Option
	words  []string
	record string
}{
	{StreamUsage, []string{"stream_options", "include_usage"}, "stream_options was not sent"},
	{NoStore, []string{"'store'", `"store"`, "`store`", "field store", ": store", "store:"}, "store was not sent"},
	{EncryptedReasoning, []string{"encrypted content is not supported", "'include'", `"include"`, "field include"}, "Encrypted reasoning was not asked for"},
	{ReasoningFields, []string{"reasoning_content", "reasoning_details", "extra_content"}, "Reasoning was not sent back"},
	{ThinkingSummary, []string{"display", "includethoughts", "include_thoughts"}, "A summary of the reasoning was not asked for"},
	{CacheMarks, []string{"cache_control", "cachepoint", "prompt caching"}, "Cache marks were not sent"},
	{DefaultLimit, []string{"maximum tokens", "maxtokens", "max_tokens"}, "Synth's default limit on the reply was lowered"},
	{UsualLimitField, []string{"max_completion_tokens"}, "The limit on the reply was sent under its other name"},
	// Ollama's refusal says that the model has no reasoning to adjust, so the user's effort is met as far as it can be.
	{ThinkSwitch, []string{"does not support thinking"}, "The effort was not sent"},
	{NativeSchema, []string{"too complex", "grammar is too large", "output_config.format", "output_format", "outputconfig", "response_format", "text.format"},
		"The output schema was sent as instructions"},
	{toolReferences, []string{"tool_reference", "tool reference", "defer_loading", "tool_search", "namespace"}, "The tools that a search found were sent as text"},
	{earlierReasoning, []string{"signature", "thinking", "reasoning", "encrypted", "server_tool_use", "srvtoolu_"}, "Earlier reasoning was left out"},
}

// Use reports whether the request may have an option. If not, it records the omission.
func (c *Conversation) Use(option Option) bool {
	if c.shape.without&option == 0 {
		return true
	}
	c.omit(option)
	return false
}

func (c *Conversation) omit(option Option) {
	for _, known := range options {
		if known.Option == option {
			c.Adjust(known.record + ": the provider refused the request otherwise.")
		}
	}
}

// Adjust records a change to the request, for [llm.Reply.Adjustments].
func (c *Conversation) Adjust(sentence string) {
	if !slices.Contains(c.adjustments, sentence) {
		c.adjustments = append(c.adjustments, sentence)
	}
}

// send posts a request, and returns the response and the body that got it. If the provider
// refuses an option by name, the request goes once more without it. The omission is
// remembered only if the provider then takes the request.
func (m *Model) send(ctx context.Context, req *llm.Request, c *Conversation) (*http.Response, []byte, error) {
	without := Option(m.refused.Load()) | c.refused
	body, err := m.encode(req, c, without)
	if err != nil {
		return nil, nil, err
	}
	for {
		resp, err := m.post(ctx, m.Path, body)
		if err == nil {
			m.refused.Or(uint32(without &^ perConversation))
			c.refused = without & NativeSchema // for earlier reasoning, the reply's message keeps the record
			return resp, body, nil
		}
		option, simpler := m.simplify(req, c, without, body, err)
		if option == 0 {
			return nil, nil, err
		}
		without |= option
		body = simpler
	}
}

// simplify returns the option that a refusal names and the body without it, or 0 if the body has no such option.
func (m *Model) simplify(req *llm.Request, c *Conversation, without Option, body []byte, err error) (Option, []byte) {
	refusal, ok := errors.AsType[*llm.Error](err)
	if !ok || refusal.Kind != llm.ErrBadRequest || refusal.Status != http.StatusBadRequest && refusal.Status != http.StatusUnprocessableEntity {
		return 0, nil
	}
	said := strings.ToLower(refusal.Message)
	for _, known := range options {
		if without&known.Option != 0 || !containsAny(said, known.words...) {
			continue
		}
		simpler, err := m.encode(req, c, without|known.Option)
		if err == nil && !bytes.Equal(simpler, body) {
			return known.Option, simpler
		}
	}
	return 0, nil
}
