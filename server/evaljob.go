package server

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
)

// This file runs evals. An eval's request is stored until it ends, and whichever server
// holds its claim runs it. Its runs have fixed ids, so running it again after a restart
// pays only for what had not finished. Removing the request stops it.

const (
	// evalJobSpace has a tenant's evalJobs, by the names of their reports.
	evalJobSpace = "synth/eval-jobs"
	// openEvalSpace has an openEval for each eval of any tenant that has yet to end.
	openEvalSpace = "synth/open-evals"

	// evalSweepEvery is how often a server looks for evals that no server is running.
	evalSweepEvery = 10 * time.Second
	// evalTick is how often a running eval stores its progress, and looks whether it is to stop.
	evalTick = 250 * time.Millisecond
)

type evalJob struct {
	Request evalRequest `json:"request"`
	Caller  Identity    `json:"caller"`
	Started time.Time   `json:"started"`
	Cases   int         `json:"cases"`
}

// report returns the job's report as it is stored.
func (job *evalJob) report(status string, report eval.Report) storedReport {
	req := job.Request
	report.Name, report.ID, report.Started = req.Name, req.ID, job.Started
	state := evalState{
		Status: status, Unfinished: job.Cases - report.Passed - report.Failed,
		Agent: req.Agent, Judge: req.Judge, Baseline: req.Baseline, Version: req.Version,
	}
	return storedReport{report, state, storable(report.Cases)}
}

type openEval struct {
	Tenant   string `json:"tenant"`
	Document string `json:"document"`
}

func (e openEval) key() string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(e.Tenant+"\x00"+e.Document)))
}

func (s *Server) keepReport(ctx context.Context, name string, report storedReport) error {
	doc, err := s.readDocument(ctx, reportShelf, name)
	if err != nil {
		return err
	}
	doc.Name, doc.Value = name, strictjson.Must(report)
	return s.writeDocument(ctx, reportShelf, &doc)
}

// queueEval stores an eval and starts it, unless one of that name and id is running.
func (s *Server) queueEval(ctx context.Context, job evalJob) error {
	open := openEval{Caller(ctx).Tenant, job.Request.document()}
	err := s.Store(ctx).Add(ctx, evalJobSpace, open.Document, strictjson.Must(job))
	if err == nil {
		err = s.keepReport(ctx, open.Document, job.report(evalRunning, eval.Report{}))
	}
	if err != nil && !errors.Is(err, journal.ErrConflict) {
		return err
	}
	if err := s.shared.Put(ctx, openEvalSpace, open.key(), strictjson.Must(open)); err != nil {
		return err
	}
	s.tendInBackground(open)
	return nil
}

// resumeEvals takes up the evals whose servers have gone.
func (s *Server) resumeEvals() {
	for {
		entries, err := s.shared.Scan(s.taking, openEvalSpace, "", 0)
		if err != nil && s.taking.Err() == nil {
			s.log.Warn("looking for unfinished evals", "error", err)
		}
		for _, entry := range entries {
			var open openEval
			if json.Unmarshal(entry.Value, &open) == nil {
				s.tendInBackground(open)
			}
		}
		if !sleep(s.taking, evalSweepEvery) {
			return
		}
	}
}

func (s *Server) tendInBackground(open openEval) {
	s.working.Go(func() {
		if err := s.tendEval(s.taking, open); err != nil && s.taking.Err() == nil {
			s.log.Warn("an eval cannot go on for now", "eval", open.Document, "error", err)
		}
	})
}

// tendEval runs an eval until it ends or ctx does, and then tidies up. It does nothing if another holds its claim.
func (s *Server) tendEval(ctx context.Context, open openEval) error {
	ctx = asTenant(ctx, open.Tenant)
	store := s.Store(ctx)
	claim, err := store.Claim(ctx, "evals/"+open.key(), nil)
	if errors.Is(err, journal.ErrConflict) {
		return nil
	}
	if err != nil {
		return err
	}
	defer claim.Release(ctx) //nolint:errcheck // it lapses
	data, err := store.Get(ctx, evalJobSpace, open.Document)
	if err != nil && !errors.Is(err, journal.ErrNotFound) {
		return err
	}
	var report *storedReport
	if err == nil {
		var job evalJob
		if err := json.Unmarshal(data, &job); err != nil {
			return err
		}
		if report, err = s.runEval(WithCaller(ctx, job.Caller), job); err != nil {
			return err
		}
	}
	return s.closeEval(context.WithoutCancel(ctx), open, report)
}

// runEval returns the report of an eval that has ended or was stopped.
func (s *Server) runEval(ctx context.Context, job evalJob) (*storedReport, error) {
	req := job.Request
	suite, err := s.suiteOf(ctx, req)
	if err != nil {
		return nil, err
	}
	suite.Baseline, err = s.baselineOf(ctx, req)
	if err != nil && !errors.Is(err, journal.ErrNotFound) { // a baseline that has since been deleted is left out
		return nil, err
	}
	var progress atomic.Pointer[eval.Report]
	passed := 0
	suite.Progress = func(o *eval.Outcome, done, _ int) {
		if o.Passed {
			passed++
		}
		progress.Store(&eval.Report{Passed: passed, Failed: done - passed})
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		for sleep(running, evalTick) {
			if _, err := s.Store(ctx).Get(ctx, evalJobSpace, req.document()); errors.Is(err, journal.ErrNotFound) {
				stop()
			} else if sofar := progress.Swap(nil); sofar != nil {
				_ = s.keepReport(ctx, req.document(), job.report(evalRunning, *sofar)) // the last write reports any fault
			}
		}
	}()
	report, err := suite.RunWith(running, func(ctx context.Context, t eval.Trial) (*synth.Result, error) {
		return s.runTrial(ctx, req.Agent, t)
	})
	stop()
	<-watched
	switch {
	case err == nil:
		return new(job.report(evalDone, *report)), nil
	case ctx.Err() != nil || !errors.Is(err, synth.ErrInterrupted):
		return nil, err
	}
	return new(job.report(evalStopped, *report)), nil
}

// runTrial returns once a trial's run has stopped.
func (s *Server) runTrial(ctx context.Context, agent string, t eval.Trial) (*synth.Result, error) {
	labels := map[string]string{noRetryLabel: "true"} // the report could not include a later answer
	maps.Copy(labels, t.Labels)
	work := s.starting(ctx, client.RunRequest{Agent: agent, Input: t.Input, History: t.History, RunID: t.RunID, ThreadID: t.ThreadID, Labels: labels})
	if len(t.Answers) > 0 {
		// The answers keep their own By. The caller's scope was checked when the eval began.
		work = s.resuming(asTenant(ctx, Caller(ctx).Tenant), t.RunID, t.Answers)
	}
	res, err := s.launch(ctx, work, client.Reply{Wait: true}, nil, nil)
	if s.taking.Err() != nil {
		<-ctx.Done() // a refusal by a server that is closing must not count as the case's outcome
	}
	return res, err
}

// closeEval cancels what is left of an eval's runs, and stores its last report. Without one
// it marks the stored report as stopped.
func (s *Server) closeEval(ctx context.Context, open openEval, report *storedReport) error {
	if report == nil {
		doc, err := s.readDocument(ctx, reportShelf, open.Document)
		if err != nil {
			return err
		}
		if json.Unmarshal(doc.Value, &report) != nil || report == nil || report.Status != evalRunning {
			return s.shared.Remove(ctx, openEvalSpace, open.key())
		}
		report.Status = evalStopped
	}
	if err := s.emptySuite(ctx, report.Name, report.ID).CancelRuns(ctx); err != nil {
		return err
	}
	if err := s.keepReport(ctx, open.Document, *report); err != nil {
		return err
	}
	if err := s.Store(ctx).Remove(ctx, evalJobSpace, open.Document); err != nil {
		return err
	}
	return s.shared.Remove(ctx, openEvalSpace, open.key())
}

// endEval stops the eval whose report has this name, and waits until the report says so.
func (s *Server) endEval(ctx context.Context, name string) (evalSummary, error) {
	const patience = 20 * time.Second
	if err := s.Store(ctx).Remove(ctx, evalJobSpace, name); err != nil {
		return evalSummary{}, err
	}
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		doc, err := s.findDocument(ctx, reportShelf, name)
		if summary, _ := summaryOfReport(doc); err != nil || summary.Status != evalRunning {
			return summary, err
		}
		if err := s.tendEval(ctx, openEval{Caller(ctx).Tenant, name}); err != nil {
			return evalSummary{}, err
		}
		sleep(ctx, firstPoll)
	}
	return evalSummary{}, refuse(http.StatusServiceUnavailable, "overloaded", "Look again in a minute.", "the eval has been told to stop, and its server has yet to do so")
}
