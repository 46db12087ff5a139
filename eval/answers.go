package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	stored "github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
)

// An Answer is what the person says when a case's run asks for an approval or asks a question.
// An approved call really runs.
type Answer struct {
	// To is the tool, or the name of the question, that the answer is for. If it is empty,
	// the answer is for whatever is asked next.
	To string `json:"to,omitempty"`
	// Action is [synth.Approve], [synth.Reject] or, if empty, [synth.Reply].
	Action synth.Action `json:"action,omitempty"`
	// Value is the reply, a rejection's reason, or the arguments that replace an approved call's.
	Value any `json:"value,omitempty"`
}

func (a Answer) isFor(item synth.Pending) bool {
	return a.To == "" || a.To == subjectOf(item)
}

// subjectOf returns the name by which [Answer.To] refers to an item.
func subjectOf(item synth.Pending) string { return cmp.Or(item.Tool, path.Base(item.Step)) }

func (a Answer) validate() error {
	switch a.Action {
	case synth.Approve, synth.Reject:
		return nil
	case "", synth.Reply:
		if a.Value != nil {
			return nil
		}
	}
	return errors.New("an answer of the person neither approves, nor rejects, nor has a value")
}

// answersFrom reads a list of answers, one answer, or text with one on each line.
func answersFrom(column cell) ([]Answer, error) {
	value := column.value
	if !column.structured() {
		if inner := (cell{value: structure(column.text())}); inner.structured() {
			value = inner.value
		}
	}
	var items []json.RawMessage
	switch value[0] {
	case '[':
		if err := json.Unmarshal(value, &items); err != nil {
			return nil, err
		}
	case '"':
		for line := range strings.Lines(column.text()) {
			if line = strings.TrimSpace(line); line != "" {
				items = append(items, strictjson.Must(line))
			}
		}
	default:
		items = append(items, value)
	}
	var answers []Answer
	for i, item := range items {
		answer, err := answerFrom(item)
		if err = cmp.Or(err, answer.validate()); err != nil {
			return nil, fault.New(fault.Config, "eval", `Write approve, reject, the text of a reply, or {"to": …, "action": …, "value": …}.`,
				"column %q, answer %d: %v", column.name, i+1, err)
		}
		answers = append(answers, answer)
	}
	return answers, nil
}

func answerFrom(item json.RawMessage) (Answer, error) {
	if item[0] != '{' {
		action := actionNamed(cell{value: item}.text())
		if action == synth.Approve || action == synth.Reject {
			return Answer{Action: action}, nil
		}
		return Answer{Value: strictjson.Must(item)}, nil
	}
	fields := recordOf(item)
	answer := Answer{To: fields.take("to").text(), Action: actionNamed(fields.take("action").text())}
	if value := fields.take("value").value; value != nil {
		answer.Value = strictjson.Must(value)
	}
	if others := fields.headers(); len(others) > 0 {
		return answer, fmt.Errorf("unknown key %.40q", others[0])
	}
	return answer, nil
}

func actionNamed(text string) synth.Action {
	return synth.Action(strings.ToLower(strings.TrimSpace(text)))
}

// signature is the [synth.Answer.By] of a case's answer. The journal keeps it, so an eval
// that goes on after an interruption knows which answers its run has had.
func signature(index int) string { return fmt.Sprintf("%sanswer %d", stored.EvalSigner, index+1) }

func asksAPerson(step *synth.Span) bool {
	return slices.Contains([]string{synth.KindApproval, synth.KindQuestion, synth.KindClientCall, synth.KindInDoubt}, step.Kind)
}

// addSignatures collects who answered the items among the steps.
func addSignatures(found map[string]bool, steps []*synth.Span) {
	for _, step := range steps {
		var answer synth.Answer
		if asksAPerson(step) && json.Unmarshal(step.Output, &answer) == nil {
			signed, _, _ := strings.Cut(answer.By, " (") // a server adds the name of the key
			found[signed] = true
		}
		addSignatures(found, step.Steps)
	}
}

// nextAnswers gives each pending item the first answer for it that is not among those given, and adds it to them.
func (c *Case) nextAnswers(res *synth.Result, given map[string]bool) ([]synth.Answer, error) {
	var next []synth.Answer
	for _, item := range res.Pending {
		for i, planned := range c.Answers {
			if given[signature(i)] || !planned.isFor(item) || item.Kind == synth.KindInDoubt {
				continue
			}
			answer := synth.Answer{ID: item.ID, Action: cmp.Or(planned.Action, synth.Reply), Value: planned.Value, By: signature(i)}
			if err := item.Validate(answer); err != nil {
				return nil, fmt.Errorf("answer %d does not fit the %s %q: %w", i+1, item.Kind, subjectOf(item), err)
			}
			given[answer.By] = true
			next = append(next, answer)
			break
		}
	}
	return next, nil
}

// converse runs a trial, and answers for the person. The finding is nil if the case has no answers.
func (s *Suite) converse(ctx context.Context, c *Case, trial Trial, run runFunc) (*synth.Result, *synth.Finding, error) {
	res, err := run(ctx, trial)
	if res == nil {
		return nil, nil, err
	}
	res = beforeWithdrawal(res)
	if len(c.Answers) == 0 {
		return res, nil, nil
	}
	finding := &synth.Finding{Name: "person_answers"}
	given := map[string]bool{}
	addSignatures(given, res.Steps)
	for res.Status == journal.Paused {
		if trial.Answers, err = c.nextAnswers(res, given); err != nil {
			finding.Message = err.Error()
			return res, finding, nil
		}
		if len(trial.Answers) == 0 {
			break
		}
		resumed, err := run(ctx, trial)
		if ctx.Err() != nil && s.Store != nil { // the answers are stored for when the eval goes on
			resumed, err = synth.Requeue(context.WithoutCancel(ctx), s.Store, res.RunID, trial.Answers...)
		}
		if resumed == nil {
			finding.Message = fmt.Sprint("the answer was not taken: ", err)
			return res, finding, nil
		}
		res = resumed
	}
	for i, planned := range c.Answers {
		if !given[signature(i)] {
			finding.Message = fmt.Sprintf("the run did not ask for answer %d, %s", i+1, clip.Line(string(strictjson.Must(planned)), 200))
			return res, finding, nil
		}
	}
	finding.Passed = true
	return res, finding, nil
}

// whyPaused completes the sentence "the run is paused" with the cause and the cure.
func whyPaused(res *synth.Result) string {
	for _, item := range res.Pending {
		if item.Kind == synth.KindInDoubt {
			return fmt.Sprintf(", because the write %q was cut off and may have taken effect; check that, and settle it in the Inbox or with `synth resume %s --settle %s=RESULT`",
				subjectOf(item), res.RunID, item.ID)
		}
	}
	item := res.Pending[0]
	return fmt.Sprintf(" for the %s %q; say what the person answers, under person_answers", item.Kind, subjectOf(item))
}
