package synth_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
)

func Example() {
	type place struct {
		City string `json:"city" jsonschema:"name of the city"`
	}
	weather := synth.NewTool("weather", "Current weather for a city.",
		func(_ context.Context, p place) (string, error) { return "Rain in " + p.City, nil }, synth.Read)
	agent := &synth.Agent{
		Model: synthtest.Script(synthtest.Call("weather", place{"Oslo"}), synthtest.Say("Take a coat.")),
		Tools: []synth.Tool{weather},
	}
	for ev, err := range agent.Stream(context.Background(), "Do I need a coat in Oslo?") {
		switch {
		case err != nil:
			fmt.Println(err)
		case ev.Type == synth.EventToolResult:
			fmt.Println(ev.Call.Name, "gave", ev.Call.Result)
		case ev.Type == synth.EventText:
			fmt.Print(ev.Text)
		}
	}
	// Output:
	// weather gave Rain in Oslo
	// Take a coat.
}

func ExampleRunAs() {
	type review struct {
		Stars int `json:"stars" min:"1" max:"5"`
	}
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Say(`{"stars": 11}`), synthtest.Say(`{"stars": 5}`))}
	got, _, err := synth.RunAs[review](context.Background(), agent, "Review the film Alien.")
	fmt.Println(got.Stars, err)
	// Output: 5 <nil>
}

func ExampleAsk() {
	ctx, db := context.Background(), journal.NewMemory()
	offer := synth.Func("offer", func(ctx context.Context, item string) (string, error) {
		price, err := synth.Step(ctx, "quote", func(context.Context) (int, error) {
			fmt.Println("quoting", item)
			return 40, nil
		})
		if err != nil {
			return "", err
		}
		if ok, err := synth.Ask[bool](ctx, "send", fmt.Sprintf("Offer %d?", price)); !ok {
			return "dropped", err
		}
		return "sent", nil
	})
	res, err := offer.Run(ctx, "a lamp", synth.WithStore(db))
	fmt.Println(errors.Is(err, synth.ErrPaused), res.Pending[0].Prompt)

	yes := synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve}
	res, err = synth.Resume(ctx, offer, res.RunID, synth.WithStore(db), synth.WithAnswers(yes))
	fmt.Println(res.Text, err)
	// Output:
	// quoting a lamp
	// true Offer 40?
	// sent <nil>
}
