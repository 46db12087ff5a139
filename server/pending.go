package server

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
)

// summaryItems is the most pending items that a summary from [synth.List] has.
const summaryItems = 20

// pendingInputBytes is how much of a run's input is listed with each of its items.
const pendingInputBytes = 2000

var pendingKinds = []string{synth.KindApproval, synth.KindQuestion, synth.KindInDoubt, synth.KindClientCall}

// listPending fills a page with the items of q.Limit runs that have an item of the kind that is asked for.
func (s *Server) listPending(r *http.Request, q listQuery) (client.PendingPage, error) {
	page := client.PendingPage{Pending: []client.Pending{}}
	if q.kind != "" && !slices.Contains(pendingKinds, q.kind) {
		return page, badRequest("Use approval, question or in_doubt.", "there is no kind of pending item %.40q", q.kind)
	}
	listed, cursor := 0, ""
	for summary, err := range s.runsThatNeedAPerson(r.Context(), q.Query) {
		if err != nil {
			return page, err
		}
		wanted := func(item synth.Pending) bool {
			return (q.kind == "" || q.kind == item.Kind) && isForAPerson(summary, item)
		}
		hasAllItems := len(summary.Pending) > 0 && len(summary.Pending) < summaryItems
		if hasAllItems && !slices.ContainsFunc(summary.Pending, wanted) {
			continue
		}
		if listed == q.Limit {
			page.Next = cursor
			break
		}
		res, unreadable, err := s.loadListed(r.Context(), summary.RunID) // a summary leaves out what is being approved
		if err != nil {
			return page, err
		}
		before := len(page.Pending)
		for _, item := range cmp.Or(res, new(synth.Result)).Pending {
			if wanted(item) {
				page.Pending = append(page.Pending, client.Pending{
					RunID: res.RunID, Agent: res.Name, ThreadID: res.ThreadID, Status: res.Status, Eval: res.Eval, Pending: item,
					Input: clip.Middle(res.Input.String(), pendingInputBytes, nil), Asked: askedAt(res.Steps, item),
				})
			}
		}
		page.Unreadable = append(page.Unreadable, unreadable...)
		if len(page.Pending) > before || len(unreadable) > 0 {
			listed++
		}
		cursor = cursorAt(summary.Started, summary.RunID)
	}
	return page, nil
}

// isForAPerson reports whether a person may answer a run's item. An eval's case answers its own approvals and questions.
func isForAPerson(run *synth.Result, item synth.Pending) bool {
	return run.Eval == "" || item.Kind == synth.KindInDoubt
}

// A pendingCount says how many runs need a person. More is set if counting stopped at the limit.
type pendingCount struct {
	Runs int  `json:"runs"`
	More bool `json:"more,omitempty"`
}

// countPending counts the runs that listPending would list, from their summaries alone.
func (s *Server) countPending(r *http.Request, q listQuery) (pendingCount, error) {
	var count pendingCount
	for summary, err := range s.runsThatNeedAPerson(r.Context(), q.Query) {
		if err != nil {
			return count, err
		}
		if !slices.ContainsFunc(summary.Pending, func(item synth.Pending) bool { return isForAPerson(summary, item) }) {
			continue
		}
		if count.Runs == q.Limit {
			count.More = true
			break
		}
		count.Runs++
	}
	return count, nil
}

// askedAt returns when the step of a pending item began.
func askedAt(steps []*synth.Span, item synth.Pending) time.Time {
	for _, step := range slices.Backward(steps) {
		var asked synth.Pending
		if step.Kind == item.Kind && json.Unmarshal(step.Input, &asked) == nil && asked.ID == item.ID {
			return step.Start
		}
		if at := askedAt(step.Steps, item); !at.IsZero() {
			return at
		}
	}
	return time.Time{}
}

// runsThatNeedAPerson yields the summaries of the runs that q selects and that are paused
// or have a write in doubt, newest first.
func (s *Server) runsThatNeedAPerson(ctx context.Context, q journal.Query) iter.Seq2[*synth.Result, error] {
	return func(yield func(*synth.Result, error) bool) {
		q.Limit = max(q.Limit+1, 200)
		for {
			runs, err := s.pausedOrInDoubt(ctx, q)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, run := range runs {
				if !yield(run, nil) {
					return
				}
				q.Before, q.BeforeID = run.Started, run.RunID
			}
			if len(runs) < q.Limit {
				return
			}
		}
	}
}

// pausedOrInDoubt returns one page of the union of two lists, since a query has no "or".
func (s *Server) pausedOrInDoubt(ctx context.Context, q journal.Query) ([]*synth.Result, error) {
	paused, inDoubt := q, q
	paused.Status = []journal.Status{journal.Paused}
	inDoubt.Labels = map[string]string{synth.InDoubtLabel: "true"}
	maps.Copy(inDoubt.Labels, q.Labels)
	var runs []*synth.Result
	for _, query := range []journal.Query{paused, inDoubt} {
		found, err := synth.List(ctx, s.Store(ctx), query)
		if err != nil {
			return nil, err
		}
		runs = append(runs, found...)
	}
	slices.SortFunc(runs, func(a, b *synth.Result) int {
		return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(b.RunID, a.RunID))
	})
	runs = slices.CompactFunc(runs, func(a, b *synth.Result) bool { return a.RunID == b.RunID })
	return runs[:min(len(runs), q.Limit)], nil
}
