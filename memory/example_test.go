package memory_test

import (
	"context"
	"fmt"
	"log"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/synthtest"
)

func ExampleThreads() {
	ctx, db := context.Background(), journal.NewMemory()
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Say("Go in May."))}
	for _, prompt := range []string{"When should I see Oslo?", "And Rome?"} {
		if _, err := agent.Run(ctx, prompt, synth.WithStore(db), synth.WithThread("trip")); err != nil {
			log.Fatal(err)
		}
	}
	fork, err := memory.Threads{Store: db}.Fork(ctx, "trip", 2, "oslo-only")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(fork.Title, len(fork.Messages))
	// Output: When should I see Oslo? 2
}

func ExampleSemantic() {
	ctx := context.Background()
	notes := &memory.Semantic{Store: journal.NewMemory(), Embedder: wordEmbedder(64)} // or provider.Embedder(name)
	if _, err := notes.Remember(ctx, "user/ada", "prefers green tea", "lives in Oslo"); err != nil {
		log.Fatal(err)
	}
	found, err := notes.Recall(ctx, "user/ada", "tea or coffee?", 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found[0].Text)
	// Output: prefers green tea
}
