package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/internal/codec/strictjson"
)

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
}

type evalReceipt struct {
	ID       string `json:"id"`
	Document string `json:"document"`
}

// A storedReport names each run in place of holding it.
type storedReport struct {
	eval.Report
	Unfinished int             `json:"unfinished,omitempty"`
	Cases      []storedOutcome `json:"cases"`
}

type storedOutcome struct {
	eval.Outcome
	RunID string          `json:"run_id,omitempty"`
	Turns []storedOutcome `json:"turns,omitempty"`
}

func storable(outcomes []*eval.Outcome) (all []storedOutcome) {
	for _, o := range outcomes {
		stored := storedOutcome{Outcome: *o, Turns: storable(o.Turns)}
		if stored.Result, stored.Judge, stored.Lineage = nil, nil, nil; o.Result != nil {
			stored.RunID = o.Result.RunID
		}
		all = append(all, stored)
	}
	return all
}

func (s *Server) suiteOf(ctx context.Context, req evalRequest) (suite eval.Suite, err error) {
	suite = eval.Suite{Name: req.Name, ID: cmp.Or(req.ID, newID()), Store: s.Store(ctx), Judge: s.serving().models[req.Judge]}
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
	if req.Baseline != "" {
		golden, err := s.readDocument(ctx, reportShelf, req.Name+"#"+req.Baseline)
		if err != nil || json.Unmarshal(golden.Value, &suite.Baseline) != nil {
			return suite, cmp.Or(err, notFound("Choose another baseline.", "there is no report %.100q of this name", req.Baseline))
		}
	}
	if err := suite.Validate(); err != nil {
		return suite, err
	}
	arrived, err := s.reserve(ctx)
	if err == nil {
		arrived() // each trial takes a place of its own
	}
	return suite, err
}

func (s *Server) startEval(w http.ResponseWriter, r *http.Request) error {
	var req evalRequest
	if err := readJSON(w, r, &req, false); err != nil {
		return err
	}
	suite, err := s.suiteOf(r.Context(), req)
	if err != nil {
		return err
	}
	// The eval outlives its request, and keeps its caller.
	lasting := context.WithoutCancel(r.Context())
	doc := &document{Name: req.Name + "#" + suite.ID}
	keep := func(report eval.Report) error {
		doc.Value = strictjson.Must(storedReport{report, len(suite.Cases) - report.Passed - report.Failed, storable(report.Cases)})
		return s.writeDocument(lasting, reportShelf, doc)
	}
	sofar, kept := eval.Report{Name: suite.Name, ID: suite.ID, Started: time.Now().UTC()}, time.Now()
	if err := keep(sofar); err != nil {
		return err
	}
	writeJSON(w, http.StatusAccepted, evalReceipt{suite.ID, doc.Name})
	suite.Progress = func(o *eval.Outcome, done, _ int) {
		if o.Passed {
			sofar.Passed++
		}
		if sofar.Failed = done - sofar.Passed; time.Since(kept) > time.Second && done < len(suite.Cases) {
			kept, _ = time.Now(), keep(sofar) // the last write reports any fault
		}
	}
	s.working.Go(func() {
		ctx, cancel := context.WithCancel(lasting)
		defer cancel()
		defer context.AfterFunc(s.taking, cancel)()
		report, _ := suite.RunWith(ctx, func(ctx context.Context, t eval.Trial) (res *synth.Result, err error) {
			labels := map[string]string{noRetryLabel: "true"} // the report could not include a later answer
			maps.Copy(labels, t.Labels)
			for ev, evErr := range s.Stream(ctx, client.RunRequest{Agent: req.Agent, Input: t.Input, History: t.History, RunID: t.RunID, ThreadID: t.ThreadID, Labels: labels}) {
				res, err = ev.Result, evErr
			}
			return res, err
		}) // it has been checked, and a report that was cut short says so
		if err := keep(*report); err != nil {
			s.log.Error("an eval's report was not stored", "eval", suite.ID, "error", err)
		}
	})
	return nil
}
