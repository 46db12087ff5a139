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

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/llm"
)

// A Session gives a [Loop] the model and the tools of one run. It is safe for concurrent use.
//
// Once a method has returned an error, such as a pause, the loop's context is cancelled. The run
// then ends with that error, whatever the loop returns.
type Session struct {
	// Messages is the text of the conversation so far. The last is the input.
	Messages []*llm.Message
	// Instructions are the agent's instructions. They are used for any request that has none.
	Instructions string
	// Tools describes the tools that [Session.Call] can run.
	Tools []llm.ToolSpec

	ctx   context.Context
	agent *synth.Agent
	input synth.Value
	// note follows the input in every request.
	note   string
	direct bool
	// earlier is the conversation before the input as the model gets it, with its calls and files.
	earlier []*llm.Message
	// slots bounds the calls that run at once.
	slots    chan struct{}
	stopLoop func()
	busy     sync.WaitGroup

	mu       sync.Mutex
	stopped  error
	names    map[string]int
	calls    map[string]*call // by the id that the framework was given
	open     []*call          // those that it has yet to make
	lastStop llm.Stop
	// final is the first call that gave the answer itself.
	final *call
	// latest is the last request, with its reply added.
	latest llm.Request
}

func newSession(ctx context.Context, agent *synth.Agent, in synth.Value) (_ *Session, err error) {
	info := synth.Info(ctx)
	s := &Session{
		Instructions: info.Instructions, ctx: ctx, agent: agent, input: in,
		direct: agent.Model != nil && agent.Model.Info().Provider == "direct", names: map[string]int{}, calls: map[string]*call{},
	}
	if most := cmp.Or(agent.Limits.MaxConcurrency, 10); most > 0 {
		s.slots = make(chan struct{}, most)
	}
	var thread []*llm.Message
	if info.HasThread {
		if thread, err = synth.History(ctx); err != nil {
			return nil, err
		}
	}
	s.earlier = slices.Concat(thread, in.History)
	for _, m := range s.earlier {
		if text := m.Text(); text != "" && m.Role == llm.Assistant {
			s.Messages = append(s.Messages, llm.NewMessage(llm.Assistant, text))
		} else if text != "" {
			s.Messages = append(s.Messages, llm.NewMessage(llm.User, text))
		}
	}
	s.Messages = append(s.Messages, llm.NewMessage(llm.User, cmp.Or(in.String(), "See the attached files.")))
	if s.note, err = s.brief(); err != nil {
		return nil, err
	}
	s.Tools, err = synth.ToolSpecs(ctx)
	return s, err
}

// brief returns what the toolkits have to say, such as recalled memories, and the form of the answer.
func (s *Session) brief() (note string, err error) {
	kits := slices.DeleteFunc(slices.Clone(s.agent.Toolkits), func(kit synth.Toolkit) bool { return kit.Brief == nil })
	if len(kits) > 0 && !s.direct {
		note, err = synth.Step(s.ctx, "brief", func(ctx context.Context) (all string, _ error) {
			for _, kit := range kits {
				said, err := kit.Brief(ctx, synth.Briefing{Input: s.input.String()})
				if err != nil {
					return "", err
				}
				all = strings.TrimSpace(all + "\n\n" + said)
			}
			return all, nil
		}, synth.StepSpec{Effect: synth.Read})
	}
	if wanted := synth.Info(s.ctx).OutputSchema; wanted != nil {
		note += "\n\nGive your final answer as JSON alone, which fits this JSON Schema: " + string(wanted)
	}
	return strings.TrimSpace(note), err
}

// Ask asks a person a question, and returns the answer. Use it for a framework's own interrupts.
// The run pauses until there is an answer. The details are shown with the prompt. If schema is not
// nil, the answer must fit it.
func (s *Session) Ask(prompt string, details any, schema json.RawMessage) (json.RawMessage, error) {
	shown, err := strictjson.Marshal(details)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	if err := s.enter(); err != nil {
		s.mu.Unlock()
		return nil, err
	}
	defer s.busy.Done()
	step := s.unique("interrupt-" + digest(prompt, string(shown)))
	s.mu.Unlock()
	answer, err := synth.Ask[json.RawMessage](s.ctx, step, prompt, synth.Question{Details: details, Schema: schema})
	if err != nil {
		return nil, s.stop(err)
	}
	return answer, nil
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

// outcome waits for the steps in flight, and returns what the loop's end amounts to.
func (s *Session) outcome(text string, loopErr error) (synth.Value, error) {
	s.mu.Lock()
	s.stopped = cmp.Or(s.stopped, errOver)
	s.mu.Unlock()
	s.busy.Wait()
	if s.stopped != errOver {
		return synth.Value{}, s.stopped
	}
	if s.final != nil && loopErr == nil {
		return s.final.result, s.final.err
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
