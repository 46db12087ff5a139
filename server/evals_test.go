package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

// awaitReport returns a report once it has some text.
func (r *rig) awaitReport(name, text string, headers ...string) string {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		_, report := r.raw("GET /v1/documents/reports/"+strings.NewReplacer("#", "%23", " ", "%20").Replace(name), "", headers...)
		if strings.Contains(report, text) {
			return report
		}
		if time.Now().After(deadline) {
			r.t.Fatalf("the report lacks %s: %s", text, report)
		}
	}
}

func TestAnEvalAnswersForThePersonWithTheScopeApprove(t *testing.T) {
	db := journal.NewMemory()
	runner, approver := bearer(t, db, "runner", server.Read, server.Run), bearer(t, db, "approver", server.Read, server.Run, server.Approve)
	r := start(t, server.Config{Store: db}, parrot())
	const body = `{"id": "1", "name": "n", "cases": [
		{"input": "refund one", "person_answers": "approve", "tools": "refund"},
		{"input": "refund two", "person_answers": {"action": "reject", "value": "too late"}, "expected": "too late"},
		{"input": "refund three", "expected": "refunded"}]}`
	r.want(403, "POST /v1/evals", body, runner...)
	for range 2 { // repeating it gives the same report
		r.want(202, "POST /v1/evals", body, approver...)
		if report := r.awaitReport("n#1", `"status":"done"`, runner...); !strings.Contains(report, `"passed":2,"failed":1`) || !strings.Contains(report, "person_answers") {
			t.Error(report)
		}
	}
	if paused := r.want(200, "GET /v1/runs?status=paused", "", runner...); strings.Contains(paused, "refund") {
		t.Error(paused)
	}
}

// gated answers "quick" at once, and anything else when release is closed.
func gated(release chan struct{}, quick *atomic.Int64) *synth.Agent {
	return synth.Func("gated", func(ctx context.Context, input string) (string, error) {
		return synth.Step(ctx, "work", func(ctx context.Context) (string, error) {
			if input == "quick" {
				return fmt.Sprint("done ", quick.Add(1)), nil
			}
			select {
			case <-release:
				return "done", nil
			case <-ctx.Done():
				return "", ctx.Err()
			}
		}, synth.Read)
	})
}

const quickAndSlow = `{"id": "1", "name": "suite s", "cases": [{"input": "quick", "expected": "done"}, {"input": "slow", "expected": "done"}]}`

func TestAnEvalGoesOnAfterARestart(t *testing.T) {
	var quick atomic.Int64
	release := make(chan struct{})
	cfg := server.Config{Store: journal.NewMemory(), SignIn: signInByHeader}
	first := start(t, cfg, gated(release, &quick))
	first.want(202, "POST /v1/evals", quickAndSlow, "Who", "acme/staff")
	first.awaitReport("suite s#1", `"passed":1`, "Who", "acme/staff")
	check(t, first.server.Close())
	close(release)
	report := start(t, cfg, gated(release, &quick)).awaitReport("suite s#1", `"status":"done"`, "Who", "acme/staff")
	if !strings.Contains(report, `"passed":2,"failed":0`) || quick.Load() != 1 {
		t.Errorf("%s, and the first case ran %d times", report, quick.Load())
	}
}

func TestAnEvalIsStoppedFromAnotherServerAndDeletedWithItsSuite(t *testing.T) {
	cfg := server.Config{Store: journal.NewMemory()}
	r, other := start(t, cfg, gated(nil, new(atomic.Int64))), start(t, cfg, gated(nil, new(atomic.Int64)))
	r.want(200, "POST /v1/documents/suites/s", `{"value": {"cases": []}}`)
	r.want(202, "POST /v1/evals", quickAndSlow)
	r.awaitReport("suite s#1", `"passed":1`)
	if got := other.want(200, "POST /v1/evals/suite%20s%231/stop", ""); !strings.Contains(got, `"status":"stopped","unfinished":1`) {
		t.Error(got)
	}
	if got := r.want(200, "GET /v1/runs?status=cancelled", ""); !strings.Contains(got, "slow") {
		t.Error(got)
	}
	r.want(404, "POST /v1/evals/nothing/stop", "")
	r.want(200, "DELETE /v1/documents/suites/s", "")
	if got := r.want(200, "GET /v1/evals", ""); got != `{"evals":[]}`+"\n" {
		t.Error(got)
	}
}

func TestVerdictsAreFoundBehindManyOtherRuns(t *testing.T) {
	r := start(t, server.Config{}, echo())
	const falsehood = `"input": "Cost?", "output": "It costs $95 and comes from Peru on 9 June.", "sources": ["It costs $42."], "metadata": {"thresholds": {"pass_threshold": 0.8, "flag_threshold": 0.6, "block_threshold": 0.5}}`
	r.want(200, "POST /v1/verify", `{"execution_id": "held", `+falsehood+`}`)
	r.want(202, "POST /v1/ingest/batch", `{"events": [{"execution_id": "sent", `+falsehood+`}]}`)
	r.await("sent", journal.Done)
	for range 5 {
		r.want(200, "POST /v1/runs", `{"input": "hi", "wait": true}`)
	}
	var page struct{ Next string }
	first := r.want(200, "GET /v1/verdicts?limit=1", "")
	check(t, json.Unmarshal([]byte(first), &page))
	if !strings.Contains(first, `"action":"flag","severe":true,"delivered":true`) {
		t.Error(first)
	}
	if second := r.want(200, "GET /v1/verdicts?limit=1&cursor="+page.Next, ""); !strings.Contains(second, `"action":"block"`) || strings.Contains(second, `"next"`) {
		t.Error(second)
	}
	var usage client.Usage
	check(t, json.Unmarshal([]byte(r.want(200, "GET /v1/usage", "")), &usage))
	if got := usage.Total.Verdicts; got["block"] != 1 || got["flag"] != 1 {
		t.Error(got)
	}
}
