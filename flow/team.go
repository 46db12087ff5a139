package flow

import (
	"cmp"
	"context"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/conversation"
)

// A Team is a lead agent that delegates to members. The lead decides which member does what,
// and gives the answer. The Result's Children are the members' Results, and its cost is the
// total. The lead's permissions also cover the members, and so do its guards on input, model
// calls and tool calls.
type Team struct {
	Name, Description string
	Lead              *synth.Agent
	// The lead chooses among Members by their descriptions.
	Members []synth.Runner
	// Parallel gives the task to every member at once, and has the lead combine
	// their answers. That synthesis is the last of the Children.
	Parallel bool
}

// Describe implements [synth.Runner].
func (t *Team) Describe() synth.Spec {
	var spec synth.Spec
	if t.Lead != nil {
		spec = t.Lead.Describe()
	}
	spec.Name, spec.Kind, spec.Description, spec.Members = cmp.Or(t.Name, "team"), "team", t.Description, t.Members
	return spec
}

// Execute implements [synth.Runner].
func (t *Team) Execute(ctx context.Context, in synth.Value) (synth.Value, error) {
	if t.Lead == nil || len(t.Members) == 0 {
		return in, fault.New(fault.Config, "flow", "Set Lead and Members.", "%s needs a lead and at least one member", t.Describe().Name)
	}
	if t.Parallel {
		whole := synth.Agent{Name: t.Name, Permissions: t.Lead.Permissions, Guards: t.Lead.Guards, Limits: t.Lead.Limits, Loop: t.synthesize}
		return whole.Execute(ctx, in)
	}
	kit := synth.Toolkit{Name: "team", Instructions: "You lead a team. Give each part of the task to the member that suits it, " +
		"with everything that the member needs to know. Then answer from what they report."}
	for i, name := range stepNames(t.Members) {
		kit.Tools = append(kit.Tools, Tool(t.Members[i], Delegation{Name: name, Concurrent: true}))
	}
	lead := *t.Lead
	lead.Toolkits = append(slices.Clip(lead.Toolkits), kit)
	return lead.Execute(ctx, in)
}

func (t *Team) synthesize(ctx context.Context, in synth.Value) (synth.Value, error) {
	lead := *t.Lead
	lead.Name, lead.Guards = cmp.Or(lead.Name, "synthesis"), nil
	names := stepNames(append(slices.Clip(t.Members), &lead))
	results, err := runAll(ctx, t.Members, names, in)
	if err != nil {
		return synth.Value{}, err
	}
	reports := sideBySide(results)
	in.Files = slices.Concat(in.Files, reports.Files)
	in.History = append(slices.Clip(in.History), conversation.Note("Your team has worked on the next message. Combine their reports into one answer to it.\n\n"+reports.Text))
	res, err := synth.Run(ctx, &lead, in, synth.WithName(names[len(t.Members)]))
	if err != nil {
		return synth.Value{}, naming(lead.Name, err)
	}
	answer := res.Value()
	answer.Stop = stopOf(append(results, res)...)
	return answer, nil
}
