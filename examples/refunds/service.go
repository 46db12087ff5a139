package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/server"
	"github.com/synth/synth/store/postgres"
)

type service struct {
	runs journal.Store
	// The worker's own routes are not mounted. It drives runs in the background,
	// picks up those of a copy that died, and keeps their deadlines.
	worker *server.Server
}

func newService(ctx context.Context, pool *pgxpool.Pool, model llm.Model) (*service, error) {
	shop := orders{pool}
	if err := shop.setUp(ctx); err != nil {
		return nil, err
	}
	runs, err := postgres.New(ctx, pool, postgres.Options{})
	if err != nil {
		return nil, err
	}
	worker, err := server.New(server.Config{Store: runs, Runners: []synth.Runner{newAgent(model, shop), newReturns(shop)}})
	if err != nil {
		return nil, errors.Join(err, runs.Close())
	}
	return &service{runs, worker}, nil
}

func (s *service) Close() error { return errors.Join(s.worker.Close(), s.runs.Close()) }

func (s *service) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("PUT /refunds/{id}", signedIn("X-Customer", s.request))
	mux.Handle("GET /refunds/{id}", signedIn("X-Customer", s.progress))
	mux.Handle("PUT /returns/{order}", signedIn("X-Customer", s.startReturn))
	mux.Handle("POST /parcels", signedIn("X-Staff", s.receiveParcel))
	mux.Handle("GET /approvals", signedIn("X-Staff", s.approvals))
	mux.Handle("POST /approvals", signedIn("X-Staff", s.decide))
	return http.MaxBytesHandler(mux, 64<<10)
}

func signedIn(header string, handle func(r *http.Request, user string) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		user := r.Header.Get(header)
		if user == "" {
			http.Error(w, "sign in first", http.StatusUnauthorized)
			return
		}
		reply, err := handle(r, user)
		if err != nil {
			refuse(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(reply); err != nil {
			log.Print(err)
		}
	}
}

// refuse keeps Synth's messages for the log: they are written for operators, and may name the database.
func refuse(w http.ResponseWriter, err error) {
	log.Printf("%q", err)
	switch {
	case errors.Is(err, errBody):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case errors.Is(err, synth.ErrConfig):
		http.Error(w, "an id is missing or cannot be used", http.StatusBadRequest)
	case errors.Is(err, synth.ErrNotFound):
		http.Error(w, "there is no such request or approval", http.StatusNotFound)
	case errors.Is(err, synth.ErrConflict):
		http.Error(w, "that id already has another message or decision", http.StatusConflict)
	default:
		http.Error(w, "try again later", http.StatusServiceUnavailable)
	}
}

var errBody = errors.New("the body cannot be used")

func decode(r *http.Request, into any) error {
	if err := json.NewDecoder(r.Body).Decode(into); err != nil {
		return fmt.Errorf("%w: send one JSON object (%w)", errBody, err)
	}
	return nil
}

// runID makes a request safe to repeat, and keeps each customer to their own runs.
func runID(r *http.Request, customer string) string {
	return url.QueryEscape(customer) + ":" + r.PathValue("id")
}

// A state is what a customer may see of a run.
type state struct {
	Status journal.Status `json:"status"`
	Reply  string         `json:"reply,omitempty"`
}

func stateOf(res *synth.Result, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	if res.Status != journal.Done {
		return state{Status: res.Status}, nil
	}
	return state{res.Status, res.Text}, nil
}

func (s *service) request(r *http.Request, customer string) (any, error) {
	var body struct{ Message string }
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	if strings.TrimSpace(body.Message) == "" {
		return nil, fmt.Errorf(`%w: it needs a "message"`, errBody)
	}
	res, err := s.worker.Enqueue(r.Context(), client.RunRequest{
		Agent: agentName, Input: body.Message, RunID: runID(r, customer), Labels: map[string]string{customerLabel: customer},
	})
	if err == nil && res.Status == journal.Failed { // asking again goes on from the failure
		res, err = s.worker.Requeue(r.Context(), res.RunID)
	}
	return stateOf(res, err)
}

func (s *service) progress(r *http.Request, customer string) (any, error) {
	return stateOf(synth.Load(r.Context(), s.runs, runID(r, customer)))
}

type approval struct {
	RunID    string `json:"run_id"`
	ID       string `json:"id"`
	Customer string `json:"customer"`
	Message  string `json:"message"`
	Prompt   string `json:"prompt"`
}

// approvals lists what the latest 100 paused runs wait for.
func (s *service) approvals(r *http.Request, _ string) (any, error) {
	paused, err := synth.List(r.Context(), s.runs, journal.Query{Name: agentName, Status: []journal.Status{journal.Paused}})
	if err != nil {
		return nil, err
	}
	all := []approval{}
	for _, summary := range paused {
		res, err := synth.Load(r.Context(), s.runs, summary.RunID) // a summary's texts are cut short
		if err != nil {
			return nil, err
		}
		for _, item := range res.Pending {
			all = append(all, approval{res.RunID, item.ID, res.Labels[customerLabel], res.Input.Text, item.Prompt})
		}
	}
	return all, nil
}

type decision struct {
	RunID   string `json:"run_id"`
	ID      string `json:"id"`
	Approve bool   `json:"approve"`
	// Reason tells the model why not.
	Reason string `json:"reason"`
}

func (s *service) decide(r *http.Request, staff string) (any, error) {
	var d decision
	if err := decode(r, &d); err != nil {
		return nil, err
	}
	answer := synth.Answer{ID: d.ID, Action: synth.Approve, By: staff}
	if !d.Approve {
		answer.Action, answer.Value = synth.Reject, d.Reason
	}
	return stateOf(s.worker.Requeue(r.Context(), d.RunID, answer))
}
