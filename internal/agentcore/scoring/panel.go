package scoring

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
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/plain"
	"github.com/synth/synth/journal"
)

const (
	// noteName is where a run keeps its latest scores.
	noteName = "agentcore/evaluations"
	// patience bounds what a page waits for AWS, other than for an evaluation.
	patience = 10 * time.Second
)

// A Score is a finding on a stored run or, without a RunID, on a deployed runtime's session.
type Score struct {
	synth.Finding
	Time    time.Time `json:"time"`
	RunID   string    `json:"run_id,omitempty"`
	Session string    `json:"session,omitempty"`
}

// A Panel answers the dashboard's requests for the project in Dir.
type Panel struct {
	Dir   string
	Store journal.Store
	// Open and Find, which gives nil for a runtime without online evaluation, are passed in
	// so that a runtime need not link AWS's control plane.
	Open func(context.Context, *settings.Settings) (account.Account, error)
	Find func(ctx context.Context, a account.Account, runtime string) (*Online, error)
}

// A Route is one of a panel's operations.
type Route struct {
	Pattern string
	// Acts marks one that spends money.
	Acts   bool
	Answer func(*http.Request) (json.RawMessage, error)
}

// Routes returns the panel's operations.
func (p Panel) Routes() []Route {
	const path = "/api/agentcore/evaluations"
	return []Route{{"GET " + path, false, p.with(p.list)}, {"POST " + path + "/run", true, p.with(p.run)}, {"GET " + path + "/config", false, p.with(p.config)}}
}

// A visit is one request, with the project's files as they are now.
type visit struct {
	*http.Request
	account.Account
	settings    *settings.Settings
	evaluations *settings.Evaluations
}

func (p Panel) with(answer func(visit) (any, error)) func(*http.Request) (json.RawMessage, error) {
	return func(r *http.Request) (_ json.RawMessage, err error) {
		v := visit{Request: r}
		if v.settings, err = settings.Load(p.Dir); err != nil {
			return nil, err
		}
		if v.evaluations, err = settings.LoadEvaluations(p.Dir); err != nil {
			return nil, err
		}
		if v.Account, err = p.Open(r.Context(), v.settings); err != nil {
			return nil, err
		}
		reply, err := answer(v)
		if err != nil {
			return nil, err
		}
		return plain.Marshal(reply)
	}
}

type scoreList struct {
	Scores []Score `json:"scores"`
	// Problem says why online scores are missing.
	Problem *synth.Error `json:"problem,omitempty"`
}

func (p Panel) list(v visit) (any, error) {
	const mostRuns, mostScores = 100, 1000
	heads, err := p.Store.List(v.Context(), journal.Query{Limit: mostRuns})
	if err != nil {
		return nil, err
	}
	list := scoreList{Scores: []Score{}}
	for _, head := range heads {
		var scores []Score
		if res, err := synth.Load(v.Context(), p.Store, head.ID); err == nil && json.Unmarshal(res.Notes[noteName], &scores) == nil {
			list.Scores = append(list.Scores, scores...)
		} else if err != nil && !errors.Is(err, synth.ErrNotFound) {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(v.Context(), patience)
	defer cancel()
	online, err := p.Find(ctx, v.Account, v.settings.RuntimeName(p.Dir))
	if online != nil {
		var scores []Score
		var cut bool
		if scores, cut, err = onlineScores(ctx, v.Account, online.ID); cut {
			err = account.Fault(synth.ErrLimit, "CloudWatch has them all.", "only the first of the last day's online scores were read")
		}
		list.Scores = append(list.Scores, scores...)
	}
	slices.SortStableFunc(list.Scores, func(x, y Score) int { return y.Time.Compare(x.Time) })
	list.Scores, list.Problem = list.Scores[:min(len(list.Scores), mostScores)], synth.AsError(err)
	return list, nil
}

func (p Panel) run(v visit) (any, error) {
	var asked struct {
		RunID string `json:"run_id"`
	}
	decoder := json.NewDecoder(v.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&asked); err != nil && err != io.EOF {
		return nil, account.Fault(synth.ErrConfig, `Send {"run_id": …}, or {} for the newest finished run.`, "the body cannot be read: %v", err)
	}
	ctx := v.Context()
	if asked.RunID == "" {
		heads, err := p.Store.List(ctx, journal.Query{Status: []journal.Status{journal.Done}, Limit: 1})
		if err != nil || len(heads) == 0 {
			return nil, cmp.Or(err, account.Fault(synth.ErrNotFound, "Run the agent first.", "there is no finished run to evaluate"))
		}
		asked.RunID = heads[0].ID
	}
	res, err := synth.Load(ctx, p.Store, asked.RunID)
	if err != nil {
		return nil, err
	}
	if res.Status != journal.Done {
		return nil, account.Fault(synth.ErrConflict, "Pick a run that is done.", "run %q is %s", res.RunID, res.Status)
	}
	findings, err := Evaluate(ctx, v.Account, res, v.evaluations.Evaluators)
	if err != nil {
		return nil, err
	}
	scores, now := make([]Score, len(findings)), time.Now().UTC()
	for i, found := range findings {
		scores[i] = Score{Finding: found, Time: now, RunID: res.RunID, Session: res.ThreadID}
	}
	return scoreList{Scores: scores}, synth.Annotate(ctx, p.Store, res.RunID, noteName, scores)
}

// config names what it shows, so that nothing else of the settings can reach a page.
func (p Panel) config(v visit) (any, error) {
	ctx, cancel := context.WithTimeout(v.Context(), patience)
	defer cancel()
	online, err := p.Find(ctx, v.Account, v.settings.RuntimeName(p.Dir))
	return struct {
		*settings.Evaluations
		Name     string       `json:"name"`
		Region   string       `json:"region"`
		PassMark float64      `json:"pass_mark"`
		Online   *Online      `json:"online"`
		Problem  *synth.Error `json:"problem,omitempty"`
	}{v.evaluations, v.settings.RuntimeName(p.Dir), v.Region, passMark, online, synth.AsError(err)}, nil
}
