package console

import (
	"bufio"
	"context"
	"fmt"
	"os/user"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/view/display"
)

// Person names whoever runs this process, for the record of an answer.
func Person() string {
	if u, err := user.Current(); err == nil {
		return u.Username
	}
	return ""
}

// Heading says what kind of item it is, and what it asks.
func Heading(item synth.Pending) string {
	return map[string]string{synth.KindApproval: "Approval", synth.KindQuestion: "Question", synth.KindInDoubt: "In doubt", synth.KindClientCall: "Client call"}[item.Kind] + ": " + item.Prompt
}

// DescribeItem shows a pending item whole, since an approval covers all of its
// arguments.
func (c *Console) DescribeItem(item synth.Pending) {
	c.Say(Bold, "%s", Heading(item))
	if args := string(item.Args); args != "" && args != "null" {
		c.Say(Plain, "  %s", strings.TrimSpace(item.Tool+" "+args))
	}
	for _, line := range display.Untrusted(item.Untrusted) {
		c.Say(Yellow, "  %s", line)
	}
	if !item.Deadline.IsZero() {
		c.Say(Dim, "  at %s: %s", item.Deadline.Local().Format("2006-01-02 15:04:05"), item.OnDeadline)
	}
}

// A LineReader shows a prompt and returns the line that a person typed, if there is one.
type LineReader func(ctx context.Context, prompt string) (line string, ok bool)

// askAll returns the answers that the person gives. The other items stay pending.
func (c *Console) askAll(ctx context.Context, items []synth.Pending, read LineReader) (answers []synth.Answer) {
	for _, item := range items {
		c.DescribeItem(item)
		if answer, ok := c.Ask(ctx, item, read); ok {
			answers = append(answers, answer)
		}
		if ctx.Err() != nil {
			return nil
		}
	}
	return answers
}

// Ask asks about an item that has been shown, until an answer fits or it is left for later.
func (c *Console) Ask(ctx context.Context, item synth.Pending, read LineReader) (synth.Answer, bool) {
	for {
		answer, ok := askOnce(ctx, item, read)
		if !ok {
			return answer, false
		}
		answer.ID, answer.By = item.ID, Person()
		if c.Report(item.Validate(answer)) == 0 {
			return answer, true
		}
	}
}

func askOnce(ctx context.Context, item synth.Pending, read LineReader) (synth.Answer, bool) {
	if item.Kind == synth.KindQuestion || item.Kind == synth.KindClientCall {
		prompt := "Your answer (Enter leaves it for later): "
		if item.Default != nil {
			prompt = fmt.Sprintf("Your answer (Enter for %s): ", item.Default)
		}
		line, ok := read(ctx, prompt)
		if line == "" {
			return synth.Answer{Action: synth.Approve}, ok && item.Default != nil
		}
		return synth.Answer{Action: synth.Reply, Value: line}, true
	}
	prompt, actions := "Allow it? [y]es, [n]o, [l]ater: ", map[string]synth.Action{"yes": synth.Approve, "no": synth.Reject}
	if item.Kind == synth.KindInDoubt {
		prompt, actions = "[r]etry it, [s]ettle it with a result, or decide [l]ater: ", map[string]synth.Action{"retry": synth.Retry, "settle": synth.Settle}
	}
	for {
		line, ok := read(ctx, prompt)
		if line = strings.ToLower(line); !ok || line != "" && strings.HasPrefix("later", line) {
			return synth.Answer{}, false
		}
		for word, action := range actions {
			if line == "" || !strings.HasPrefix(word, line) {
				continue
			}
			if action != synth.Settle {
				return synth.Answer{Action: action}, true
			}
			result, ok := read(ctx, "Its result: ")
			return synth.Answer{Action: action, Value: result}, ok
		}
	}
}

// Lines returns a reader of In that prompts on Err.
func (c *Console) Lines() LineReader {
	lines := bufio.NewReader(c.In)
	return func(ctx context.Context, prompt string) (string, bool) {
		fmt.Fprint(c.Err, Safe(prompt))
		typed := make(chan string, 1)
		go func() {
			defer close(typed)
			if line, err := lines.ReadString('\n'); err == nil {
				typed <- strings.TrimSpace(line)
			}
		}()
		select {
		case line, ok := <-typed:
			if ok {
				return line, true
			}
		case <-ctx.Done():
		}
		fmt.Fprintln(c.Err)
		return "", false
	}
}
