package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
)

// A Pipeline gives each stage's answer to the next. Events name their stage as
// their Agent, and the Result's Children keep the stages that finished before an error.
// A stage whose answer was cut off or refused is the last: the pipeline gives that
// answer, with its Stop.
type Pipeline struct {
	Name, Description string
	Stages            []synth.Runner
}

// Describe implements [synth.Runner].
func (p *Pipeline) Describe() synth.Spec {
	spec := synth.Spec{Name: cmp.Or(p.Name, "pipeline"), Kind: "pipeline", Description: p.Description, Members: p.Stages}
	if len(p.Stages) > 0 {
		first := p.Stages[0].Describe()
		spec.InputSchema, spec.Redactors = first.InputSchema, first.Redactors
		spec.OutputSchema = p.Stages[len(p.Stages)-1].Describe().OutputSchema
	}
	return spec
}

// Execute implements [synth.Runner].
func (p *Pipeline) Execute(ctx context.Context, in synth.Value) (synth.Value, error) {
	if len(p.Stages) == 0 {
		return in, fault.New(fault.Config, "flow", "Add some.", "%s has no stages", p.Describe().Name)
	}
	results := make([]*synth.Result, len(p.Stages))
	for i, name := range stepNames(p.Stages) {
		var err error
		if results[i], err = synth.Run(ctx, p.Stages[i], in, synth.WithName(name)); err != nil {
			return synth.Value{}, naming(fmt.Sprintf("stage %d, %s", i+1, name), err)
		}
		in = results[i].Value()
		if isIncomplete(results[i].Stop) {
			in.Stop = results[i].Stop
			return in, nil
		}
	}
	in.Stop = stopOf(results...)
	return in, nil
}

// Parallel gives its input to all of its members at once. A failure cancels the others.
type Parallel struct {
	Name, Description string
	Members           []synth.Runner
	// Merge makes one answer of the members' Results. By default the text has each
	// answer under its member's name, and the JSON is an object with those names.
	Merge func([]*synth.Result) (synth.Value, error)
}

// Describe implements [synth.Runner].
func (p *Parallel) Describe() synth.Spec {
	return synth.Spec{
		Name: cmp.Or(p.Name, "parallel"), Kind: "parallel", Description: p.Description,
		Members: p.Members, Redactors: sharedRedactors(p.Members),
	}
}

// sharedRedactors returns the redactors for an input that goes to all the members: those
// of the first whose kinds of data every other member redacts too.
func sharedRedactors(members []synth.Runner) []synth.Redactor {
	if len(members) == 0 {
		return nil
	}
	shared := slices.Clone(members[0].Describe().Redactors)
	for _, member := range members[1:] {
		if len(shared) == 0 {
			break
		}
		own := member.Describe().Redactors
		shared = slices.DeleteFunc(shared, func(r synth.Redactor) bool {
			return r.Kinds == nil || !slices.ContainsFunc(own, func(other synth.Redactor) bool { return slices.Equal(r.Kinds, other.Kinds) })
		})
	}
	return shared
}

// Execute implements [synth.Runner].
func (p *Parallel) Execute(ctx context.Context, in synth.Value) (synth.Value, error) {
	if len(p.Members) == 0 {
		return in, fault.New(fault.Config, "flow", "Add some.", "%s has no members", p.Describe().Name)
	}
	results, err := runAll(ctx, p.Members, stepNames(p.Members), in)
	if err != nil {
		return synth.Value{}, err
	}
	if p.Merge == nil {
		return sideBySide(results), nil
	}
	merged, err := p.Merge(results)
	merged.Stop = cmp.Or(merged.Stop, stopOf(results...))
	return merged, err
}

func sideBySide(results []*synth.Result) synth.Value {
	merged, byName := synth.Value{Stop: stopOf(results...)}, map[string]json.RawMessage{}
	sections := make([]string, len(results))
	for i, res := range results {
		sections[i], byName[res.Name] = "## "+res.Name+"\n\n"+markedText(res), asJSON(res)
		merged.Files = append(merged.Files, res.Files...)
	}
	merged.Text, merged.JSON = strings.Join(sections, "\n\n"), strictjson.Must(byName)
	return merged
}

func asJSON(res *synth.Result) json.RawMessage {
	if res.Output != nil {
		return res.Output
	}
	return strictjson.Must(res.Text)
}

// A Map runs Each on every item of a JSON array, and answers with the array of
// their answers. Each item comes with the input's files. A failure cancels the other
// items; a resume keeps those that finished.
type Map struct {
	Name, Description string
	Each              synth.Runner
	// Concurrency is how many items run at once. The default is 10.
	Concurrency int
}

// Describe implements [synth.Runner].
func (m *Map) Describe() synth.Spec {
	spec := synth.Spec{Name: cmp.Or(m.Name, "map"), Kind: "map", Description: m.Description, InputSchema: json.RawMessage(`{"type":"array"}`)}
	if m.Each != nil {
		spec.Members = []synth.Runner{m.Each}
		spec.Redactors = m.Each.Describe().Redactors
	}
	return spec
}

// Execute implements [synth.Runner].
func (m *Map) Execute(ctx context.Context, in synth.Value) (synth.Value, error) {
	var items []json.RawMessage
	if err := json.Unmarshal(in.JSON, &items); err != nil || m.Each == nil {
		return in, fault.New(fault.Config, "flow", "Set Each, and pass a list.",
			"%s needs a runner, and a JSON array as its input", m.Describe().Name)
	}
	if len(in.Files) > 0 && !synth.Patched(ctx, "files") {
		in.Files = nil // a run that an earlier release stored has recorded its items without them
	}
	const usualConcurrency = 10
	takesJSON := m.Each.Describe().InputSchema != nil
	results, err := together(ctx, len(items), cmp.Or(max(0, m.Concurrency), usualConcurrency), func(ctx context.Context, i int) (*synth.Result, error) {
		name, item := "item-"+strconv.Itoa(i+1), synth.Value{Files: in.Files}
		if takesJSON || items[i][0] != '"' || json.Unmarshal(items[i], &item.Text) != nil {
			item.JSON = items[i]
		}
		res, err := synth.Run(ctx, m.Each, item, synth.WithName(name))
		return res, naming(name, err)
	})
	if err != nil {
		return synth.Value{}, err
	}
	answers := make([]json.RawMessage, len(results))
	for i, res := range results {
		answers[i] = asJSON(res)
	}
	return synth.Value{JSON: strictjson.Must(answers), Stop: stopOf(results...)}, nil
}
