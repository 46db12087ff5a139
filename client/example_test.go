package client_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http/httptest"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
	"github.com/synth/synth/synthtest"
)

func Example() {
	agent := &synth.Agent{Name: "support", Model: synthtest.Script(synthtest.Say("It ships today."))}
	srv, err := server.New(server.Config{Store: journal.NewMemory(), Runners: []synth.Runner{agent}, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()
	web := httptest.NewServer(srv)
	defer web.Close()

	c := &client.Client{URL: web.URL}
	for ev, err := range c.Stream(context.Background(), client.RunRequest{Input: "Where is order 17?"}) {
		if err != nil {
			fmt.Println(err)
		} else if ev.Type == synth.EventText {
			fmt.Print(ev.Text)
		}
	}
	// Output: It ships today.
}
