package server

import (
	"net/http"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/record"
)

// maxScannedForModel is how many runs one request reads to find those that called a model.
const maxScannedForModel = 1000

// listRunsOfModel is listRuns with the filter "model". No store has an index of models, so
// it reads the runs that pass the other filters, and its page may be short and not the last.
func (s *Server) listRunsOfModel(r *http.Request, q listQuery) (client.RunPage, error) {
	model := r.URL.Query().Get("model")
	if model == "" {
		return s.listRuns(r, q)
	}
	wanted := q.Limit
	q.Limit = maxScannedForModel
	all, err := s.listRuns(r, q)
	page := client.RunPage{Runs: []*synth.Result{}, Next: all.Next}
	for i, summary := range all.Runs {
		res, _, err := s.loadListed(r.Context(), summary.RunID)
		if err != nil {
			return page, err
		}
		page.Scanned++
		page.ScannedBackTo = summary.Started
		if res != nil && callsModel(res.Steps, model) {
			page.Runs = append(page.Runs, summary)
		}
		if len(page.Runs) == wanted && i < len(all.Runs)-1 {
			page.Next = cursorAt(summary.Started, summary.RunID)
			break
		}
	}
	return page, err
}

func callsModel(steps []*synth.Span, model string) bool {
	return slices.ContainsFunc(steps, func(step *synth.Span) bool {
		return step.Name == model && step.Kind == record.KindModel || callsModel(step.Steps, model)
	})
}
