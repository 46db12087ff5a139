package synth

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/text/verbatim"
	"github.com/synth/synth/llm"
)

// This file rules on the calls of a run that has a mark. See [TrustPolicy].

// maxUntrustedShown is the most values that one approval lists.
const maxUntrustedShown = 10

// A trustCheck judges one call by what the run had read when the call was chosen.
type trustCheck struct {
	at   *scope
	call *invocation
	// limit numbers the first record that cannot have led to the call.
	limit    int64
	readings []record.Reading

	// These are set by [trustCheck.readArguments].

	// ungiven lists the values that stop the call.
	ungiven []UntrustedValue
	// empty is set if the arguments hold nothing but defaults.
	empty bool
}

// ruleOnTrust returns the ruling on a call that follows from what the run has read, with
// the values behind it. It also notes in the call whether its result may be trusted.
func (s *session) ruleOnTrust(at *scope, c *invocation) (Ruling, []UntrustedValue, error) {
	if s.run.mark() == "" || onlyDelegates(c.tool) {
		return Ruling{}, nil, nil
	}
	check := trustCheck{at: at, call: c}
	s.run.Inspect(check.findReadings)
	if len(check.readings) == 0 {
		return Ruling{}, nil, nil
	}
	for above := at; above != nil; above = above.run.parent {
		if err := above.run.ledger().update(above); err != nil {
			return Ruling{}, nil, err
		}
	}
	check.readArguments()
	var policy TrustPolicy
	for binding := range at.bindingAgents(OnToolCall) {
		policy = policy.And(binding.def.Trust)
	}
	reason := cmp.Or(check.reasonAfterUntrusted(policy.Strict), check.reasonAfterWeb())
	if reason == "" {
		return Ruling{}, nil, nil
	}
	return Ruling{Deny: policy.Deny, Ask: !policy.Deny, Reason: reason}, check.ungiven, nil
}

// findReadings sets the limit, and the readings before it. The calls of one reply share
// a limit, so that a resume judges them as the first attempt did.
func (k *trustCheck) findReadings(t *record.Tree) {
	k.limit = math.MaxInt64
	lower := func(call string) bool {
		steps := []*record.Step{t.Step(call), t.Step(call + approvalSuffix)}
		for _, step := range steps {
			if step != nil {
				k.limit = min(k.limit, step.StartSeq)
			}
		}
		return steps[0] != nil || steps[1] != nil
	}
	lower(k.call.Step)
	if k.call.fromModel {
		for n := 1; lower(record.Dir(k.call.Step) + "/tool-" + strconv.Itoa(n)); n++ {
		}
	}
	count, _ := slices.BinarySearchFunc(t.Readings, k.limit, func(r record.Reading, limit int64) int { return cmp.Compare(r.Seq, limit) })
	k.readings = t.Readings[:count]
}

// readArguments looks for each value of the call's arguments in trusted text.
func (k *trustCheck) readArguments() {
	var args map[string]json.RawMessage
	var described struct {
		Properties map[string]json.RawMessage
	}
	_ = json.Unmarshal(k.call.Args, &args)             // they have been checked against the schema
	_ = json.Unmarshal(k.call.tool.Schema, &described) // it has been compiled
	k.empty = true
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if isFixedBySchema(args[name], described.Properties[name]) {
			continue
		}
		values := verbatim.Values(args[name])
		if described.Properties[name] == nil {
			values = append(values, verbatim.Value{Text: name, Key: true})
		}
		for _, v := range values {
			k.empty = k.empty && v.Key
			k.readValue(name, v)
		}
	}
}

// isFixedBySchema reports whether the schema of an argument gives its value, as the default or the only choice.
func isFixedBySchema(value, schema json.RawMessage) bool {
	var fixed struct {
		Default, Const json.RawMessage
		Enum           []json.RawMessage
	}
	_ = json.Unmarshal(schema, &fixed) // a schema may be a boolean, or missing
	is := func(given json.RawMessage) bool { return given != nil && strictjson.Equal(given, value) }
	return is(fixed.Default) || is(fixed.Const) || len(fixed.Enum) == 1 && is(fixed.Enum[0])
}

func (k *trustCheck) readValue(argument string, v verbatim.Value) {
	if k.call.derived && len(k.ungiven) >= maxUntrustedShown || k.isAuthored(v) || k.standsIn(vouched, v) {
		return
	}
	if !v.Key && !slices.Contains(k.call.tool.FreeText, argument) {
		k.refuse(argument, v)
		return
	}
	// A key is usually a field's name from the schema, which a result cannot give back as a value.
	k.call.derived = k.call.derived || !v.Key || !k.isInSchema(v.Text)
	for _, identifier := range verbatim.Identifiers(v.Text) {
		if part := (verbatim.Value{Text: identifier}); !k.isAuthored(part) {
			k.refuse(argument, part)
		}
	}
}

func (k *trustCheck) isInSchema(key string) bool {
	return slices.Contains(verbatim.Values(k.call.tool.Schema), verbatim.Value{Text: key, Key: true})
}

// refuse lists a value as one that was not given, with the place that it came from.
func (k *trustCheck) refuse(argument string, v verbatim.Value) {
	k.call.derived = true
	found := UntrustedValue{Argument: clip.Line(argument, 200), Value: clip.Line(v.Text, 200)}
	if match, ok := k.find(outside, v); ok {
		found.Step, found.Source = match.Tag.step, match.Tag.source
		if !match.Tag.hidden {
			found.Passage = match.Passage()
		}
	}
	if len(k.ungiven) < maxUntrustedShown && !slices.Contains(k.ungiven, found) {
		k.ungiven = append(k.ungiven, found)
	}
}

// find looks for a value in the run, and then in the runs that it is within.
func (k *trustCheck) find(s standing, v verbatim.Value) (verbatim.Match[origin], bool) {
	limit := k.limit
	for above := k.at; above != nil; above = above.run.parent {
		if match, ok := above.run.ledger().find(s, v, limit); ok {
			return match, true
		}
		limit = math.MaxInt64
	}
	return verbatim.Match[origin]{}, false
}

func (k *trustCheck) standsIn(s standing, v verbatim.Value) bool {
	_, ok := k.find(s, v)
	return ok
}

func (k *trustCheck) isAuthored(v verbatim.Value) bool {
	return k.standsIn(authored, v) || slices.ContainsFunc(k.at.enclosingAgents(), func(agent *session) bool { return agent.wasTold(v) })
}

// enclosingAgents returns the agents that s is within, in any run, the nearest first.
func (s *scope) enclosingAgents() (agents []*session) {
	for above := s; above != nil; above = above.run.parent {
		for agent := above.agent; agent != nil; agent = agent.parent {
			agents = append(agents, agent)
		}
	}
	return agents
}

// latest describes the latest reading with a mark, or returns "" if there is none.
func (k *trustCheck) latest(mark llm.Mark) string {
	for _, reading := range slices.Backward(k.readings) {
		if reading.Mark.Mark == mark {
			return cmp.Or(reading.From, reading.Label+" at "+reading.Step.Key)
		}
	}
	return ""
}

// reasonAfterUntrusted says why text from a declared source stops the call, or returns "".
func (k *trustCheck) reasonAfterUntrusted(strict bool) string {
	source := k.latest(llm.MarkUntrusted)
	if strict {
		source = cmp.Or(source, k.latest(llm.MarkWeb))
	}
	if source == "" || k.call.tool.Effect == Read && !k.call.tool.Outgoing {
		return ""
	}
	if len(k.ungiven) > 0 && k.ungiven[0].Step != "" {
		source = k.ungiven[0].Source + " at " + k.ungiven[0].Step
	}
	read := "The run has read untrusted text (" + source + "), and "
	switch {
	case len(k.ungiven) > 0:
		return read + fmt.Sprintf("no trusted text gives %q, the %s of %s.", k.ungiven[0].Value, k.ungiven[0].Argument, k.call.Name)
	case strict:
		return read + "the policy is strict about every call of " + k.call.Name + " after that."
	case k.empty:
		return read + "the call of " + k.call.Name + " has no argument to show who wanted it."
	}
	return ""
}

// onlyDelegates reports whether a tool does nothing but run agents, whose own calls are judged.
func onlyDelegates(tool *Tool) bool {
	return tool.Effect == Group && !tool.Outgoing && tool.Runner != nil && actsOnlyThroughTools(tool.Runner, 0)
}

// actsOnlyThroughTools reports whether a runner is made of agents with models. A function,
// a graph's node or a remote agent could write with whatever it is given.
func actsOnlyThroughTools(r Runner, depth int) bool {
	const deepest = 16 // flows may hold one another
	if agent, ok := r.(*Agent); ok {
		return agent.Model != nil || agent.Loop == nil
	}
	spec := r.Describe()
	if spec.Kind == "graph" || depth == deepest {
		return false
	}
	if len(spec.Members) == 0 {
		return spec.Kind == "agent"
	}
	return !slices.ContainsFunc(spec.Members, func(member Runner) bool { return !actsOnlyThroughTools(member, depth+1) })
}

// reasonAfterWeb says why web content stops a call of a built-in tool, or returns "".
func (k *trustCheck) reasonAfterWeb() string {
	source, name := k.latest(llm.MarkWeb), k.call.Name
	if source == "" || !k.call.tool.Outgoing || name != shellTool && name != httpRequestTool && name != webFetchTool {
		return ""
	}
	reason := "could have chosen this call of " + name + "."
	if name == webFetchTool {
		var args struct{ URL string }
		_ = json.Unmarshal(k.call.Args, &args) // without an address, nothing is found
		if k.wasFound(verbatim.Value{Text: args.URL}) {
			return ""
		}
		reason = "could have had the model compose this address."
	}
	if k.allowedByName() {
		return ""
	}
	return "The run has read from the web (" + source + "), and a page " + reason
}

// wasFound reports whether the run has read an address whole. A tool's result does not
// count after a write that a page may have steered, since edits can put an address together in a file.
func (k *trustCheck) wasFound(address verbatim.Value) bool {
	if k.isAuthored(address) || k.standsIn(outside, address) {
		return true
	}
	match, ok := k.find(vouched, address)
	steered := k.at.run.ledger().firstSteered.Load()
	return ok && (steered == 0 || match.Tag.order < steered)
}

// allowedByName reports whether an allow rule lifts the default for web content. The rule
// of an agent that another has delegated to covers only what that agent read itself.
func (k *trustCheck) allowedByName() bool {
	for binding := range k.at.bindingAgents(OnToolCall) {
		if permissions := binding.def.Permissions; permissions == nil || !permissions(k.at, k.call.ToolCall).Named {
			continue
		}
		delegated := slices.ContainsFunc(binding.enclosingAgents()[1:], func(above *session) bool { return above.def.Model != nil })
		readElsewhere := slices.ContainsFunc(k.readings, func(r record.Reading) bool {
			return binding.run == k.at.run && (r.From == fromParentRun || !r.Step.Within(binding.Step()))
		})
		if !delegated || !readElsewhere {
			return true
		}
	}
	return false
}
