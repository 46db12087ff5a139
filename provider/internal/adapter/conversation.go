package adapter

import (
	"fmt"
	"slices"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/family"
)

// Blank stands in for a turn or result without content, which most APIs refuse.
const Blank = "(empty)"

// A Turn is a message as an API should see it: neighbouring user and context
// messages are one user turn, text files are text, ids and tool names are legal,
// and only the model's own reasoning and opaque data remain.
type Turn struct {
	Role  llm.Role
	Parts []llm.Part
	// Own is set if this model wrote the turn.
	Own bool
	// After is the role of the turn before.
	After llm.Role
	// Index is the turn's place in the conversation.
	Index int
	// Conversation is the one that the turn belongs to.
	Conversation *Conversation

	found []llm.ToolSpec // see [Turn.Load]
}

// An Encoded turn is what [API.AppendMessage] made of a [Turn].
type Encoded struct {
	Role llm.Role
	JSON []byte

	end    int            // index of the first message after the turn
	ids    []string       // of its calls, as sent
	found  []llm.ToolSpec // the tools that its results load
	note   bool           // it is not in the history
	digest checksum       // of the request up to and including the turn
}

// A Conversation keeps the encoded history and tools from one request to the next.
type Conversation struct {
	Turns []Encoded
	// Tools holds the encoded tools, separated by commas.
	Tools []byte
	// Container is the provider's id for the sandbox in which it last ran code.
	Container string

	family  family.Family
	shape   shape
	refused Option // in this conversation
	// These describe the latest request.
	provenance  provenance
	adjustments []string

	origin   string
	messages []*llm.Message
	usedIDs  map[string]bool
	specs    []llm.ToolSpec
	renamed  map[string]string // from the name sent to the name given
	loadedAs map[string]string // the same, for the tools that searches have found
	scratch  Turn
	spare    []byte // the last request's body
}

func (c *Conversation) update(m *Model, req *llm.Request, without Option) error {
	if c.origin == "" {
		c.origin, c.family, c.usedIDs = m.About.String(), m.Family, map[string]bool{}
	}
	c.adjustments = nil
	if err := c.updateTools(m, req.Tools); err != nil {
		return err
	}
	if next := c.shapeOf(m, req, without); next != c.shape {
		c.shape = next
		c.dropChanged(nil)
	}
	c.dropChanged(req.Messages)
	for start := len(c.messages); start < len(req.Messages); start = len(c.messages) {
		end := start + 1
		for end < len(req.Messages) && fromUser(req.Messages[start]) && fromUser(req.Messages[end]) {
			end++
		}
		if err := c.add(m, req.Messages[start:end]); err != nil {
			return err
		}
	}
	if c.shape.search == wrappedCalls && m.LoadsTools {
		c.omit(toolReferences)
	}
	c.provenance = provenance{Fresh: without&earlierReasoning != 0}
	if c.provenance.Fresh {
		c.omit(earlierReasoning)
	}
	// A forced call is asked for after the messages. In the instructions it would change the start of the request.
	if m.ForcesInWords && Forced(req) && c.last().Role != llm.Assistant {
		c.provenance.Note = ChoiceInWords(req)
	}
	err := c.addNote(m.API, c.provenance.Note)
	c.provenance.Prefix = c.prefix()
	return err
}

func fromUser(m *llm.Message) bool { return m.Role != llm.Assistant && m.Role != llm.Tool }

// dropChanged forgets the turns from the first that messages no longer begins with.
func (c *Conversation) dropChanged(messages []*llm.Message) {
	same := 0
	for same < len(c.messages) && same < len(messages) && c.messages[same] == messages[same] {
		same++
	}
	if same > 0 && same < len(messages) && fromUser(messages[same-1]) && fromUser(messages[same]) {
		same-- // the last user turn grows
	}
	keep := len(c.Turns)
	for ; keep > 0 && (c.Turns[keep-1].end > same || c.Turns[keep-1].note); keep-- {
		c.release(c.Turns[keep-1].ids)
	}
	c.Turns = slices.Delete(c.Turns, keep, len(c.Turns))
	c.messages = slices.Delete(c.messages, c.last().end, len(c.messages))
}

func (c *Conversation) release(ids []string) {
	for _, id := range ids {
		delete(c.usedIDs, id)
	}
}

func (c *Conversation) last() Encoded {
	if len(c.Turns) == 0 {
		return Encoded{}
	}
	return c.Turns[len(c.Turns)-1]
}

// add encodes one turn: a message, or neighbouring user and context messages.
func (c *Conversation) add(m *Model, messages []*llm.Message) error {
	first := messages[0]
	own := first.Origin == c.origin && len(c.messages) >= c.shape.freshFrom
	keepReasoning := own
	if first.Origin == c.origin {
		was := provenanceOf(first)
		if err := c.addNote(m.API, was.Note); err != nil {
			return err
		}
		if own && c.family.Has(family.BindsThinking) && was.Prefix != c.prefix() && Has(first.Parts, llm.ReasoningPart) {
			keepReasoning = false
			c.Adjust("Earlier reasoning was left out: the instructions, tools or messages before it have changed.")
		}
	}

	before, turn := c.last(), &c.scratch
	*turn = Turn{Role: first.Role, Parts: turn.Parts[:0], Own: own, After: before.Role, Index: len(c.Turns), Conversation: c}
	if fromUser(first) {
		turn.Role = llm.User
	}
	ids, size, err := c.fitParts(m, turn, messages, before.ids, keepReasoning)
	var encoded []byte
	if err == nil {
		encoded, err = m.API.AppendMessage(make([]byte, 0, size), turn)
	}
	clear(turn.Parts)
	if err != nil {
		c.release(ids)
		return err
	}
	c.messages = append(c.messages, messages...)
	c.push(Encoded{Role: turn.Role, JSON: encoded, end: len(c.messages), ids: ids, found: turn.found})
	return nil
}

// fitParts adds the parts of messages to turn. Open holds the ids of the calls in the turn
// before. It returns the ids that it gave to the turn's calls, and an estimate of the encoded size.
func (c *Conversation) fitParts(m *Model, turn *Turn, messages []*llm.Message, open []string, keepReasoning bool) (ids []string, size int, err error) {
	keepProviderParts := turn.Own && c.shape.providerTools
	size = 64
	for _, message := range messages {
		for _, part := range message.Parts {
			if !turn.Own {
				part.Opaque = nil
			}
			switch part.Kind {
			case llm.ReasoningPart:
				if !keepReasoning {
					continue
				}
			case llm.ProviderCallPart, llm.ProviderResultPart:
				if !keepProviderParts || part.Opaque == nil {
					continue
				}
			case llm.TextPart:
				if !keepProviderParts {
					part.Citations = nil
				}
			case llm.CallPart:
				if len(part.Args) == 0 {
					part.Args = noArgs
				}
				part = c.asListed(part)
				part.ID, part.Name = c.claimID(part.ID, m.LegalID), ToolName(part.Name)
				ids = append(ids, part.ID)
			case llm.ResultPart:
				if len(open) == 0 {
					return ids, 0, fmt.Errorf("the history holds a result of %q without its call", part.Name)
				}
				part.ID, part.Name = open[0], ToolName(c.asListed(part).Name)
				open = open[1:]
				part = fitFiles(part, c.family)
			case llm.ImagePart:
				if part, err = fitImage(part, c.family); err != nil {
					return ids, 0, err
				}
			case llm.FilePart:
				if part.IsTextFile() {
					part = llm.Text(quoteFile(part))
				}
			}
			size += 96 + len(part.Text) + len(part.Text)/16 + len(part.Args) + len(part.Opaque) + len(part.Data)*4/3
			turn.Parts = append(turn.Parts, part)
		}
	}
	return ids, size, nil
}

// HasCalls reports whether the history holds a tool call.
func (c *Conversation) HasCalls() bool { return len(c.usedIDs) > 0 }

// size estimates the length of a request's body.
func (c *Conversation) size(req *llm.Request) int {
	size := 384 + len(c.Tools) + (len(req.Instructions)+len(req.Schema))*9/8
	for i := range c.Turns {
		size += len(c.Turns[i].JSON) + 36
	}
	return size
}

// AppendTurns appends the turns as the items of a list.
func (c *Conversation) AppendTurns(dst []byte) []byte {
	for i := range c.Turns {
		dst = append(Comma(dst), c.Turns[i].JSON...)
	}
	return dst
}

// AppendAlternating appends turns that were encoded as content blocks, as user and
// assistant messages that alternate and begin with the user's opening. The last
// message is left open after its last block.
func (c *Conversation) AppendAlternating(dst []byte, opening string) []byte {
	dst = append(dst, `{"role":"user","content":[`...)
	if len(c.Turns) == 0 || c.Turns[0].Role == llm.Assistant {
		dst = append(dst, opening...)
	}
	assistant := false
	for i := range c.Turns {
		switch next := c.Turns[i].Role == llm.Assistant; {
		case next && !assistant:
			dst, assistant = append(dst, `]},{"role":"assistant","content":[`...), true
		case !next && assistant:
			dst, assistant = append(dst, `]},{"role":"user","content":[`...), false
		}
		dst = append(Comma(dst), c.Turns[i].JSON...)
	}
	return dst
}
