package synth

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"reflect"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A scope is the context of one step's body. [Step], [Ask] and [Run] find it in their context.
type scope struct {
	engine.Scope
	run *run
	// held is set if a guard above has yet to pass what is written here.
	held bool
	// schema is the answer that RunAs wants from this very runner.
	schema json.RawMessage
	// handoff is set in the step of a hand-off, and in that of its target.
	handoff bool
	// agent is the nearest agent of this run.
	agent *session
}

type scopeKey struct{}

// Value implements context.Context.
func (s *scope) Value(key any) any {
	if key == (scopeKey{}) {
		return s
	}
	return s.Context.Value(key)
}

// scopeOf returns the scope that ctx descends from, or nil outside a run.
func scopeOf(ctx context.Context) *scope {
	s, _ := ctx.Value(scopeKey{}).(*scope)
	return s
}

func outsideRun(function string) error {
	return fault.New(ErrConfig, "step", "Call it with the context of a tool, or of a function made runnable with synth.Func.",
		"%s was called outside a run", function)
}

// execute replays or runs a step below s. See [engine.Scope.Execute].
func (s *scope) execute(ctx context.Context, plan *engine.Plan, body func(*scope) (*record.End, error)) (engine.Outcome, error) {
	return s.Execute(ctx, plan, func(inner engine.Scope) (*record.End, error) { return body(s.child(inner)) })
}

// child returns the scope of a step below s.
func (s *scope) child(inner engine.Scope) *scope {
	return &scope{Scope: inner, run: s.run, held: s.held, agent: s.agent}
}

// within returns a copy of s that has ctx, which descends from s, as its context.
func (s *scope) within(ctx context.Context) *scope {
	copied := *s
	copied.Context = ctx
	return &copied
}

// RunInfo tells a step about itself and its run.
type RunInfo struct {
	// RunID and ThreadID identify the run and its thread. ThreadID is empty if there is no thread.
	RunID, ThreadID string
	// Tenant is the tenant that owns the run, or "" for the default tenant. See [journal.Tenant].
	Tenant string
	// Caller is who started the run, from its [Origin].
	Caller string
	// Labels are the run's labels. Do not change them.
	Labels map[string]string
	// Store is the run's store, or nil if it has none.
	Store journal.Store
	// Agent is the nearest running agent, or nil. It may be a changed copy of the one that
	// was defined, for example with another model. Do not change it.
	Agent *Agent
	// Instructions are Agent's instructions in this run, including those from its InstructionsFunc
	// and toolkits.
	Instructions string
	// OutputSchema is the schema that Agent's answer must fit, if any.
	OutputSchema json.RawMessage
	// Step is the step's key.
	Step string
	// Depth is the number of runners above the one that the step belongs to.
	Depth int
	// Attempt counts the times that the step has started, from 1.
	Attempt int
	// IdempotencyKey is the same in every attempt at this step, and differs in a fork.
	IdempotencyKey string
	// HasThread reports whether the step's runner continues the run's thread. It can be true even
	// if the run has no thread, so check ThreadID too.
	HasThread bool
	// Held reports that the step's output is withheld until a guard has checked it. Do not put such
	// text in notes.
	Held bool
	// Mark says what kind of outside text this step itself has read so far. Code that caches the
	// step's result should pass the mark to [AddMark] when it reuses the result.
	Mark llm.Mark
}

// Info describes the step that ctx belongs to. Outside a run it returns the zero value.
func Info(ctx context.Context) RunInfo {
	s := scopeOf(ctx)
	if s == nil {
		return RunInfo{}
	}
	header, step := s.run.header, s.Step()
	sum := sha256.Sum256([]byte(header.Nonce + firstTry(step.Key)))
	info := RunInfo{
		RunID: s.run.ID(), ThreadID: header.Thread, Caller: header.Origin.Caller, Labels: header.Labels, Store: s.run.opts.store,
		Step: step.Key, Depth: step.Depth, Attempt: s.Attempt(), IdempotencyKey: hex.EncodeToString(sum[:16]), Held: s.held,
	}
	s.run.Inspect(func(t *record.Tree) { info.Mark = t.MarkOf(step) })
	info.Tenant = journal.TenantOf(info.Store)
	if s.run.recording != nil && info.Tenant == "" {
		info.Tenant = s.run.recording.Tree.Header.Tenant
	}
	info.HasThread = step.Owner.Parent == nil || step.Owner.Thread
	if s.agent != nil {
		info.Agent, info.Instructions, info.OutputSchema = s.agent.def, s.agent.instructions, s.agent.wantedSchema()
	}
	return info
}

// UniqueName returns a step name that is unique within the current step: name on the first call,
// and then name-2, name-3 and so on. Use it in a library function that creates a step and may be
// called any number of times. Outside a run it returns name.
//
// The numbers follow the order of the calls. So calls with one name must either come in the same
// order on every resume, or be interchangeable.
func UniqueName(ctx context.Context, name string) string {
	if s := scopeOf(ctx); s != nil {
		return s.Unique(name)
	}
	return name
}

type dependencyKey struct{ reflect.Type }

// Provide returns a context in which [Dep] finds value by its type. Dependencies are not
// stored: provide them again when a run resumes, or in [Agent.Setup], which is called then too.
func Provide[T any](ctx context.Context, value T) context.Context {
	return context.WithValue(ctx, dependencyKey{reflect.TypeFor[T]()}, value)
}

// Dep returns the dependency of type T that was given to [Provide]. If there is none,
// the error is [Fatal], so it ends the run if a tool returns it.
func Dep[T any](ctx context.Context) (T, error) {
	value, ok := ctx.Value(dependencyKey{reflect.TypeFor[T]()}).(T)
	if !ok {
		return value, Fatal(fault.New(ErrConfig, "step", "Provide it in Agent.Setup, or run with a context from synth.Provide.", "no %v was provided", reflect.TypeFor[T]()))
	}
	return value, nil
}
