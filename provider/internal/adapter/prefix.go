package adapter

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/family"
)

// Caches, and Claude's signatures on its thinking, depend on a request beginning with the
// whole of the one before. This file keeps that beginning stable, and finds the reasoning
// that cannot be sent back because the beginning has changed all the same.

// provenance is the Opaque of an assistant message: how its request differed from the history before it.
type provenance struct {
	// Prefix is a digest of the request, for a model that binds its thinking to that.
	Prefix string `json:"prefix,omitempty"`
	// Note is the text that was added after the last message.
	Note string `json:"note,omitempty"`
	// Fresh is set if the provider refused the reasoning of the earlier messages.
	Fresh bool `json:"fresh,omitempty"`
}

func provenanceOf(message *llm.Message) (p provenance) {
	if len(message.Opaque) > 0 {
		_ = json.Unmarshal(message.Opaque, &p) // without it the message's thinking is left out, which is always allowed
	}
	return p
}

func (p provenance) encode() json.RawMessage {
	if p == (provenance{}) {
		return nil
	}
	data, _ := json.Marshal(p) // it holds only strings and a bool
	return data
}

type checksum [sha256.Size]byte

// A shape is all that the encoding of a turn depends on, other than the messages. When it changes, every turn is encoded again.
type shape struct {
	without Option
	// freshFrom is the index of the first message whose reasoning may be sent.
	freshFrom     int
	providerTools bool
	search        searchMode
	// head is a digest of what comes before the messages, for a model that binds its thinking.
	head checksum
}

func (c *Conversation) shapeOf(m *Model, req *llm.Request, without Option) shape {
	s := shape{without: without &^ earlierReasoning, providerTools: req.ProviderTools != llm.ProviderTools{}}
	s.search = searchModeOf(m, req, without)
	if without&earlierReasoning != 0 {
		s.freshFrom = len(req.Messages)
	} else {
		s.freshFrom = c.lastFresh(req.Messages)
	}
	if c.family.Has(family.BindsThinking) {
		hash := sha256.New()
		fmt.Fprintf(hash, "%d %s %d %s %v %t %t ", len(req.Instructions), req.Instructions, len(req.Schema), req.Schema,
			req.ProviderTools, req.ToolChoice == "none", without&NativeSchema != 0)
		hash.Write(c.Tools)
		hash.Sum(s.head[:0])
	}
	return s
}

func (c *Conversation) lastFresh(messages []*llm.Message) int {
	for i, message := range slices.Backward(messages) {
		if len(message.Opaque) > 0 && message.Origin == c.origin && gjson.GetBytes(message.Opaque, "fresh").Bool() {
			return i
		}
	}
	return 0
}

// Signed reports whether the message at an index is the model's own, and may be sent with its reasoning.
func (c *Conversation) Signed(messages []*llm.Message, index int) bool {
	return messages[index].Origin == c.origin && index >= c.shape.freshFrom
}

func (c *Conversation) lastDigest() checksum {
	if len(c.Turns) == 0 {
		return c.shape.head
	}
	return c.Turns[len(c.Turns)-1].digest
}

// prefix identifies the request as far as it is encoded. It is empty for a model that does not bind its thinking.
func (c *Conversation) prefix() string {
	if !c.family.Has(family.BindsThinking) {
		return ""
	}
	sum := c.lastDigest()
	return hex.EncodeToString(sum[:12])
}

// push adds an encoded turn.
func (c *Conversation) push(turn Encoded) {
	if c.family.Has(family.BindsThinking) {
		before := c.lastDigest()
		hash := sha256.New()
		hash.Write(before[:])
		hash.Write([]byte(turn.Role))
		hash.Write(turn.JSON)
		hash.Sum(turn.digest[:0])
	}
	c.Turns = append(c.Turns, turn)
}

// addNote adds a user turn that is not in the history. It does nothing if the text is empty.
func (c *Conversation) addNote(api API, text string) error {
	if text == "" {
		return nil
	}
	encoded, err := api.AppendMessage(nil, &Turn{Role: llm.User, Parts: []llm.Part{llm.Text(text)}, After: c.last().Role, Index: len(c.Turns), Conversation: c})
	if err == nil {
		c.push(Encoded{Role: llm.User, JSON: encoded, end: len(c.messages), note: true})
	}
	return err
}
