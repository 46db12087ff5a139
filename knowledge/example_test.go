package knowledge_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/synth/synth"
	"github.com/synth/synth/knowledge"
	"github.com/synth/synth/synthtest"
)

func Example() {
	docs := &knowledge.Base{Name: "shop", FS: fstest.MapFS{
		"returns.md": {Data: []byte("# Returns\nGoods may be returned within 30 days.")},
	}}
	agent := &synth.Agent{
		Model:    synthtest.Script(synthtest.Call("search_knowledge", `{"query": "returns"}`), synthtest.Say("You have 30 days [returns.md].")),
		Toolkits: []synth.Toolkit{docs.Toolkit()},
	}
	res, err := agent.Run(context.Background(), "How long do I have to return something?")
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range res.Citations {
		fmt.Printf("%s: %s\n", c.File, c.Quote)
	}
	// Output: returns.md: Goods may be returned within 30 days.
}
