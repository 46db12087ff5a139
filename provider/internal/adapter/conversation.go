package adapter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/synth/synth/llm"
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
}

// An Encoded turn is what [API.AppendMessage] made of a [Turn].
type Encoded struct {
	Role llm.Role
	JSON []byte

	end int      // index of the first message after the turn
	ids []string // of its calls, as sent
}

// A Conversation keeps the encoded history and tools from one request to the next.
type Conversation struct {
	Turns []Encoded
	// Tools holds the encoded tools, separated by commas.
	Tools []byte

	origin   string
	messages []*llm.Message
	usedIDs  map[string]bool
	specs    []llm.ToolSpec
	renamed  map[string]string // from the name sent to the name given
	scratch  Turn
	spare    []byte // the last request's body
}

func (c *Conversation) update(m *Model, req *llm.Request) error {
	if c.origin == "" {
		c.origin, c.usedIDs = m.About.String(), map[string]bool{}
	}
	if err := c.updateTools(m.API, req.Tools); err != nil {
		return err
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
	return nil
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
	for ; keep > 0 && c.Turns[keep-1].end > same; keep-- {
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

func (c *Conversation) add(m *Model, messages []*llm.Message) error {
	first, before, turn := messages[0], c.last(), &c.scratch
	*turn = Turn{Role: first.Role, Parts: turn.Parts[:0], Own: first.Origin == c.origin, After: before.Role, Index: len(c.Turns)}
	if fromUser(first) {
		turn.Role = llm.User
	}
	var ids []string
	size := 64
	for _, message := range messages {
		for _, part := range message.Parts {
			if !turn.Own {
				if part.Kind == llm.ReasoningPart {
					continue
				}
				part.Opaque = nil
			}
			switch part.Kind {
			case llm.CallPart:
				part.ID, part.Name = c.claimID(part.ID, m.LegalID), ToolName(part.Name)
				ids = append(ids, part.ID)
				if len(part.Args) == 0 {
					part.Args = noArgs
				}
			case llm.ResultPart:
				if len(before.ids) == 0 {
					c.release(ids)
					return fmt.Errorf("the history holds a result of %q without its call", part.Name)
				}
				part.ID, part.Name, before.ids = before.ids[0], ToolName(part.Name), before.ids[1:]
				part = inlineTextFiles(part)
			case llm.FilePart:
				if isText(part) {
					part = llm.Text(quoteFile(part))
				}
			}
			size += 96 + len(part.Text) + len(part.Text)/16 + len(part.Args) + len(part.Opaque) + len(part.Data)*4/3
			turn.Parts = append(turn.Parts, part)
		}
	}
	encoded, err := m.API.AppendMessage(make([]byte, 0, size), turn)
	clear(turn.Parts)
	if err != nil {
		c.release(ids)
		return err
	}
	c.messages = append(c.messages, messages...)
	c.Turns = append(c.Turns, Encoded{Role: turn.Role, JSON: encoded, end: len(c.messages), ids: ids})
	return nil
}

func isText(file llm.Part) bool {
	mediaType, _, _ := strings.Cut(file.MediaType, ";")
	textual := strings.HasPrefix(mediaType, "text/") || strings.HasSuffix(mediaType, "json") ||
		strings.HasSuffix(mediaType, "xml") || strings.HasSuffix(mediaType, "yaml")
	return textual && file.Kind == llm.FilePart && file.URL == "" && utf8.Valid(file.Data)
}

func quoteFile(file llm.Part) string {
	return fmt.Sprintf("<file name=%q>\n%s\n</file>", file.Name, file.Data)
}

func inlineTextFiles(result llm.Part) llm.Part {
	files := result.Files
	result.Files = nil
	for _, file := range files {
		if isText(file) {
			result.Text += "\n" + quoteFile(file)
		} else {
			result.Files = append(result.Files, file)
		}
	}
	return result
}

// SplitFiles returns a result's text and those of its files that an API takes.
// The text names the others, since failing would leave a history that can never be sent.
func SplitFiles(result llm.Part, takes func(llm.Part) bool) (text string, files []llm.Part) {
	text = result.Text
	for _, file := range result.Files {
		if takes(file) {
			files = append(files, file)
		} else {
			text += fmt.Sprintf("\n[The file %q (%s) is left out: this model cannot read it.]", file.Name, file.MediaType)
		}
	}
	if strings.TrimSpace(text) == "" {
		text = Blank
	}
	return text, files
}

// FlagFailure marks the text of a failed result, for APIs that have no field for that.
func FlagFailure(result llm.Part, text string) string {
	if !result.Failed || len(text) >= 5 && strings.EqualFold(text[:5], "error") {
		return text
	}
	return "Error: " + text
}

func (c *Conversation) updateTools(api API, specs []llm.ToolSpec) error {
	if len(specs) == len(c.specs) && (len(specs) == 0 || &specs[0] == &c.specs[0]) {
		return nil
	}
	var encoded []byte
	var renamed map[string]string
	for i, spec := range specs {
		if spec.Name = ToolName(spec.Name); spec.Name != specs[i].Name {
			if renamed == nil {
				renamed = map[string]string{}
			}
			renamed[spec.Name] = specs[i].Name
		}
		spec.Description = cmp.Or(spec.Description, specs[i].Name)
		var err error
		if encoded, err = api.AppendTool(Comma(encoded), spec); err != nil {
			return fmt.Errorf("tool %q: %w", specs[i].Name, err)
		}
	}
	c.Tools, c.specs, c.renamed = encoded, specs, renamed
	return nil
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
