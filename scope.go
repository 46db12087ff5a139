package synth

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/synth/synth/internal/ownloop"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A scope is the context of one step's body.
type scope struct {
	context.Context
	run  *run
	node *node // nil above the root step
	// canPause is set while every step above is a group.
	canPause bool
	// held is set where a guard above has yet to pass what is written here.
	held bool
	// schema is the answer that RunAs wants from this very runner.
	schema json.RawMessage
	// agent is the nearest agent, whose guards, and those above it, apply here.
	agent *session
}

type scopeKey struct{}

func (s *scope) Value(key any) any {
	if key == (scopeKey{}) {
		return s
	}
	if key == (ownloop.AgentKey{}) && s.agent != nil {
		return s.agent.def
	}
	if key == (ownloop.HostKey{}) {
		return loopHost{}
	}
	return s.Context.Value(key)
}

func scopeOf(ctx context.Context) *scope {
	s, _ := ctx.Value(scopeKey{}).(*scope)
	return s
}

func outsideRun(what string) error {
	return failure(ErrConfig, "step", "Call it with the context of a tool, or of a function made runnable with synth.Func.", "%s was called outside a run", what)
}

var (
	keyEscaper   = strings.NewReplacer("%", "%25", "/", "%2F", "\x00", "%00")
	keyUnescaper = strings.NewReplacer("%25", "%", "%2F", "/", "%00", "\x00")
)

// keyFor returns the key of the step called name below this one.
func (s *scope) keyFor(name string) string {
	name = keyEscaper.Replace(strings.ToValidUTF8(name, "\uFFFD"))
	if s.node == nil {
		return name
	}
	return s.node.key + "/" + name
}

func (n *node) name() string {
	if n.Name != "" {
		return n.Name
	}
	return keyUnescaper.Replace(n.key[strings.LastIndexByte(n.key, '/')+1:])
}

// RunInfo tells a step about itself and its run.
type RunInfo struct {
	RunID, ThreadID string
	Caller          string
	Labels          map[string]string
	// Store is nil if the run has none.
	Store journal.Store
	// Step is the step's key, and Depth counts the runners above its own.
	Step  string
	Depth int
	// Attempt is 1 when the step first starts.
	Attempt int
	// IdempotencyKey is the same in every attempt at this step, and differs in a fork.
	IdempotencyKey string
	// Held is set if a guard has yet to pass what the step writes: keep that out of notes.
	Held bool
}

// Info describes the step that ctx belongs to. Outside a run it is zero.
func Info(ctx context.Context) RunInfo {
	s := scopeOf(ctx)
	if s == nil || s.node == nil {
		return RunInfo{}
	}
	first, n := &s.run.first, s.node
	sum := sha256.Sum256([]byte(first.Nonce + n.key))
	return RunInfo{
		RunID: s.run.id, ThreadID: first.Thread, Caller: first.Origin.Caller, Labels: first.Labels, Store: s.run.opts.store,
		Step: n.key, Depth: n.depth, Attempt: n.attempts, IdempotencyKey: hex.EncodeToString(sum[:16]), Held: s.held,
	}
}

// History returns the conversation that ctx is part of: that of the nearest
// agent that has one, up to its latest reply, or else the run's thread.
func History(ctx context.Context) ([]*llm.Message, error) {
	s := scopeOf(ctx)
	if s == nil {
		return nil, outsideRun("History")
	}
	for agent := s.agent; agent != nil; agent = agent.parent {
		if sent := agent.talk.Sent(); len(sent) > 0 {
			return sent, nil
		}
		if sent := ownloop.Conversation(ctx, agent.node.depth); sent != nil {
			return sent, nil
		}
	}
	talk, err := s.run.threadSoFar(ctx)
	return talk.Sent(), err
}

type depKey struct{ reflect.Type }

// Provide returns a context in which [Dep] finds value by its type. Dependencies
// are not stored: provide them again when a run resumes.
func Provide[T any](ctx context.Context, value T) context.Context {
	return context.WithValue(ctx, depKey{reflect.TypeFor[T]()}, value)
}

// Dep returns the dependency of type T. Its error ends the run if a tool returns it.
func Dep[T any](ctx context.Context) (T, error) {
	value, ok := ctx.Value(depKey{reflect.TypeFor[T]()}).(T)
	if !ok {
		return value, Fatal(failure(ErrConfig, "step", "Run with a context from synth.Provide.", "no %v was provided", reflect.TypeFor[T]()))
	}
	return value, nil
}
