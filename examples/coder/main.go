// Coder is a coding agent that works in the current folder, and asks before it
// runs a command that it does not know.
//
//	coder "Make the failing test pass."
package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/tools"
)

const instructions = `You are a careful programmer working in this repository.
Find and read the code before you change it, and keep each change small.
Run the tests when you are done, and say what you changed and what you saw.`

func newCoder(model llm.Model, root string, sandbox bool) (*synth.Agent, error) {
	policy, err := tools.Permissions{
		Root:  root,
		Deny:  []string{"*_file(.env)", "write_file(.git)", "edit_file(.git)", "shell(git push*)"},
		Ask:   []string{"shell", "web_fetch", "http_request"},
		Allow: []string{"shell(ls)", "shell(git status*)", "shell(git diff)"},
	}.Policy()
	if err != nil {
		return nil, err
	}
	return &synth.Agent{
		Name:         "coder",
		Model:        model,
		Instructions: instructions,
		Toolkits:     []synth.Toolkit{tools.Kit{Root: root, Shell: &tools.Shell{Sandbox: sandbox}}.All()},
		Permissions:  policy,
		Limits:       synth.Limits{Timeout: 30 * time.Minute},
	}, nil
}

var stdin = bufio.NewScanner(os.Stdin)

func askAtTerminal(_ context.Context, p synth.Pending) (synth.Answer, error) {
	if p.Kind != "approval" {
		return synth.Answer{}, nil
	}
	fmt.Fprintf(os.Stderr, "\nRun %s %q? [y/N] ", p.Tool, p.Args)
	if stdin.Scan() && strings.EqualFold(strings.TrimSpace(stdin.Text()), "y") {
		return synth.Answer{Action: synth.Approve}, nil
	}
	return synth.Answer{Action: synth.Reject}, nil
}

func run(model, task string, sandbox bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	coder, err := newCoder(provider.Model(model), ".", sandbox)
	if err != nil {
		return err
	}
	res, err := coder.Run(ctx, task, synth.WithApprover(askAtTerminal))
	if err != nil {
		return err
	}
	fmt.Println(res.Text)
	return nil
}

func main() {
	model := flag.String("model", "auto", "the model to use")
	sandbox := flag.Bool("sandbox", false, "keep commands off the network and their writes in this folder")
	if flag.Parse(); flag.NArg() == 0 {
		log.Fatal("usage: coder [-model NAME] [-sandbox] TASK")
	}
	if err := run(*model, strings.Join(flag.Args(), " "), *sandbox); err != nil {
		log.Fatal(err)
	}
}
