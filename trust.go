package synth

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// This file records that a run has read untrusted text. trustrule.go judges calls by
// that, and trustledger.go knows which texts of the run are trusted.

// A TrustPolicy defends against prompt injection. It says which tools return untrusted text, and
// how to treat the calls that such text could have influenced. It applies to its agent and to
// everything that the agent runs.
//
// Once a run has read untrusted text, a write or an outgoing request needs approval unless each of
// its arguments appears in full in trusted text. Trusted text is what the user and the developer
// wrote, and the results of other tools whose own arguments were trusted.
type TrustPolicy struct {
	// Untrusted names tools whose results an outsider can write, as [Tool.Untrusted] does.
	// A * matches anything, and an MCP tool also matches without its server's name.
	Untrusted []string
	// Strict requires approval for every write and outgoing request, whatever its arguments, once
	// the run has read untrusted text or web content.
	Strict bool
	// Deny refuses a call instead of asking for approval. Use it for an agent that runs unattended.
	Deny bool
}

// And combines two policies. The result has the Untrusted tools of both, and sets Strict or Deny if
// either policy does.
func (p TrustPolicy) And(other TrustPolicy) TrustPolicy {
	return TrustPolicy{Untrusted: slices.Concat(p.Untrusted, other.Untrusted), Strict: p.Strict || other.Strict, Deny: p.Deny || other.Deny}
}

func (p TrustPolicy) isSet() bool { return len(p.Untrusted) > 0 || p.Strict || p.Deny }

func (p TrustPolicy) distrusts(tool string) bool {
	return slices.ContainsFunc(p.Untrusted, func(pattern string) bool {
		pattern, tool := strings.ToLower(strings.TrimSpace(pattern)), strings.ToLower(tool)
		_, own, _ := strings.Cut(tool, "__")
		whole, _ := path.Match(pattern, tool) // a malformed pattern matches nothing
		withoutServer, _ := path.Match(pattern, own)
		return whole || withoutServer
	})
}

// An UntrustedValue is a part of a call's arguments that does not appear in any trusted text. See
// [TrustPolicy].
type UntrustedValue struct {
	// Argument is the argument's name, and Value is the untrusted part of it.
	Argument string `json:"argument"`
	Value    string `json:"value"`
	// Step is the step that read the value, Source names its tool, attachment or
	// conversation, and Passage quotes it. All are empty if the model composed the value.
	Step    string `json:"step,omitempty"`
	Source  string `json:"source,omitempty"`
	Passage string `json:"passage,omitempty"`
}

// MarkOf returns the strongest [llm.Mark] of the current run, which says what kind of outside text
// the run has read. Code that saves text for later runs should save the mark with it, and pass the
// mark to [AddMark] when the text is read again.
func MarkOf(ctx context.Context) llm.Mark {
	if s := scopeOf(ctx); s != nil {
		return s.run.mark()
	}
	return ""
}

// AddMark records that the result of the current step contains text that an outsider could have
// written. A mark cannot be removed. AddMark does nothing outside a run, or if mark is empty.
func AddMark(ctx context.Context, mark llm.Mark) {
	if s := scopeOf(ctx); s != nil {
		s.addMark(mark, "")
	}
}

// The places besides its own steps that a run takes a mark from.
const (
	fromAttachment   = "an attachment"
	fromConversation = "the earlier conversation"
	// fromUnmarkedCalls is for results in a conversation that was not marked when they were read.
	fromUnmarkedCalls = "an earlier call"
	fromParentRun     = "the run that started this one"
	fromChildRun      = "a separate run"
)

func (s *scope) addMark(mark llm.Mark, from string) {
	if mark != "" {
		s.run.Mark(s.Step(), record.Mark{Mark: mark.And(""), From: from})
	}
}

func (r *run) mark() (mark llm.Mark) {
	r.Inspect(func(t *record.Tree) { mark = t.Mark })
	return mark
}

// markInput records the marks that come with a runner's input and, for a run's root, with its thread and its parent.
func (s *scope) markInput(in Value) error {
	s.markFiles(in.Files)
	s.addMark(markOfMessages(in.History), fromConversation)
	if s.Step().Parent != nil {
		return nil
	}
	s.addMark(s.run.header.Mark, fromParentRun)
	if parent := s.run.parent; parent != nil {
		s.addMark(parent.run.mark(), fromParentRun)
	}
	earlier, err := s.run.threadMessages(s)
	s.addMark(markOfMessages(earlier), fromConversation)
	return err
}

func (s *scope) markFiles(files []llm.Part) {
	if slices.ContainsFunc(files, isUntrusted) {
		s.addMark(llm.MarkUntrusted, fromAttachment)
	}
}

func isUntrusted(part llm.Part) bool { return part.Untrusted }

// markParent passes a separate run's mark to the step that is running it.
func (r *run) markParent() {
	if r.parent != nil {
		r.parent.addMark(r.mark(), fromChildRun)
	}
}

// The built-in tools that the default for web content concerns, if they are [Tool.Outgoing].
const (
	webFetchTool    = "web_fetch"
	webSearchTool   = "web_search"
	httpRequestTool = "http_request"
	shellTool       = "shell"
)

// markOfTool returns the mark that a tool's results carry when it is called in s.
func (s *scope) markOfTool(tool *Tool) llm.Mark {
	if tool.Untrusted {
		return llm.MarkUntrusted
	}
	for binding := range s.bindingAgents(OnToolCall) {
		if binding.def.Trust.distrusts(tool.Name) {
			return llm.MarkUntrusted
		}
	}
	if tool.Outgoing && (tool.Name == webFetchTool || tool.Name == webSearchTool || tool.Name == httpRequestTool) {
		return llm.MarkWeb
	}
	return ""
}

// markOfProviderTool is markOfTool for a tool that a provider runs. Its web tools count as web_fetch.
func (s *scope) markOfProviderTool(name string) llm.Mark {
	mark := s.markOfTool(&Tool{Name: name})
	if name != "code_execution" {
		mark = mark.And(s.markOfTool(&Tool{Name: webFetchTool, Outgoing: true}))
	}
	return mark
}

// withholdProviderWeb takes the provider's web tools out of a request once the run has read
// from an untrusted source. Their calls are outgoing requests that nobody could be asked about.
func (s *session) withholdProviderWeb(req *llm.Request) {
	if tools := &req.ProviderTools; (tools.WebSearch || tools.WebFetch) && s.run.mark() == llm.MarkUntrusted {
		tools.WebSearch, tools.WebFetch = false, false
	}
}

// markAll declares tools untrusted if their toolkit is.
func (k *Toolkit) markAll(tools []Tool) {
	for i := range tools {
		tools[i].Untrusted = tools[i].Untrusted || k.Untrusted
	}
}
