package server

import (
	"net/http"

	"github.com/synth/synth"
	"github.com/synth/synth/server/internal/dashboard"
	"github.com/synth/synth/trace"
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
		listing("GET /v1/verdicts", users, "List verdicts, newest first", s.listVerdicts, "agent", "label", "verdict", "from", "to"),
		{pattern: "GET /v1/documents/{shelf}", scope: Read, audience: tenants, summary: "List saved prompts, suites, scenarios or reports", query: []string{"prefix"}, response: documentList{}, handle: s.listDocuments},
		{pattern: "GET /v1/documents/{shelf}/{name}", scope: Read, audience: tenants, summary: "Get a document", response: document{}, handle: s.getDocument},
		{pattern: "POST /v1/documents/{shelf}/{name}", scope: Run, audience: tenants, summary: "Save a document over the revision that was read", request: document{}, response: document{}, handle: s.saveDocument, maxBody: maxDocument},
		{pattern: "DELETE /v1/documents/{shelf}/{name}", scope: Run, audience: tenants, summary: "Delete a document, and a suite's or a scenario's reports with it", response: struct{}{}, handle: s.deleteDocument},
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
