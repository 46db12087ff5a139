package mcp_test

import (
	"context"
	"fmt"
	"net/http/httptest"

	"github.com/synth/synth"
	"github.com/synth/synth/interop/mcp"
	"github.com/synth/synth/synthtest"
)

func Example() {
	type sum struct{ A, B int }
	add := synth.NewTool("add", "Add two numbers.", func(_ context.Context, s sum) (int, error) { return s.A + s.B, nil }, synth.Read)
	web := httptest.NewServer(&mcp.Server{Tools: []synth.Tool{add}})
	defer web.Close()

	maths := &mcp.Client{Name: "maths", URL: web.URL}
	defer maths.Close()
	agent := &synth.Agent{
		Model:    synthtest.Script(synthtest.Call("maths__add", sum{2, 3}), synthtest.Say("Five.")),
		Toolkits: []synth.Toolkit{maths.Toolkit()},
	}
	res, err := agent.Run(context.Background(), "What is 2 and 3?")
	fmt.Println(res.ToolCalls[0].Result, res.Text, err)
	// Output: 5 Five. <nil>
}
