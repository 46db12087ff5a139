package server_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func TestNobodyCanApproveWhatAKilledEvalLeft(t *testing.T) {
	announced := make(chan string, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		announced <- string(body)
	}))
	defer receiver.Close()
	r := start(t, server.Config{SignIn: signInByHeader, Webhooks: []string{receiver.URL}, WebhookSecret: strings.Repeat("A", 32)}, parrot())
	staff, user := []string{"Who", "/staff"}, []string{"Who", "/ada"}
	pause := func(id, labels string, who []string) (approval string) {
		var res synth.Result
		check(t, json.Unmarshal([]byte(r.want(200, "POST /v1/runs", `{"input": "refund", "wait": true, "run_id": "`+id+`", "labels": `+labels+`}`, who...)), &res))
		return `{"wait": true, "answers": [{"id": "` + res.Pending[0].ID + `", "action": "approve", "by": "NAME"}]}`
	}

	const formerID = "eval-1-0123456789ab-1" // the last release had no label of its own for evals
	for id, labels := range map[string]string{"left": `{"synth.eval": "2", "eval": "2", "user": "ada"}`, formerID: `{"eval": "1", "user": "ada"}`} {
		approval := pause(id, labels, staff)
		if refusal := r.want(409, "POST /v1/runs/"+id+"/resume", approval, staff...); !strings.Contains(refusal, "belongs to the eval") {
			t.Error(refusal)
		}
		r.want(404, "POST /v1/runs/"+id+"/resume", strings.Replace(approval, "NAME", "eval, answer 1", 1), user...)
	}
	if listed := r.want(200, "GET /v1/pending", "", staff...) + r.want(200, "GET /v1/pending/count", "", staff...); listed != "{\"pending\":[]}\n{\"runs\":0}\n" {
		t.Error(listed)
	}

	// An end user cannot hide a run, and a label that only looks like an eval's hides none.
	r.want(403, "POST /v1/runs", `{"input": "refund", "labels": {"synth.eval": "3"}}`, user...)
	r.want(400, "POST /v1/runs", `{"input": "refund", "run_id": "eval-3-0123456789ab-1", "labels": {"eval": "3"}}`, user...)
	approval := pause("eval-3-mine", `{"eval": "3"}`, user)
	if first := <-announced; !strings.Contains(first, "eval-3-mine") {
		t.Errorf("a webhook was sent for an eval: %s", first)
	}

	fork := r.want(200, "POST /v1/runs/left/fork", `{"run_id": "fork", "wait": true}`, staff...)
	if strings.Contains(fork, `eval"`) || !strings.Contains(fork, `"user":"ada"`) {
		t.Errorf("the fork is no ordinary run: %s", fork)
	}
	if counts := r.want(200, "GET /v1/pending/count", "", staff...) + r.want(200, "GET /v1/pending/count?limit=1", "", staff...); counts != "{\"runs\":2}\n{\"runs\":1,\"more\":true}\n" {
		t.Error(counts)
	}
	r.want(200, "POST /v1/runs/eval-3-mine/resume", approval, user...)
}

func TestASuiteAnswersAndCancelsOverHTTP(t *testing.T) {
	db := journal.NewMemory()
	key, err := server.CreateKey(t.Context(), db, "ci", server.Read, server.Run, server.Approve)
	check(t, err)
	r := start(t, server.Config{Store: db}, parrot())
	r.APIKey = key
	suite := eval.Suite{
		ID: "same",
		Cases: []eval.Case{
			{Input: "refund one", Answers: []eval.Answer{{Action: synth.Approve}}, Tools: []string{"refund"}},
			{Input: "refund two", Status: journal.Paused},
		},
		Cancel: func(ctx context.Context, runID string) error {
			_, err := r.Cancel(ctx, runID)
			return err
		},
	}
	for range 2 { // the second time, the runs are stored
		report, err := suite.RunWith(t.Context(), func(ctx context.Context, trial eval.Trial) (*synth.Result, error) {
			if len(trial.Answers) > 0 {
				return r.Resume(ctx, trial.RunID, trial.Answers...)
			}
			return r.Run(ctx, client.RunRequest{Input: trial.Input, RunID: trial.RunID, Labels: trial.Labels})
		})
		if err != nil || report.Passed != 2 {
			t.Fatal(report, err)
		}
		r.await(report.Cases[1].Result.RunID, journal.Cancelled)
	}
}

// delegator has a separate run of the parrot make a refund. By its input it only queues that run, or first sleeps.
func delegator(refunder synth.Runner) *synth.Agent {
	return synth.Func("delegator", func(ctx context.Context, input string) (string, error) {
		if input == "queue" {
			_, err := synth.Enqueue(ctx, refunder, "refund", synth.WithStore(synth.Info(ctx).Store), synth.WithRunID("queued"), synth.WithThread("talk"))
			return "queued", err
		}
		if input == "sleep" {
			if err := synth.Sleep(ctx, "nap", 1500*time.Millisecond); err != nil {
				return "", err
			}
		}
		_, err := synth.Run(ctx, refunder, "refund", synth.WithRunID("awaited"))
		return "handled", err
	})
}

const delegatedCases = `[{"input": "queue", "expected": "queued", "labels": {"user": "ada"}}, {"input": "pause", "status": "paused"},
	{"input": "sleep", "person_answers": "approve", "expected": "handled"}]`

func TestAnEvalAnswersAndEndsItsSeparateRuns(t *testing.T) {
	refunder := parrot()
	for name, evaluate := range map[string]func(*testing.T, *rig){
		"on the server": func(t *testing.T, r *rig) {
			r.want(202, "POST /v1/evals", `{"name": "n", "id": "1", "agent": "delegator", "cases": `+delegatedCases+`}`)
			if report := r.awaitReport("n#1", `"status":"done"`); !strings.Contains(report, `"passed":3`) {
				t.Error(report)
			}
		},
		"over HTTP": func(t *testing.T, r *rig) {
			cases, err := eval.Read(strings.NewReader(delegatedCases), "json")
			check(t, err)
			suite := eval.Suite{Cases: cases, Cancel: func(ctx context.Context, runID string) error {
				_, err := r.Cancel(ctx, runID)
				return err
			}}
			report, err := suite.RunWith(t.Context(), func(ctx context.Context, trial eval.Trial) (*synth.Result, error) {
				if len(trial.Answers) > 0 {
					return r.Resume(ctx, trial.RunID, trial.Answers...)
				}
				return r.Run(ctx, client.RunRequest{Agent: "delegator", Input: trial.Input, RunID: trial.RunID, Labels: trial.Labels})
			})
			if err != nil || report.Passed != 3 {
				t.Error(report, err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := journal.NewMemory()
			evaluate(t, start(t, server.Config{Store: db}, refunder, delegator(refunder)))
			runs, err := synth.List(t.Context(), db, journal.Query{})
			check(t, err)
			for _, run := range runs {
				if !run.Status.Final() || !strings.HasPrefix(run.RunID, "eval-") {
					t.Errorf("%s is left %s", run.RunID, run.Status)
				}
			}
		})
	}
}

func TestAnEndUserHasNoneOfAnEvalsRunsAndThreads(t *testing.T) {
	refunder := parrot()
	r := start(t, server.Config{SignIn: signInByHeader}, refunder, delegator(refunder))
	staff, user := []string{"Who", "/staff"}, []string{"Who", "/ada"}
	r.want(200, "POST /v1/runs", `{"input": "hi", "run_id": "older", "wait": true}`, user...)
	r.want(202, "POST /v1/evals", `{"name": "n", "id": "1", "agent": "delegator", "cases": [{"input": "queue", "expected": "queued", "labels": {"user": "ada"}}]}`, staff...)
	r.awaitReport("n#1", `"status":"done"`, staff...)
	seen := r.want(200, "GET /v1/runs?limit=1", "", user...) + r.want(200, "GET /v1/threads", "", user...)
	if strings.Contains(seen, "eval-") || strings.Contains(seen, "talk") || !strings.Contains(seen, "older") {
		t.Error(seen)
	}
	if got := r.want(200, "POST /v1/runs", `{"input": "hi", "run_id": "queued", "thread_id": "talk", "if_busy": "steer", "wait": true}`, user...); strings.Contains(got, "eval") {
		t.Error(got)
	}
}

func TestEvalsWithOneIDAndDifferentNamesStayApart(t *testing.T) {
	var quick atomic.Int64
	release := make(chan struct{})
	r := start(t, server.Config{}, gated(release, &quick), parrot())
	r.want(202, "POST /v1/evals", quickAndSlow)
	r.awaitReport("suite s#1", `"passed":1`)
	for name, agent := range map[string]string{"B": "gated", "C": parrot().Name} {
		r.want(202, "POST /v1/evals", `{"id": "1", "name": "`+name+`", "agent": "`+agent+`", "cases": [{"input": "quick", "status": "done"}]}`)
		if report := r.awaitReport(name+"#1", `"status":"done"`); !strings.Contains(report, `"passed":1`) {
			t.Error(report)
		}
	}
	close(release)
	if report := r.awaitReport("suite s#1", `"status":"done"`); !strings.Contains(report, `"passed":2`) || quick.Load() != 2 {
		t.Errorf("%s, and the quick case ran %d times", report, quick.Load())
	}
}
