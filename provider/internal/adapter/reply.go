package adapter

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
)

var noArgs = json.RawMessage("{}")

// A Reply assembles a message from the pieces of a response, and passes each
// piece on to the consumer.
type Reply struct {
	Blocks []*Block
	Usage  llm.Usage
	// Stop is empty until the provider gives a reason.
	Stop llm.Stop
	// Done is set once the response has nothing more to say.
	Done bool
	// Paused is set if the provider will carry on with the message when it is sent back.
	Paused bool
	// SkipsRepeats has [Reply.ReadEvents] leave out the leading members that an event shares with the one before.
	SkipsRepeats bool
	Billing

	tags         thinkTags
	conversation *Conversation
	yield        func(llm.Chunk, error) bool
	yielded      bool
	abandoned    bool
}

// A Block is a part of a message in the making.
type Block struct {
	Kind llm.PartKind
	// Index is the provider's number for the block.
	Index    int
	ID, Name string
	// Opaque is JSON that the provider needs back.
	Opaque []byte
	// Cut marks a call that the provider says is incomplete.
	Cut       bool
	Citations []llm.Citation

	failed bool
	text   strings.Builder
}

// Text returns the text, reasoning or arguments so far.
func (b *Block) Text() string { return b.text.String() }

// Reset forgets the text so far.
func (b *Block) Reset() { b.text.Reset() }

// Open adds a block.
func (r *Reply) Open(kind llm.PartKind, index int) *Block {
	block := &Block{Kind: kind, Index: index}
	r.Blocks = append(r.Blocks, block)
	return block
}

// OpenCall adds a call.
func (r *Reply) OpenCall(index int, id, name string) *Block {
	call := r.Open(llm.CallPart, index)
	// The clones let go of the event that the strings are part of.
	call.ID, call.Name = strings.Clone(id), strings.Clone(name)
	return call
}

// Find returns the latest block of a kind and index, or nil.
func (r *Reply) Find(kind llm.PartKind, index int) *Block {
	for _, block := range slices.Backward(r.Blocks) {
		if block.Kind == kind && block.Index == index {
			return block
		}
	}
	return nil
}

// Block returns the latest block of a kind and index, adding it if there is none.
func (r *Reply) Block(kind llm.PartKind, index int) *Block {
	if block := r.Find(kind, index); block != nil {
		return block
	}
	return r.Open(kind, index)
}

// Add writes text to the block of a kind and index.
func (r *Reply) Add(kind llm.PartKind, index int, text string) {
	if text != "" {
		r.Write(r.Block(kind, index), text)
	}
}

// Write adds text to a block, and yields it.
func (r *Reply) Write(block *Block, text string) {
	if text == "" {
		return
	}
	block.text.WriteString(text)
	switch block.Kind {
	case llm.TextPart:
		r.emit(llm.Chunk{Text: text})
	case llm.ReasoningPart:
		r.emit(llm.Chunk{Reasoning: text})
	case llm.CallPart:
		r.emit(llm.Chunk{Tool: r.givenName(block.Name), Args: text, Call: r.callNumber(block)})
	}
}

// callNumber counts the calls up to and including the given one.
func (r *Reply) callNumber(call *Block) (number int) {
	for _, block := range r.Blocks {
		if block.Kind == llm.CallPart {
			number++
		}
		if block == call {
			break
		}
	}
	return number
}

// Alive ends an event. It yields a sign of life if the event yielded nothing, and
// returns an error if the consumer has left.
func (r *Reply) Alive() error {
	if !r.yielded {
		r.emit(llm.Chunk{})
	}
	r.yielded = false
	if r.abandoned {
		return errAbandoned
	}
	return nil
}

func (r *Reply) emit(chunk llm.Chunk) {
	r.yielded = true
	r.abandoned = r.abandoned || !r.yield(chunk, nil)
}

// Conversation returns the conversation that the reply continues.
func (r *Reply) Conversation() *Conversation { return r.conversation }

func (r *Reply) givenName(sent string) string {
	return cmp.Or(r.conversation.renamed[sent], r.conversation.loadedAs[sent], sent)
}

func (r *Reply) finish() *llm.Reply {
	out := &llm.Reply{Stop: cmp.Or(r.Stop, llm.StopOther), Usage: r.Usage, Adjustments: r.conversation.adjustments}
	out.Usage.Reasoning = min(out.Usage.Reasoning, out.Usage.Output)
	parts := make([]llm.Part, 0, len(r.Blocks))
	for _, block := range r.Blocks {
		part := llm.Part{Kind: block.Kind, Text: block.Text(), Opaque: block.Opaque, Citations: block.Citations}
		switch block.Kind {
		case llm.CallPart:
			// The calls of a refused reply may be what it was refused for.
			if block.Cut || r.Stop == llm.StopRefusal || !r.completeCall(&part, block, parts) {
				continue
			}
		case llm.ProviderCallPart:
			part.ID, part.Name, part.Args = block.ID, block.Name, noArgs
			if IsObject(part.Text) {
				part.Args = Compact(part.Text)
			}
			part.Text = ""
		case llm.ProviderResultPart:
			part.ID, part.Name, part.Failed = block.ID, block.Name, block.failed
		default:
			if part.Text == "" && part.Opaque == nil {
				continue
			}
		}
		parts = append(parts, part)
	}
	switch calls := Has(parts, llm.CallPart); {
	case calls && out.Stop == llm.StopEnd:
		out.Stop = llm.StopTools
	case !calls && out.Stop == llm.StopTools:
		out.Stop = llm.StopOther
	}
	out.Message = llm.Message{Role: llm.Assistant, Parts: parts, Origin: r.conversation.origin, Opaque: r.conversation.provenance.encode()}
	return out
}

// completeCall fills in a call, and reports false if it was cut off.
func (r *Reply) completeCall(call *llm.Part, block *Block, earlier []llm.Part) bool {
	call.ID, call.Name = block.ID, r.givenName(block.Name)
	if call.ID == "" || slices.ContainsFunc(earlier, func(p llm.Part) bool { return p.ID == call.ID }) {
		call.ID = newID()
	}
	switch args := strings.TrimSpace(call.Text); {
	case IsObject(args):
		call.Args, call.Text = []byte(args), ""
		if strings.Contains(args, "\n") { // as in a whole reply that the server indented
			call.Args = Compact(args)
		}
	case r.Stop == llm.StopLength:
		return false
	case args == "" || args == "null":
		call.Args, call.Text = noArgs, ""
	default:
		call.Args = noArgs
	}
	return true
}

// IsObject reports whether text is one complete JSON object.
func IsObject(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") && gjson.Valid(text)
}

// Keep adds to a piece of opaque text, such as a signature, that the block holds under field.
func (b *Block) Keep(field, piece string) {
	if piece != "" {
		whole := gjson.GetBytes(b.Opaque, field).Str + piece
		b.Opaque = append(String(String(make([]byte, 0, len(whole)+32), "{", field), ":", whole), '}')
	}
}

// CutLastCall marks the call that a reply ends with as incomplete, if the reply was
// stopped. It is for servers that close the brackets of cut-off arguments.
func (r *Reply) CutLastCall() {
	if n := len(r.Blocks); n > 0 && (r.Stop == llm.StopLength || r.Stop == llm.StopRefusal) {
		r.Blocks[n-1].Cut = true
	}
}

// CutCalls leaves out every call so far. It is for a reason to stop that does not say that they may run.
func (r *Reply) CutCalls() {
	for _, block := range r.Blocks {
		block.Cut = true
	}
}
