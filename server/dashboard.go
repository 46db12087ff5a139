package server

import (
	"cmp"
	"encoding/json"
	"net/http"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/server/internal/dashboard"
	"github.com/synth/synth/trace"
	"github.com/synth/synth/verify"
)

func (s *Server) addDashboard() {
	if !s.cfg.NoDashboard {
		s.Handle("GET /{$}", Public, http.HandlerFunc(dashboard.Serve))
		s.Handle("GET /assets/{file}", Public, http.HandlerFunc(dashboard.Serve))
	}
}

// dashboardRoutes are those that the dashboard needs beyond runs and lists. Any client may use them.
func (s *Server) dashboardRoutes() []route {
	return []route{
		{pattern: "GET /v1/setup", scope: Read, audience: users, summary: "List the models and frameworks that a variant may name", response: setup{}, handle: s.getSetup},
		{pattern: "GET /v1/runs/{id}/lineage", scope: Read, audience: users, summary: "Say what a run's answer rests on", response: lineage{}, handle: s.getLineage},
		listing("GET /v1/verdicts", users, "List the verdicts among a page of runs", s.listVerdicts, "agent", "label"),
		{pattern: "POST /v1/evals", scope: Run, audience: tenants, summary: "Start an eval, whose report is the document NAME#ID on the shelf reports", request: evalRequest{}, response: evalReceipt{}, handle: s.startEval},
		{pattern: "GET /v1/documents/{shelf}", scope: Read, audience: tenants, summary: "List saved prompts, suites, scenarios or reports", query: []string{"prefix"}, response: documentList{}, handle: s.listDocuments},
		{pattern: "POST /v1/documents/{shelf}/{name}", scope: Run, audience: tenants, summary: "Save a document over the revision that was read", request: document{}, response: document{}, handle: s.saveDocument, maxBody: maxDocument},
		{pattern: "DELETE /v1/documents/{shelf}/{name}", scope: Run, audience: tenants, summary: "Delete a document", response: struct{}{}, handle: s.deleteDocument},
	}
}

type lineage struct {
	Text    string `json:"text"`
	Lineage any    `json:"lineage"`
}

func (s *Server) getLineage(w http.ResponseWriter, r *http.Request) error {
	res, err := synth.Load(r.Context(), s.Store(r.Context()), r.PathValue("id"))
	if err == nil {
		found := trace.LineageOf(res)
		writeJSON(w, http.StatusOK, lineage{found.String(), found})
	}
	return err
}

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

func (s *Server) listVerdicts(r *http.Request, q listQuery) (verdictPage, error) {
	const inputBytes, outputBytes = 300, 4000
	runs, err := s.listRuns(r, q)
	page := verdictPage{Verdicts: []judged{}, Next: runs.Next}
	var gather func(top, res *synth.Result)
	gather = func(top, res *synth.Result) {
		if verdict := res.Notes[verify.NoteName]; verdict != nil {
			agent, input, output := res.Name, res.Input.String(), res.Text
			var outside execution
			if res.Name == verifierName && json.Unmarshal(res.Input.JSON, &outside) == nil {
				c := outside.toCase()
				agent, input, output = cmp.Or(c.Name, "outside"), c.Input, c.Output
			}
			page.Verdicts = append(page.Verdicts, judged{top.RunID, agent, res.Started, clip.Line(input, inputBytes), clip.Middle(output, outputBytes, nil), verdict})
		}
		for _, child := range res.Children {
			gather(top, child)
		}
	}
	for _, summary := range runs.Runs {
		res, unreadable, err := s.loadListed(r.Context(), summary.RunID) // a summary has no notes
		if err != nil {
			return page, err
		}
		page.Unreadable = append(page.Unreadable, unreadable...)
		if res != nil {
			gather(res, res)
		}
	}
	return page, err
}
