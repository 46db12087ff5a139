package server

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/verify"
)

type verdictPage struct {
	Verdicts   []judged               `json:"verdicts"`
	Unreadable []client.UnreadableRun `json:"unreadable,omitempty"`
	Next       string                 `json:"next,omitempty"`
}

// judged is a verdict with the answer that it is on.
type judged struct {
	RunID   string          `json:"run_id"`
	Agent   string          `json:"agent"`
	Started time.Time       `json:"started"`
	Input   string          `json:"input"`
	Output  string          `json:"output"`
	Verdict json.RawMessage `json:"verdict"`
}

// judgedRuns returns a page of the runs that have a verdict. It joins a list for each verdict, since a query has no "or".
func (s *Server) judgedRuns(r *http.Request, q listQuery) (client.RunPage, error) {
	if q.verdict != "" {
		return s.listRuns(r, q)
	}
	var runs []*synth.Result
	more := false
	for _, action := range []verify.Action{verify.Pass, verify.Flag, verify.Block} {
		q.verdict = string(action)
		page, err := s.listRuns(r, q)
		if err != nil {
			return page, err
		}
		runs = append(runs, page.Runs...)
		more = more || page.Next != ""
	}
	slices.SortFunc(runs, func(a, b *synth.Result) int {
		return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(b.RunID, a.RunID))
	})
	page := client.RunPage{Runs: runs[:min(len(runs), q.Limit)]}
	if more || len(runs) > q.Limit {
		last := page.Runs[len(page.Runs)-1]
		page.Next = cursorAt(last.Started, last.RunID)
	}
	return page, nil
}

func (s *Server) listVerdicts(r *http.Request, q listQuery) (verdictPage, error) {
	runs, err := s.judgedRuns(r, q)
	page := verdictPage{Verdicts: []judged{}, Next: runs.Next}
	for _, summary := range runs.Runs {
		res, unreadable, err := s.loadListed(r.Context(), summary.RunID) // a summary has no notes
		if err != nil {
			return page, err
		}
		page.Unreadable = append(page.Unreadable, unreadable...)
		if res != nil {
			page.add(res.RunID, res)
		}
	}
	return page, err
}

// add appends the verdicts on a runner's answer and on those of its children.
func (page *verdictPage) add(runID string, res *synth.Result) {
	const inputBytes, outputBytes = 300, 4000
	if verdict := res.Notes[verify.NoteName]; verdict != nil {
		agent, input, output := res.Name, res.Input.String(), res.Text
		var outside execution
		if res.Name == verifierName && json.Unmarshal(res.Input.JSON, &outside) == nil {
			c := outside.toCase()
			agent, input, output = cmp.Or(c.Name, "outside"), c.Input, c.Output
		}
		page.Verdicts = append(page.Verdicts, judged{runID, agent, res.Started, clip.Line(input, inputBytes), clip.Middle(output, outputBytes, nil), verdict})
	}
	for _, child := range res.Children {
		page.add(runID, child)
	}
}
