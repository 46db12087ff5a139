package framework

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/clip"
	"github.com/synth/synth/internal/plain"
	"github.com/synth/synth/llm"
)

// A Session is one run's model and tools, for a [Loop]. It is safe for concurrent use.
// Once a method has returned an error, such as a pause, the loop's context is
// cancelled, and that error is the run's whatever the loop returns.
type Session struct {
	// Messages is the text of the conversation so far. The last is the input.
	Messages []*llm.Message
	// Instructions are the agent's. They apply to requests that bring none.
	Instructions string
	Tools        []llm.ToolSpec

	ctx         context.Context
	input       synth.Value
	direct      bool
	resultBytes int
	stopLoop    func()
	busy        sync.WaitGroup

	mu       sync.Mutex
	stopped  error
	names    map[string]int
	calls    map[string]*call // by the id that the framework was given
	open     []*call          // those that it has yet to make
	lastStop llm.Stop
}

// A call is one that the model asked for.
type call struct {
	step  string
	part  llm.Part
	reply *llm.Message
	// after is the call before it in the same reply.
	after         *call
	arrived, done chan struct{}
	result        synth.Value
	err           error
}

func newSession(ctx context.Context, agent *synth.Agent, in synth.Value) (_ *Session, err error) {
	s := &Session{
		Instructions: agent.Instructions, ctx: ctx, input: in, resultBytes: cmp.Or(agent.Limits.MaxResultBytes, 50_000),
		direct: agent.Model != nil && agent.Model.Info().Provider == "direct", names: map[string]int{}, calls: map[string]*call{},
	}
	for _, kit := range agent.Toolkits {
		s.Instructions = strings.TrimSpace(s.Instructions + "\n\n" + kit.Instructions)
	}
	var thread []*llm.Message
	if synth.Info(ctx).Depth == 0 {
		if thread, err = synth.History(ctx); err != nil {
			return nil, err
		}
	}
	for _, m := range slices.Concat(thread, in.History) {
		if text := m.Text(); text != "" && m.Role == llm.Assistant {
			s.Messages = append(s.Messages, llm.NewMessage(llm.Assistant, text))
		} else if text != "" {
			s.Messages = append(s.Messages, llm.NewMessage(llm.User, text))
		}
	}
	s.Messages = append(s.Messages, llm.NewMessage(llm.User, cmp.Or(in.String(), "See the attached files.")))
	s.Tools, err = synth.Tools(ctx)
	return s, err
}

var errOver = errors.New("the run is over")

// enter admits a step, unless the session has stopped. Its caller holds the lock.
func (s *Session) enter() error {
	if s.stopped == nil {
		s.busy.Add(1)
	}
	return s.stopped
}

func (s *Session) stop(err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped == nil || s.stopped == errOver || errors.Is(s.stopped, synth.ErrPaused) {
		s.stopped = err
	}
	s.stopLoop()
	return err
}

// finish waits for the steps in flight, and returns what the loop's end amounts to.
func (s *Session) finish(text string, loopErr error) (synth.Value, error) {
	s.mu.Lock()
	s.stopped = cmp.Or(s.stopped, errOver)
	s.mu.Unlock()
	s.busy.Wait()
	if s.stopped != errOver {
		return synth.Value{}, s.stopped
	}
	if c := s.calls["turn-1-tool-1"]; s.direct && c != nil && loopErr == nil && !slices.Contains(s.open, c) {
		return c.result, c.err
	}
	return synth.Value{Text: text, Stop: s.lastStop}, loopErr
}

// unique returns a step's name, numbered if it has been used. Its caller holds the lock.
func (s *Session) unique(name string) string {
	if s.names[name]++; s.names[name] > 1 {
		return fmt.Sprintf("%s#%d", name, s.names[name])
	}
	return name
}

func digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return fmt.Sprintf("%x", sum[:4])
}

// turnName names a request by its place in its conversation, never by when it came:
// a graph may hold several conversations at once.
func (s *Session) turnName(req *llm.Request) string {
	replies, first := 0, ""
	for i, m := range req.Messages {
		if i < len(s.Messages) && m.Text() == s.Messages[i].Text() {
			continue
		}
		if m.Role == llm.Assistant {
			replies++
		} else if replies == 0 {
			first += m.Text()
		}
	}
	name := fmt.Sprint("turn-", replies+1)
	if first != "" || req.Instructions != "" && req.Instructions != s.Instructions {
		name += "-" + digest(req.Instructions, first)
	}
	return name
}

// Generate asks the agent's model. The request needs only text, calls and results:
// files, reasoning and a provider's opaque data are put back from earlier steps.
func (s *Session) Generate(req llm.Request) (*llm.Reply, error) {
	s.mu.Lock()
	if err := s.enter(); err != nil {
		s.mu.Unlock()
		return nil, err
	}
	defer s.busy.Done()
	step := s.unique(s.turnName(&req))
	req.Messages = s.restore(req.Messages)
	s.mu.Unlock()

	var reply *llm.Reply
	var err error
	if s.direct {
		reply, err = s.directReply(req.Messages)
	} else {
		reply, err = synth.CallModel(s.ctx, step, req)
	}
	if err != nil {
		return nil, s.stop(err)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	given := &llm.Reply{Message: llm.Message{Role: llm.Assistant}, Stop: reply.Stop, Usage: reply.Usage}
	if text := reply.Message.Text(); text != "" {
		given.Message.Parts = append(given.Message.Parts, llm.Text(text))
	}
	var before *call
	for i, part := range reply.Message.Calls() {
		c := &call{step: fmt.Sprintf("%s-tool-%d", step, i+1), part: part, reply: &reply.Message, after: before, arrived: make(chan struct{}), done: make(chan struct{})}
		s.calls[c.step], s.open, before = c, append(s.open, c), c
		given.Message.Parts = append(given.Message.Parts, llm.Part{Kind: llm.CallPart, ID: c.step, Name: part.Name, Args: part.Args})
	}
	if s.lastStop = reply.Stop; reply.Stop == llm.StopTools {
		s.lastStop = llm.StopEnd
	}
	return given, nil
}

// restore returns the framework's messages with what it was not given.
func (s *Session) restore(theirs []*llm.Message) (ours []*llm.Message) {
	attached := len(s.input.Files) == 0
	for _, m := range theirs {
		m = &llm.Message{Role: m.Role, Parts: slices.Clone(m.Parts)}
		if calls := m.Calls(); len(calls) > 0 && s.calls[calls[0].ID] != nil {
			m = s.calls[calls[0].ID].reply
		}
		if !attached && m.Role == llm.User && m.Text() == s.Messages[len(s.Messages)-1].Text() {
			m.Parts, attached = append(m.Parts, s.input.Files...), true
		}
		for i := range m.Parts {
			if p := &m.Parts[i]; p.Kind == llm.ResultPart && s.calls[p.ID] != nil {
				c := s.calls[p.ID]
				p.ID, p.Name, p.Files, p.Failed = c.part.ID, c.part.Name, c.result.Files, p.Failed || c.err != nil
			}
		}
		if last := len(ours) - 1; last >= 0 && m.Role == llm.Tool && ours[last].Role == llm.Tool {
			ours[last].Parts = append(ours[last].Parts, m.Parts...)
		} else {
			ours = append(ours, m)
		}
	}
	return ours
}

// directReply stands in for the model that is none: it calls the tool that the input
// names, and then repeats the result.
func (s *Session) directReply(messages []*llm.Message) (*llm.Reply, error) {
	if n := len(messages); n > 0 && messages[n-1].Role == llm.Tool {
		return &llm.Reply{Message: *llm.NewMessage(llm.Assistant, messages[n-1].Parts[0].Text), Stop: llm.StopEnd}, nil
	}
	request := struct {
		Tool  string
		Input json.RawMessage
	}{Input: json.RawMessage("{}")}
	if json.Unmarshal([]byte(s.input.String()), &request) != nil || !slices.ContainsFunc(s.Tools, func(t llm.ToolSpec) bool { return t.Name == request.Tool }) {
		return nil, misconfigured(`Pass {"tool": "NAME", "input": {…}}, or choose a model.`, "without a model the input must name one of the agent's tools")
	}
	part := llm.Part{Kind: llm.CallPart, ID: "call_1", Name: request.Tool, Args: request.Input}
	return &llm.Reply{Message: llm.Message{Role: llm.Assistant, Parts: []llm.Part{part}}, Stop: llm.StopTools}, nil
}

// skipAfter is how long a call waits for an earlier one that the framework may never make.
const skipAfter = 2 * time.Second

// Call runs a tool, and returns what the model should read: its result, or its failure.
// The calls of one reply run one by one in the model's order, however they arrive.
func (s *Session) Call(tool string, args json.RawMessage) (string, error) {
	s.mu.Lock()
	if err := s.enter(); err != nil {
		s.mu.Unlock()
		return "", err
	}
	defer s.busy.Done()
	c := s.claim(tool, args)
	s.mu.Unlock()
	defer close(c.done)
	patience, cancel := context.WithTimeout(s.ctx, skipAfter)
	defer cancel()
	for earlier := c.after; earlier != nil; earlier = earlier.after {
		select {
		case <-earlier.arrived:
		case <-patience.Done():
		}
		select {
		case <-earlier.arrived:
			<-earlier.done
		default:
		}
	}
	s.mu.Lock()
	stopped := s.stopped
	s.mu.Unlock()
	if stopped != nil {
		return "", stopped
	}

	result, err := synth.Value{}, fmt.Errorf("invalid arguments for %s: they are not a JSON object", tool)
	if c.part.Text == "" {
		if result, err = synth.CallTool(s.ctx, c.step, tool, c.part.Args); endsRun(err) {
			return "", s.stop(err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	text := result.String()
	if c.result, c.err = result, err; err != nil {
		text = "Error: " + err.Error()
	}
	if s.resultBytes > 0 {
		text = clip.Middle(text, s.resultBytes, nil)
	}
	return text, nil
}

// claim returns the model's call that this is, or a new one if it is the framework's own idea.
func (s *Session) claim(tool string, args json.RawMessage) *call {
	i := slices.IndexFunc(s.open, func(c *call) bool { return c.part.Name == tool && plain.Equal(c.part.Args, args) })
	if i < 0 {
		return &call{step: s.unique(tool + "-" + digest(string(args))), part: llm.Part{Args: args}, done: make(chan struct{})}
	}
	c := s.open[i]
	s.open = slices.Delete(s.open, i, i+1)
	close(c.arrived)
	return c
}

// endsRun reports whether a call's error is not one for the model to read.
func endsRun(err error) bool {
	if err == nil {
		return false
	}
	step := synth.AsError(err).Step
	return step == "" || strings.Contains(step, "~check") || synth.IsFatal(err) ||
		slices.ContainsFunc([]error{synth.ErrPaused, synth.ErrGuard, synth.ErrDiverged, synth.ErrInterrupted}, func(kind error) bool { return errors.Is(err, kind) })
}
