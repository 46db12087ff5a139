// Refunds is a shop's HTTP service with an agent that handles requests for refunds.
// Runs are kept in the shop's own Postgres, and a large refund waits for staff.
// Any number of copies may run, and any may be stopped at any time.
//
//	DATABASE_URL=postgres://localhost/shop go run ./examples/refunds
//	api=localhost:8080/agents/v1
//	curl $api/runs -H 'X-Customer: c1' -d '{"input": "Order 2 came broken.", "wait": true}'
//	curl $api/pending -H 'X-Staff: s1'
//	curl $api/runs/RUN_ID/resume -H 'X-Staff: s1' -d '{"answers": [{"id": "…", "action": "approve"}]}'
//	curl $api/runs -H 'X-Customer: c1'
//
// A return waits 14 days for its parcel, and then pays. The warehouse finds it by its customer and order:
//
//	curl $api/runs -H 'X-Customer: c1' -d '{"agent": "returns", "input": {"order": 1}}'
//	curl "$api/runs?agent=returns&status=waiting&label=customer=c1&q=order+1" -H 'X-Staff: s1'
//	curl $api/runs/RUN_ID/signals -H 'X-Staff: s1' -d '{"name": "parcel", "value": {"scanned_by": "s1"}, "key": "arrived"}'
//
// The two headers stand for the service's own sign-in, so it listens on loopback only.
package main

import (
	"context"
	"flag"
	"log"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/synth/synth/provider"
)

func run(model, port string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	pool, err := pgxpool.New(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		return err
	}
	defer pool.Close()
	s, err := newService(ctx, pool, provider.Model(model))
	if err != nil {
		return err
	}
	defer s.Close()

	web := &http.Server{Addr: "127.0.0.1:" + port, Handler: s.routes(), ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- web.ListenAndServe() }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return web.Shutdown(context.Background())
	}
}

func main() {
	model := flag.String("model", "auto", "the model to use")
	port := flag.String("port", "8080", "the port to listen on")
	flag.Parse()
	if err := run(*model, *port); err != nil {
		log.Fatal(err)
	}
}
