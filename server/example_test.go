package server_test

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
	res, err := c.Run(context.Background(), client.RunRequest{Agent: "support", Input: "Where is order 17?"})
	fmt.Println(res.Text, err)
	// Output: It ships today. <nil>
}
