package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/internal/codec/strictjson"
)

// This file holds the routes of evals. evaljob.go runs them.

func (s *Server) evalRoutes() []route {
	return []route{
		{pattern: "POST /v1/evals", scope: Run, audience: tenants, summary: "Start an eval, whose report is the document NAME#ID on the shelf reports", request: evalRequest{}, response: evalReceipt{}, handle: s.startEval},
		{pattern: "GET /v1/evals", scope: Read, audience: tenants, summary: "List evals, newest first, without their cases", query: []string{"prefix"}, response: evalList{}, handle: s.listEvals},
		{pattern: "POST /v1/evals/{name}/stop", scope: Run, audience: tenants, summary: "Stop the eval NAME#ID, and cancel its runs", response: evalSummary{}, handle: s.stopEval},
		{pattern: "POST /v1/datasets", scope: Read, audience: tenants, summary: "Convert a dataset in any format to JSON, storing nothing", request: datasetFile{}, response: dataset{}, handle: convertDataset},
		{pattern: "GET /v1/runs/{id}/case", scope: Read, audience: tenants, summary: "Make a dataset of one case from a run, with its conversation and labels", response: dataset{}, handle: s.getCase},
	}
}

type evalRequest struct {
	// ID makes the request safe to repeat: what has finished is not paid for again.
	ID    string `json:"id,omitempty"`
	Name  string `json:"name,omitempty"`
	Agent string `json:"agent,omitempty"`
	// Cases is a dataset in its JSON form.
	Cases json.RawMessage `json:"cases"`
	// Judge is one of the setup's models, and Baseline the id of an earlier report of this name.
	Judge    string `json:"judge,omitempty"`
	Baseline string `json:"baseline,omitempty"`
	// Version is copied to the report, so that a client can tell which cases it is of.
	Version string `json:"version,omitempty"`
}

func (req *evalRequest) document() string { return req.Name + "#" + req.ID }

type evalReceipt struct {
	ID       string `json:"id"`
	Document string `json:"document"`
}

// The statuses of an eval.
const evalRunning, evalDone, evalStopped = "running", "done", "stopped"

// An evalState is what a stored report says beyond an [eval.Report].
type evalState struct {
	Status     string `json:"status"`
	Unfinished int    `json:"unfinished,omitempty"`
	Agent      string `json:"agent,omitempty"`
	Judge      string `json:"judge,omitempty"`
	Baseline   string `json:"baseline,omitempty"`
	Version    string `json:"version,omitempty"`
}

// A storedReport names each run in place of holding it.
type storedReport struct {
	eval.Report
	evalState
	Cases []storedOutcome `json:"cases"`
}

type storedOutcome struct {
	eval.Outcome
	RunID string          `json:"run_id,omitempty"`
	Turns []storedOutcome `json:"turns,omitempty"`
}

func storable(outcomes []*eval.Outcome) (all []storedOutcome) {
	for _, o := range outcomes {
		stored := storedOutcome{Outcome: *o, Turns: storable(o.Turns)}
		stored.Result, stored.Judge, stored.Lineage = nil, nil, nil
		if o.Result != nil {
			stored.RunID = o.Result.RunID
		}
		all = append(all, stored)
	}
	return all
}

// An evalSummary is a stored report without its cases.
type evalSummary struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Score   float64   `json:"score"`
	Passed  int       `json:"passed"`
	Failed  int       `json:"failed"`
	Started time.Time `json:"started"`
	evalState
}

type evalList struct {
	Evals []evalSummary `json:"evals"`
}

func summaryOfReport(doc document) (summary evalSummary, ok bool) {
	ok = json.Unmarshal(doc.Value, &summary) == nil
	if summary.Unfinished > 0 { // a report of format 1 has no status
		summary.Status = cmp.Or(summary.Status, evalStopped)
	}
	summary.Status = cmp.Or(summary.Status, evalDone)
	return summary, ok
}

// emptySuite returns a suite that has the runs of the eval NAME#ID, and no cases.
func (s *Server) emptySuite(ctx context.Context, name, id string) eval.Suite {
	return eval.Suite{Name: name, ID: id, Store: s.Store(ctx), Cancel: func(ctx context.Context, runID string) error {
		_, err := s.Cancel(ctx, runID)
		return err
	}}
}

// suiteOf returns the suite that a request describes, without its baseline.
func (s *Server) suiteOf(ctx context.Context, req evalRequest) (suite eval.Suite, err error) {
	suite = s.emptySuite(ctx, req.Name, req.ID)
	suite.Judge = s.serving().models[req.Judge]
	if req.Judge != "" && suite.Judge == nil {
		return suite, badRequest("/v1/setup lists the models.", "the judge %.100q is not on offer here", req.Judge)
	}
	if _, err = s.named(ctx, req.Agent); err != nil {
		return suite, err
	}
	if suite.Cases, err = eval.Read(bytes.NewReader(req.Cases), "json"); err != nil {
		return suite, err
	}
	for i := range suite.Cases {
		suite.Cases[i].Line = 0 // nobody has seen these lines
	}
	return suite, suite.Validate()
}

func (s *Server) baselineOf(ctx context.Context, req evalRequest) (baseline *eval.Report, _ error) {
	if req.Baseline == "" {
		return nil, nil
	}
	golden, err := s.readDocument(ctx, reportShelf, req.Name+"#"+req.Baseline)
	if err != nil || json.Unmarshal(golden.Value, &baseline) != nil {
		return nil, cmp.Or(err, notFound("Choose another baseline.", "there is no report %.100q of this name", req.Baseline))
	}
	return baseline, nil
}

func answersForAPerson(c eval.Case) bool {
	return len(c.Answers) > 0 || slices.ContainsFunc(c.Turns, answersForAPerson)
}

// admitEval checks a new eval, and returns how many cases it has.
func (s *Server) admitEval(ctx context.Context, req evalRequest) (int, error) {
	suite, err := s.suiteOf(ctx, req)
	if err != nil {
		return 0, err
	}
	if slices.ContainsFunc(suite.Cases, answersForAPerson) {
		if err := Caller(ctx).Require(Approve); err != nil {
			return 0, err
		}
	}
	if _, err := s.baselineOf(ctx, req); err != nil {
		return 0, err
	}
	arrived, err := s.reserve(ctx)
	if err == nil {
		arrived() // each trial takes a place of its own
	}
	return len(suite.Cases), err
}

func (s *Server) startEval(w http.ResponseWriter, r *http.Request) error {
	var req evalRequest
	if err := readJSON(w, r, &req, false); err != nil {
		return err
	}
	ctx := r.Context()
	req.ID = cmp.Or(req.ID, newID())
	cases, err := s.admitEval(ctx, req)
	if err != nil {
		return err
	}
	job := evalJob{Request: req, Caller: Caller(ctx), Started: time.Now().UTC(), Cases: cases}
	if err := s.queueEval(context.WithoutCancel(ctx), job); err != nil {
		return err
	}
	writeJSON(w, http.StatusAccepted, evalReceipt{req.ID, req.document()})
	return nil
}

func (s *Server) listEvals(w http.ResponseWriter, r *http.Request) error {
	list := evalList{Evals: []evalSummary{}}
	for doc, err := range s.documents(r.Context(), reportShelf, r.URL.Query().Get("prefix")) {
		if err != nil {
			return err
		}
		if summary, ok := summaryOfReport(doc); ok {
			list.Evals = append(list.Evals, summary)
		}
	}
	slices.SortFunc(list.Evals, func(a, b evalSummary) int { return b.Started.Compare(a.Started) })
	writeJSON(w, http.StatusOK, list)
	return nil
}

func (s *Server) stopEval(w http.ResponseWriter, r *http.Request) error {
	summary, err := s.endEval(r.Context(), r.PathValue("name"))
	if err == nil {
		writeJSON(w, http.StatusOK, summary)
	}
	return err
}

// deleteReports removes the reports of a suite or a scenario. They are filed under
// "suite NAME" or "scenario NAME", followed by the document's id if it has one.
func (s *Server) deleteReports(ctx context.Context, shelf string, suite document) error {
	noun := map[string]string{"suites": "suite", "scenarios": "scenario"}[shelf]
	var value struct{ ID string }
	if noun == "" || json.Unmarshal(suite.Value, &value) != nil {
		return nil
	}
	name := noun + " " + suite.Name
	if value.ID != "" {
		name += " " + value.ID
	}
	for doc, err := range s.documents(ctx, reportShelf, name+"#") {
		if err != nil {
			return err
		}
		summary, _ := summaryOfReport(doc)
		if summary.Name != name { // another suite's name has a "#"
			continue
		}
		if summary.Status == evalRunning {
			if _, err := s.endEval(ctx, doc.Name); err != nil {
				return err
			}
		}
		if err := s.Store(ctx).Remove(ctx, spaceOf(reportShelf), doc.Name); err != nil {
			return err
		}
	}
	return nil
}

// A datasetFile is a file in a format that its name's extension gives.
type datasetFile struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

// A dataset is an [eval.Dataset] in its JSON form.
type dataset struct {
	Agent string          `json:"agent,omitempty"`
	Judge string          `json:"judge,omitempty"`
	Cases json.RawMessage `json:"cases"`
}

func writeDataset(w http.ResponseWriter, d eval.Dataset) error {
	var cases bytes.Buffer
	if err := eval.Write(&cases, "json", d.Cases); err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, dataset{d.Agent, d.Judge, strictjson.Must(json.RawMessage(cases.Bytes()))})
	return nil
}

func convertDataset(w http.ResponseWriter, r *http.Request) error {
	var file datasetFile
	if err := readJSON(w, r, &file, false); err != nil {
		return err
	}
	d, err := eval.ReadDataset(bytes.NewReader(file.Data), path.Ext(file.Name))
	if err != nil {
		return badRequest(synth.AsError(err).Suggestion, "%.200s: %v", file.Name, err)
	}
	return writeDataset(w, d)
}

func (s *Server) getCase(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	res, err := synth.Load(ctx, s.Store(ctx), r.PathValue("id"))
	if err != nil {
		return err
	}
	c, err := eval.FromRun(ctx, s.Store(ctx), res)
	if err != nil {
		return err
	}
	return writeDataset(w, eval.Dataset{Agent: res.Name, Cases: []eval.Case{c}})
}
