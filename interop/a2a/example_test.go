package a2a_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/synth/synth"
	"github.com/synth/synth/interop/a2a"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
	"github.com/synth/synth/synthtest"
)

func Example() {
	billing := &synth.Agent{Name: "billing", Model: synthtest.Script(synthtest.Say("Order 17 is paid."))}
	srv, err := server.New(server.Config{Store: journal.NewMemory(), Runners: []synth.Runner{billing}})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()
	web := httptest.NewServer(srv)
	defer web.Close()

	res, err := synth.Run(context.Background(), &a2a.Agent{URL: web.URL + "/a2a/billing"}, "Is order 17 paid?")
	fmt.Println(res.Text, err)
	// Output: Order 17 is paid. <nil>
}
