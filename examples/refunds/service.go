package main

import (
	"context"
	"errors"
	"net/http"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/server"
	"github.com/synth/synth/store/postgres"
)

type service struct {
	runs journal.Store
	// agents serves the API and the dashboard. It also drives runs in the background, picks
	// up those of a copy that died, and keeps their deadlines.
	agents *server.Server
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
	agents, err := server.New(server.Config{
		Store: runs, Runners: []synth.Runner{newAgent(model, shop), newReturns(shop)},
		SignIn: signIn, Retention: 365 * day, Limits: server.Limits{MaxBody: 64 << 10},
	})
	if err != nil {
		return nil, errors.Join(err, runs.Close())
	}
	return &service{runs, agents}, nil
}

func (s *service) Close() error { return errors.Join(s.agents.Close(), s.runs.Close()) }

// routes is where the shop's other handlers would be.
func (s *service) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/agents/", http.StripPrefix("/agents", s.agents))
	return mux
}

// signIn stands for the shop's own, which would check a cookie or a token.
//
// A customer is an end user, who has only their own runs and can neither approve a refund nor
// say that a parcel has come. Staff have every run.
func signIn(r *http.Request) (server.Identity, error) {
	if customer := r.Header.Get("X-Customer"); customer != "" {
		return server.Identity{
			User: customer, Labels: map[string]string{customerLabel: customer}, Scopes: []server.Scope{server.Read, server.Run},
		}, nil
	}
	if staff := r.Header.Get("X-Staff"); staff != "" {
		return server.Identity{Name: staff, Scopes: []server.Scope{server.Read, server.Run, server.Approve, server.Erase}}, nil
	}
	return server.Identity{}, errors.New("the request has no session")
}
