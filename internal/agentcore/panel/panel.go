// Package panel serves the dashboard's view of AgentCore Evaluations.
package panel

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/agentcore/release"
	"github.com/synth/synth/internal/agentcore/scoring"
	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

const (
	// noteName is where a run keeps its latest scores.
	noteName = "agentcore/evaluations"
	// patience bounds what a page waits for AWS, other than for an evaluation.
	patience = 10 * time.Second
)

// A score is a finding on a stored run or, without a RunID, on a deployed runtime's session.
type score struct {
	synth.Finding
	Time    time.Time `json:"time"`
	RunID   string    `json:"run_id,omitempty"`
	Session string    `json:"session,omitempty"`
}

// Mount adds the routes for the project in a folder to a server of this store.
func Mount(srv *server.Server, store journal.Store, dir string) {
	const path = "/api/agentcore/evaluations"
	p := panel{dir, store}
	srv.Handle("GET "+path, server.Read, p.with(p.list))
	srv.Handle("POST "+path+"/run", server.Run, p.with(p.run))
	srv.Handle("GET "+path+"/config", server.Read, p.with(p.config))
}

type panel struct {
	dir   string
	store journal.Store
}

// A visit is one request, with the project's files as they are now.
type visit struct {
	*http.Request
	account.Account
	settings    *settings.Settings
	evaluations *settings.Evaluations
}

func (p panel) visit(r *http.Request) (v visit, err error) {
	v.Request = r
	if v.settings, err = settings.Load(p.dir); err != nil {
		return v, err
	}
	if v.evaluations, err = settings.LoadEvaluations(p.dir); err != nil {
		return v, err
	}
	v.Account, err = release.Open(r.Context(), v.settings)
	return v, err
}

func (p panel) with(answer func(visit) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var reply any
		v, err := p.visit(r)
		if err == nil {
			reply, err = answer(v)
		}
		if err != nil {
			server.WriteError(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(strictjson.Must(reply)) // the caller has gone
	}
}

type scoreList struct {
	Scores []score `json:"scores"`
	// Problem says why online scores are missing.
	Problem *synth.Error `json:"problem,omitempty"`
}

func (p panel) list(v visit) (any, error) {
	const mostRuns, mostScores = 100, 1000
	heads, err := p.store.List(v.Context(), journal.Query{Limit: mostRuns})
	if err != nil {
		return nil, err
	}
	list := scoreList{Scores: []score{}}
	for _, head := range heads {
		var scores []score
		if res, err := synth.Load(v.Context(), p.store, head.ID); err == nil && json.Unmarshal(res.Notes[noteName], &scores) == nil {
			list.Scores = append(list.Scores, scores...)
		} else if err != nil && !errors.Is(err, synth.ErrNotFound) {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(v.Context(), patience)
	defer cancel()
	online, err := release.FindEvaluation(ctx, v.Account, v.settings.RuntimeName(p.dir))
	if online != nil {
		var scores []score
		var cut bool
		if scores, cut, err = onlineScores(ctx, v.Account, online.ID); cut {
			err = fault.New(synth.ErrLimit, "agentcore", "CloudWatch has them all.", "only the first of the last day's online scores were read")
		}
		list.Scores = append(list.Scores, scores...)
	}
	slices.SortStableFunc(list.Scores, func(x, y score) int { return y.Time.Compare(x.Time) })
	list.Scores, list.Problem = list.Scores[:min(len(list.Scores), mostScores)], synth.AsError(err)
	return list, nil
}

func (p panel) run(v visit) (any, error) {
	var asked struct {
		RunID string `json:"run_id"`
	}
	decoder := json.NewDecoder(v.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&asked); err != nil && err != io.EOF {
		return nil, fault.New(synth.ErrConfig, "agentcore", `Send {"run_id": …}, or {} for the newest finished run.`,
			"the body cannot be read: %v", err)
	}
	ctx := v.Context()
	if asked.RunID == "" {
		heads, err := p.store.List(ctx, journal.Query{Status: []journal.Status{journal.Done}, Limit: 1})
		if err != nil || len(heads) == 0 {
			return nil, cmp.Or[error](err, fault.New(synth.ErrNotFound, "agentcore", "Run the agent first.", "there is no finished run to evaluate"))
		}
		asked.RunID = heads[0].ID
	}
	res, err := synth.Load(ctx, p.store, asked.RunID)
	if err != nil {
		return nil, err
	}
	if res.Status != journal.Done {
		return nil, fault.New(synth.ErrConflict, "agentcore", "Pick a run that is done.", "run %q is %s", res.RunID, res.Status)
	}
	findings, err := scoring.Evaluate(ctx, v.Account, res, v.evaluations.Evaluators)
	if err != nil {
		return nil, err
	}
	scores, now := make([]score, len(findings)), time.Now().UTC()
	for i, found := range findings {
		scores[i] = score{Finding: found, Time: now, RunID: res.RunID, Session: res.ThreadID}
	}
	return scoreList{Scores: scores}, synth.Annotate(ctx, p.store, res.RunID, noteName, scores)
}

// config names what it shows, so that nothing else of the settings can reach a page.
func (p panel) config(v visit) (any, error) {
	ctx, cancel := context.WithTimeout(v.Context(), patience)
	defer cancel()
	online, err := release.FindEvaluation(ctx, v.Account, v.settings.RuntimeName(p.dir))
	return struct {
		*settings.Evaluations
		Name     string          `json:"name"`
		Region   string          `json:"region"`
		PassMark float64         `json:"pass_mark"`
		Online   *release.Online `json:"online"`
		Problem  *synth.Error    `json:"problem,omitempty"`
	}{v.evaluations, v.settings.RuntimeName(p.dir), v.Region, scoring.PassMark, online, synth.AsError(err)}, nil
}
