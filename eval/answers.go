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
	"time"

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

// answeredSteps returns the steps in which a person's answer is recorded, at any depth.
func answeredSteps(steps []*synth.Span) (found []*synth.Span) {
	for _, step := range steps {
		if asksAPerson(step) && step.Output != nil {
			found = append(found, step)
		}
		found = append(found, answeredSteps(step.Steps)...)
	}
	return found
}

func recordedAnswer(step *synth.Span) (answer synth.Answer) {
	_ = json.Unmarshal(step.Output, &answer) // a damaged answer is nobody's
	return answer
}

// signaturesIn returns who answered the items of a run, and of the separate runs that it waited on.
func signaturesIn(res *synth.Result) map[string]bool {
	var names []string
	for _, step := range answeredSteps(res.Steps) {
		names = append(names, recordedAnswer(step).By)
	}
	for _, separate := range stored.SeparatesIn(res.Notes) {
		names = append(names, separate.AnsweredBy...)
	}
	found := map[string]bool{}
	for _, name := range names {
		signed, _, _ := strings.Cut(name, " (") // a server adds the name of the key
		found[signed] = true
	}
	return found
}

// answersOf returns what the person said to a run's approvals and questions, in the order that they were asked.
func answersOf(res *synth.Result) (answers []Answer) {
	steps := answeredSteps(res.Steps)
	slices.SortStableFunc(steps, func(a, b *synth.Span) int { return a.Start.Compare(b.Start) })
	for _, step := range steps {
		var item synth.Pending
		if step.Kind != synth.KindApproval && step.Kind != synth.KindQuestion || json.Unmarshal(step.Input, &item) != nil {
			continue
		}
		given := recordedAnswer(step)
		answer := Answer{To: subjectOf(item), Action: given.Action, Value: given.Value}
		if answer.Action == synth.Reply {
			answer.Action = ""
		}
		if answer.validate() == nil {
			answers = append(answers, answer)
		}
	}
	return answers
}

// fit returns the answer in the form that an item takes, or says why it takes none.
func (a Answer) fit(item synth.Pending) (synth.Answer, error) {
	answer := synth.Answer{ID: item.ID, Action: cmp.Or(a.Action, synth.Reply), Value: a.Value}
	if item.Kind == synth.KindApproval && answer.Action == synth.Reply {
		return answer, fmt.Errorf("write approve or reject, not %s", clip.Line(string(strictjson.Must(a.Value)), 60))
	}
	err := item.Validate(answer)
	// A file gives a number, such as a postcode, where the question wants text.
	if written, ok := a.Value.(json.RawMessage); err != nil && ok && answer.Action == synth.Reply && !(cell{value: written}).structured() {
		if answer.Value = (cell{value: written}).text(); item.Validate(answer) == nil {
			return answer, nil
		}
	}
	return answer, err
}

// nextAnswers gives each pending item the first answer for it that is not among those given, and adds it to them.
func (c *Case) nextAnswers(res *synth.Result, given map[string]bool) ([]synth.Answer, error) {
	var next []synth.Answer
	for _, item := range res.Pending {
		for i, planned := range c.Answers {
			if given[signature(i)] || !planned.isFor(item) || item.Kind == synth.KindInDoubt {
				continue
			}
			answer, err := planned.fit(item)
			if err != nil {
				return nil, fmt.Errorf("answer %d does not fit the %s %q: %w", i+1, item.Kind, subjectOf(item), err)
			}
			answer.By = signature(i)
			given[answer.By] = true
			next = append(next, answer)
			break
		}
	}
	return next, nil
}

// sitOut runs a trial, and returns once its run has stopped for more than a short wait. A run in this
// process sleeps through such a wait by itself, but one on a server stops.
func sitOut(ctx context.Context, trial Trial, run runFunc) (*synth.Result, error) {
	const longestWait, margin = time.Minute, 250 * time.Millisecond
	for {
		res, err := run(ctx, trial)
		if res == nil || res.Status != journal.Waiting || res.Wake.IsZero() || time.Until(res.Wake).Abs() > longestWait {
			return res, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(max(time.Until(res.Wake), 0) + margin):
			trial.Answers = nil
		}
	}
}

// converse runs a trial, and answers for the person. The finding is nil if the case has no answers.
func (s *Suite) converse(ctx context.Context, c *Case, trial Trial, run runFunc) (*synth.Result, *synth.Finding, error) {
	res, err := sitOut(ctx, trial, run)
	if res == nil {
		return nil, nil, err
	}
	res = beforeWithdrawal(withSeparateItems(res))
	if len(c.Answers) == 0 {
		return res, nil, nil
	}
	finding := &synth.Finding{Name: "person_answers"}
	given := signaturesIn(res)
	for res.Status == journal.Paused {
		if trial.Answers, err = c.nextAnswers(res, given); err != nil {
			finding.Message = err.Error()
			return res, finding, nil
		}
		if len(trial.Answers) == 0 {
			break
		}
		resumed, err := sitOut(ctx, trial, run)
		if ctx.Err() != nil && s.Store != nil { // the answers are stored for when the eval goes on
			resumed, err = synth.Requeue(context.WithoutCancel(ctx), s.Store, res.RunID, trial.Answers...)
		}
		if resumed == nil {
			finding.Message = fmt.Sprint("the answer was not taken: ", err)
			return res, finding, nil
		}
		res = withSeparateItems(resumed)
	}
	for i, planned := range c.Answers {
		if given[signature(i)] {
			continue
		}
		finding.Message = fmt.Sprintf("the run did not ask for answer %d, %s", i+1, clip.Line(string(strictjson.Must(planned)), 200))
		if asksForAnswer(res) {
			item := res.Pending[0]
			finding.Message = fmt.Sprintf("answer %d is for %q, but the run is paused for the %s %q", i+1, planned.To, item.Kind, subjectOf(item))
		} else if items := separateItems(res); len(items) > 0 && res.Status == journal.Done {
			finding.Message = fmt.Sprintf("a separate run paused for the %s %q, but the case's run did not wait for it; return its error, from a tool as synth.Fatal(err)",
				items[0].Kind, subjectOf(items[0]))
		}
		return res, finding, nil
	}
	finding.Passed = true
	return res, finding, nil
}

// asksForAnswer reports whether a run is paused only for what a case could answer.
func asksForAnswer(res *synth.Result) bool {
	inDoubt := func(item synth.Pending) bool { return item.Kind == synth.KindInDoubt }
	return res.Status == journal.Paused && len(res.Pending) > 0 && !slices.ContainsFunc(res.Pending, inDoubt)
}

// withAnswers adds the finding on a case's answers, if there is one, to its checks. If a fault in
// the answers left the run paused, that finding takes the place of the one on the status.
func withAnswers(checks []synth.Finding, answered *synth.Finding, res *synth.Result) []synth.Finding {
	if answered == nil {
		return checks
	}
	if !answered.Passed && asksForAnswer(res) {
		checks = slices.DeleteFunc(checks, func(f synth.Finding) bool { return f.Name == "status" && !f.Passed })
	}
	return append(checks, *answered)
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
