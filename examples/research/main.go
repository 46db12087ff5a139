// Research answers a question from a folder of documents. A graph splits the question,
// researches the parts at once, tries again where it found nothing, and writes a
// report from quotations that it has checked.
//
//	go run ./examples/research -library examples/research/library "When was the lighthouse built, and how long does the ferry take?"
//
// Its evals run under go test: on a stand-in for a model, or with -model NAME on a real one.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/trace"
)

func main() {
	model := flag.String("model", "auto", "the model to use")
	library := flag.String("library", ".", "the folder of documents")
	if flag.Parse(); flag.NArg() == 0 {
		log.Fatal("usage: research [flags] QUESTION")
	}
	graph, err := newGraph(provider.Model(*model), *library)
	if err != nil {
		log.Fatal(err)
	}
	res, err := synth.Run(context.Background(), graph, strings.Join(flag.Args(), " "))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Fprintln(os.Stderr, trace.Tree(res))
	fmt.Println(res.Text)
}
