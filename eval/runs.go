package eval

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/host/variant"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A Selection picks stored runs, newest first. Zero fields match everything.
type Selection struct {
	// Query matches by entrypoint, status and labels. Its Limit is the most cases to make, or none.
	journal.Query
	MinLatency time.Duration
	MinTokens  int
	// Tool must have been called, at any depth.
	Tool  string
	Where func(*synth.Result) bool
	// Label says what a run's case expects. By default that is the answer that the run
	// gave or, if it gave none, that the run is done.
	Label func(*synth.Result, *Case) error
}

// FromRuns makes cases of stored runs. It passes over the runs of evals, unless the
// labels ask for them. A case has its run's input, labels and earlier conversation, without files.
// It has no Answers, since a person approved the call once, and not for every eval. What the
// person answered is in its Meta under "synth_answered", in the form of the column person_answers.
// Its Meta names the run under "synth_run", which keeps a saved dataset out of bundles.
// If the run tried another model or prompt, Meta has those as "tried_model" and "tried_instructions".
func FromRuns(ctx context.Context, store journal.Store, s Selection) (cases []Case, _ error) {
	const pageSize = 200
	page := s.Query
	for page.Limit = pageSize; ; {
		summaries, err := synth.List(ctx, store, page)
		if err != nil || len(summaries) == 0 {
			return cases, err
		}
		for _, summary := range summaries {
			page.Before, page.BeforeID = summary.Started, summary.RunID
			if !s.wantsRunsOf(summary.Eval) || summary.Latency < s.MinLatency || summary.Usage.Total() < s.MinTokens {
				continue
			}
			res, err := synth.Load(ctx, store, summary.RunID)
			if errors.Is(err, synth.ErrNotFound) || err == nil && !s.matches(res) {
				continue
			}
			if err != nil {
				return nil, err
			}
			c, err := s.caseOf(ctx, store, res)
			if err != nil {
				return nil, err
			}
			if cases = append(cases, c); len(cases) == s.Limit {
				return cases, nil
			}
		}
	}
}

// wantsRunsOf reports whether the runs of an eval are selected. The eval "" stands for ordinary runs.
func (s Selection) wantsRunsOf(eval string) bool {
	return eval == "" || eval == s.Labels["eval"]
}

func (s Selection) matches(res *synth.Result) bool {
	return (s.Tool == "" || slices.ContainsFunc(allCalls(res), func(call synth.ToolCall) bool { return call.Name == s.Tool })) &&
		(s.Where == nil || s.Where(res))
}

// FromRun is [FromRuns] for one stored run.
func FromRun(ctx context.Context, store journal.Store, res *synth.Result) (Case, error) {
	return Selection{}.caseOf(ctx, store, res)
}

// historyOf returns the text of the conversation before a run: the last 100 finished turns
// of its thread, and the history that came with its input.
func historyOf(ctx context.Context, store journal.Store, res *synth.Result) ([]*llm.Message, error) {
	var history []*llm.Message
	add := func(role llm.Role, text string) {
		if text != "" && (role == llm.User || role == llm.Assistant) {
			history = append(history, llm.NewMessage(role, text))
		}
	}
	if res.ThreadID != "" {
		earlier := journal.Query{Labels: map[string]string{"thread": res.ThreadID}, Status: []journal.Status{journal.Done}, Before: res.Started}
		heads, err := store.List(ctx, earlier)
		if err != nil {
			return nil, err
		}
		for _, head := range slices.Backward(heads) {
			if head.ID == res.RunID {
				continue
			}
			turn, err := synth.Load(ctx, store, head.ID)
			if err != nil {
				return nil, err
			}
			add(llm.User, turn.Input.String())
			add(llm.Assistant, turn.Text)
		}
	}
	for _, message := range res.Input.History {
		add(message.Role, message.Text())
	}
	return history, nil
}

func (s Selection) caseOf(ctx context.Context, store journal.Store, res *synth.Result) (Case, error) {
	c := Case{Name: res.RunID, Input: res.Input.Text, Labels: ownLabels(res.Labels), Meta: map[string]string{"synth_run": res.RunID}}
	if answers := answersOf(res); len(answers) > 0 {
		c.Meta["synth_answered"] = string(strictjson.Must(answers))
	}
	tried, _ := variant.Split(res.Origin)
	for key, value := range map[string]string{"tried_model": tried.Model, "tried_instructions": tried.Instructions} {
		if value != "" {
			c.Meta[key] = value
		}
	}
	if res.Input.Text == "" && res.Input.JSON != nil {
		c.Input = res.Input.JSON
	} else {
		var err error
		if c.History, err = historyOf(ctx, store, res); err != nil {
			return c, err
		}
	}
	switch {
	case s.Label != nil:
		err := s.Label(res, &c)
		return c, err
	case res.Status != journal.Done || res.Text == "":
		c.Status = journal.Done
	case res.Output != nil:
		c.JSON = res.Output
	default:
		c.Expected = res.Text
	}
	return c, nil
}
