package flow_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
)

func ExampleGraph() {
	type trip struct {
		City  string   `flow:"input"`
		Plans []string `flow:"append"`
		Cost  int      `flow:"sum"`
	}
	book := func(what string, cost int) func(context.Context, *trip) error {
		return func(_ context.Context, t *trip) error {
			t.Plans, t.Cost = append(t.Plans, what+" "+t.City), t.Cost+cost
			return nil
		}
	}
	g := new(flow.Graph[trip])
	g.Node("visa", book("a visa for", 30))
	g.Node("flight", book("a flight to", 200))
	g.Node("hotel", book("a hotel in", 120))
	g.Edge("visa", "flight", "hotel")

	planned, _, err := synth.RunAs[trip](context.Background(), g, "Oslo")
	fmt.Printf("%q %d %v\n", planned.Plans, planned.Cost, err)
	// Output: ["a visa for Oslo" "a flight to Oslo" "a hotel in Oslo"] 350 <nil>
}

// A Map fans out over a list whose length is not known in advance. It also works inside a graph's node.
func ExampleMap() {
	count := synth.Func("count", func(_ context.Context, text string) (int, error) { return len(strings.Fields(text)), nil })
	words, _, err := synth.RunAs[[]int](context.Background(), &flow.Map{Each: count}, []string{"one", "two words"})
	fmt.Println(words, err)
	// Output: [1 2] <nil>
}
