package synth

import (
	"context"
	"iter"

	"github.com/synth/synth/internal/record"
)

// This file makes an agent's rules bind everything below it. The rules of the engine's
// policy are the sessions of such agents, so they reach any kind of runner, and runs
// that have ids of their own.

// inheritedStages are those at which an agent's guards also check its descendants.
const inheritedStages = OnModel | OnToolCall | OnToolResult

// A modelCheck in a policy marks the inside of a check at [OnModel]. The guards above
// it do not check the model calls that are made there, or a guard that asks a model
// would check itself for ever.
type modelCheck struct{}

// bindDescendants adds the agent to its scope's policy if it has rules to pass on, and
// adds the stages of the guards above it to its own.
func (s *session) bindDescendants() {
	if s.stages&inheritedStages != 0 || s.def.Permissions != nil || s.def.Trust.isSet() {
		s.Restrict(s)
	}
	for _, stage := range []Stage{OnModel, OnToolCall, OnToolResult} {
		for binding := range s.bindingAgents(stage) {
			s.stages |= binding.stages & stage
		}
	}
}

// bindingAgents yields the agents whose rules apply to s at a stage, the nearest first.
func (s *scope) bindingAgents(stage Stage) iter.Seq[*session] {
	return func(yield func(*session) bool) {
		for rule := range s.Policy().Rules() {
			switch rule := rule.(type) {
			case modelCheck:
				if stage == OnModel {
					return
				}
			case *session:
				if !yield(rule) {
					return
				}
			}
		}
	}
}

// RulingOn returns the combined ruling of the enclosing agents' permissions on a call, without
// making the call. A tool can use it to obey the rules written for another tool. For example, a
// search tool asks about read_file for each file before it shows that file. Outside a run, RulingOn
// allows every call.
func RulingOn(ctx context.Context, call ToolCall) Ruling {
	s := scopeOf(ctx)
	if s == nil {
		return Ruling{}
	}
	return s.rule(ctx, call)
}

// rule returns the strictest ruling on a call of the permissions that bind s.
func (s *scope) rule(ctx context.Context, call ToolCall) (ruling Ruling) {
	for binding := range s.bindingAgents(OnToolCall) {
		if permissions := binding.def.Permissions; permissions != nil && !ruling.Deny {
			ruling = ruling.And(permissions(ctx, call))
		}
	}
	return ruling
}

// chargeOtherRuns counts a model call of s towards the budgets of the agents above it
// that are in other runs.
func (s *session) chargeOtherRuns(end *record.End) {
	for binding := range s.bindingAgents(OnToolCall) {
		if binding.run != s.run {
			binding.run.Charge(binding.Step(), record.SpendOf(end))
		}
	}
}

// spend returns what the agent and its descendants have used so far.
func (s *session) spend() (spend record.Spend) {
	s.run.Inspect(func(*record.Tree) {
		spend = s.Step().Spend
		if charged := s.Step().Charged; charged != nil {
			spend.Add(*charged)
		}
	})
	return spend
}
