// Chat serves a support agent to a page that uses the AI SDK's useChat.
//
//	npm --prefix examples/chat/web ci && npm --prefix examples/chat/web run build
//	go run ./examples/chat    # and open http://127.0.0.1:8080
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/server"
	"github.com/synth/synth/store/sqlite"
)

type order struct {
	Number  int `json:"order"`
	Dollars int `json:"dollars" min:"1"`
}

func supportAgent() *synth.Agent {
	refund := synth.NewTool("refund", "Refund an order.", func(_ context.Context, o order) (string, error) {
		return fmt.Sprintf("refunded $%d for order %d", o.Dollars, o.Number), nil
	})
	refund.Rule = synth.RuleFor(func(_ context.Context, o order) synth.Ruling { return synth.Ruling{Ask: o.Dollars > 20} })
	return &synth.Agent{Name: "support", Model: provider.Model(cmp.Or(os.Getenv("MODEL"), "auto")), Tools: []synth.Tool{refund}}
}

func routes(srv *server.Server, page string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(page)))
	mux.Handle("/api/chat", srv.AISDK("support"))
	mux.Handle("/api/chat/", srv.AISDK("support"))
	return mux
}

func main() {
	db, err := sqlite.Open(context.Background(), ".synth/chat.db")
	if err != nil {
		log.Fatal(err)
	}
	srv, err := server.New(server.Config{Store: db, Runners: []synth.Runner{supportAgent()}})
	if err != nil {
		log.Fatal(err)
	}
	web := &http.Server{Addr: "127.0.0.1:8080", Handler: routes(srv, "examples/chat/web/public"), ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(web.ListenAndServe())
}
