package trace

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/text/grounding"
	"github.com/synth/synth/internal/view/display"
)

// A Lineage says what was asked, who acted, and which tool results the answer rests on. It encodes as JSON.
type Lineage struct {
	Agent  string           `json:"agent"`
	Kind   string           `json:"kind,omitempty"`
	Model  string           `json:"model,omitempty"`
	Asked  string           `json:"asked"`
	Answer string           `json:"answer"`
	Calls  []synth.ToolCall `json:"calls,omitempty"`
	// Support has an entry for each claim of the answer, if any tool gave a result. Only the top has it.
	Support []Support `json:"support,omitempty"`
	// Approvals lists the calls, at any depth, that a person was asked about. Only the top has it.
	Approvals []Approval `json:"approvals,omitempty"`
	Children  []*Lineage `json:"children,omitempty"`
}

// An Approval says why a person was asked about a call, and what they answered.
type Approval struct {
	Tool   string `json:"tool"`
	Step   string `json:"step"`
	Reason string `json:"reason"`
	// Untrusted lists the call's values that no trusted text gave, and where they came from.
	Untrusted []synth.UntrustedValue `json:"untrusted,omitempty"`
	// Action is empty while there is no answer.
	Action synth.Action `json:"action,omitempty"`
}

func approvalOf(step *synth.Span) Approval {
	var item synth.Pending
	var answer synth.Answer
	_ = json.Unmarshal(step.Input, &item)    // Synth encoded it
	_ = json.Unmarshal(step.Output, &answer) // there may be no answer yet
	return Approval{Tool: item.Tool, Step: item.Step, Reason: item.Prompt, Untrusted: item.Untrusted, Action: answer.Action}
}

// A Support links one claim of an answer to the tool result that has most of the claim's
// words. The result may be from any child of the run. The link shows where the claim may have
// come from. To check that the claim is true, use package verify.
type Support struct {
	Claim string `json:"claim"`
	// Tool and Step are empty if no result holds half of its words.
	Tool  string  `json:"tool,omitempty"`
	Step  string  `json:"step,omitempty"`
	Share float64 `json:"share"`
}

// LineageOf returns what a run was asked, which agents and tools acted, and which tool results
// its answer is based on.
func LineageOf(res *synth.Result) *Lineage {
	steps := map[string]*synth.Span{}
	var approvals []Approval
	for _, step := range walk(res.Steps) {
		steps[step.Key] = step
		if step.Kind == synth.KindApproval {
			approvals = append(approvals, approvalOf(step))
		}
	}
	var evidence []synth.ToolCall
	var build func(*synth.Result) *Lineage
	build = func(res *synth.Result) *Lineage {
		l := &Lineage{Agent: res.Name, Model: res.Model, Asked: res.Input.String(), Answer: res.Text}
		if step := steps[res.Step]; step != nil {
			l.Kind = step.Kind
		}
		theirs := map[string]bool{}
		for _, child := range res.Children {
			l.Children = append(l.Children, build(child))
			for _, call := range child.ToolCalls {
				theirs[call.Step] = true
			}
		}
		l.Calls = slices.DeleteFunc(slices.Clone(res.ToolCalls), func(call synth.ToolCall) bool { return theirs[call.Step] })
		for _, call := range l.Calls {
			// What another agent says is not evidence; what its tools gave is.
			if step := steps[call.Step]; call.Result != "" && (step == nil || step.Effect != synth.Group || len(step.Steps) == 0) {
				evidence = append(evidence, call)
			}
		}
		return l
	}
	top := build(res)
	top.Approvals = approvals
	if len(evidence) == 0 {
		return top
	}
	sources := make([]string, len(evidence))
	for i, call := range evidence {
		sources[i] = call.Result + "\n" + string(call.Args)
	}
	for _, found := range grounding.Attribute(res.Text, sources) {
		support := Support{Claim: found.Claim, Share: found.Share}
		if found.Source >= 0 {
			support.Tool, support.Step = evidence[found.Source].Name, evidence[found.Source].Step
		}
		top.Support = append(top.Support, support)
	}
	return top
}

const usualWidth = 300

// String returns the lineage as text for people, safe for a terminal.
func (l *Lineage) String() string { return l.text(usualWidth) }

// Cut returns the lineage as text of at most size bytes, for a prompt. It shortens
// every quotation before it leaves anything out.
func (l *Lineage) Cut(size int) string {
	const narrowest, notice = 40, 60
	text := l.text(max(narrowest, size))
	for width := size / 2; len(text) > size && width >= narrowest; width /= 2 {
		text = l.text(width)
	}
	if len(text) > size && size > 2*notice {
		text = clip.Middle(text, size-notice, nil)
	}
	return clip.Head(text, size)
}

func (l *Lineage) text(width int) string {
	var out strings.Builder
	l.write(&out, "", width)
	for _, a := range l.Approvals {
		fmt.Fprintf(&out, "%s at %s needed approval (%s): %s\n", a.Tool, a.Step, cmp.Or(a.Action, "no answer"), clip.Line(a.Reason, width))
		for _, line := range display.Untrusted(a.Untrusted) {
			fmt.Fprintf(&out, "  %s\n", clip.Line(line, 2*width))
		}
	}
	for _, s := range l.Support {
		source := "no tool result"
		if s.Tool != "" {
			source = s.Tool + " at " + s.Step
		}
		fmt.Fprintf(&out, "%q rests on %s\n", clip.Line(s.Claim, width), source)
	}
	return display.Safe(out.String())
}

func (l *Lineage) write(out *strings.Builder, indent string, width int) {
	fmt.Fprintf(out, "%s%s was asked: %s\n", indent, l.Agent, clip.Line(l.Asked, width))
	for _, call := range l.Calls {
		fmt.Fprintf(out, "%s  called %s\n", indent, describeCall(call, width))
	}
	for _, child := range l.Children {
		child.write(out, indent+"  ", width)
	}
	fmt.Fprintf(out, "%s%s answered: %s\n", indent, l.Agent, clip.Line(l.Answer, width))
}
