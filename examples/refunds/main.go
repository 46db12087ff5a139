// Refunds is a shop's HTTP service with an agent that handles requests for refunds.
// Runs are kept in the shop's own Postgres, and a large refund waits for staff.
// Any number of copies may run, and any may be stopped at any time.
//
//	DATABASE_URL=postgres://localhost/shop go run ./examples/refunds
//	curl -X PUT localhost:8080/refunds/a -H 'X-Customer: c1' -d '{"message": "Order 2 came broken."}'
//	curl localhost:8080/approvals -H 'X-Staff: s1'
//	curl localhost:8080/approvals -H 'X-Staff: s1' -d '{"run_id": "…", "id": "…", "approve": true}'
//	curl localhost:8080/refunds/a -H 'X-Customer: c1'
//
// A return waits 14 days for its parcel, and then pays:
//
//	curl -X PUT localhost:8080/returns/1 -H 'X-Customer: c1'
//	curl localhost:8080/parcels -H 'X-Staff: s1' -d '{"customer": "c1", "order": 1}'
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
