package console

import (
	"bufio"
	"context"
	"fmt"
	"os/user"
	"strings"
	"time"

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

// DescribeItem shows a pending item.
func (c *Console) DescribeItem(item synth.Pending) { fmt.Fprintln(c.Err, PainterFor(c.Err).Item(item)) }

// Item returns a pending item whole, since an approval covers all of its arguments.
// A call that changes a file is shown as its diff.
func (p Painter) Item(item synth.Pending) string {
	lines := []string{p.Paint(Bold, Heading(item))}
	change, err := display.ChangeOf(item)
	if args := string(item.Args); change == nil && args != "" && args != "null" {
		lines = append(lines, Safe("  "+strings.TrimSpace(item.Tool+" "+args)))
	}
	if change != nil {
		lines = append(lines, Safe("  "+item.Tool+" "+change.Name), p.Diff(change.Diff()))
	} else if err != nil {
		lines = append(lines, p.Paint(Yellow, "  There is no diff: "+err.Error()))
	}
	for _, line := range display.Untrusted(item.Untrusted) {
		lines = append(lines, p.Paint(Yellow, "  "+line))
	}
	if !item.Deadline.IsZero() {
		lines = append(lines, p.Paint(Dim, fmt.Sprintf("  at %s: %s", item.Deadline.Local().Format(time.DateTime), item.OnDeadline)))
	}
	return strings.Join(lines, "\n")
}

// A LineReader shows a prompt and returns the line that a person typed, if there is one.
// One that can edit text starts from the draft.
type LineReader func(ctx context.Context, prompt, draft string) (line string, ok bool)

// An Asker puts pending items to a person.
type Asker struct {
	// Show prints text that the Painter has made safe.
	Show    func(text string)
	Painter Painter
	Read    LineReader
	// Allowed gains what the person allows for good.
	Allowed *Allowances
}

// Ask returns the answers that the person gives, or none if ctx ends. The other items stay pending.
func (a *Asker) Ask(ctx context.Context, items []synth.Pending) (answers []synth.Answer) {
	for _, item := range items {
		if answer, ok := a.askAbout(ctx, item); ok {
			answer.ID, answer.By = item.ID, Person()
			answers = append(answers, answer)
		}
		if ctx.Err() != nil {
			return nil
		}
	}
	return answers
}

// askAbout asks until an answer fits, or the item is left for later.
func (a *Asker) askAbout(ctx context.Context, item synth.Pending) (synth.Answer, bool) {
	if a.Allowed.Cover(item) {
		return synth.Answer{Action: synth.Approve}, true
	}
	a.Show(a.Painter.Item(item))
	ask := a.askForValue
	switch item.Kind {
	case synth.KindApproval:
		ask = a.askForApproval
	case synth.KindInDoubt:
		ask = a.askAboutDoubt
	}
	for {
		answer, ok := ask(ctx, item)
		if !ok {
			return answer, false
		}
		err := item.Validate(answer)
		if err == nil {
			return answer, true
		}
		described := synth.AsError(err)
		a.Show(a.Painter.Paint(Red, "Error: "+described.Message) + "\n" + Safe(described.Suggestion))
	}
}

func (a *Asker) askForValue(ctx context.Context, item synth.Pending) (synth.Answer, bool) {
	prompt := "Your answer (Enter leaves it for later): "
	if item.Default != nil {
		prompt = fmt.Sprintf("Your answer (Enter for %s): ", item.Default)
	}
	line, ok := a.Read(ctx, prompt, "")
	if line == "" {
		return synth.Answer{Action: synth.Approve}, ok && item.Default != nil
	}
	return synth.Answer{Action: synth.Reply, Value: line}, true
}

// choose reads until a line is one of the choices, or the start of one. Only "no" may have
// more after it, which is returned as the rest. The choice is "" for later.
func (a *Asker) choose(ctx context.Context, prompt string, choices ...string) (choice, rest string) {
	for {
		line, ok := a.Read(ctx, prompt, "")
		word, rest, _ := strings.Cut(line, " ")
		word = strings.ToLower(strings.TrimRight(word, ",:."))
		if !ok || word != "" && rest == "" && strings.HasPrefix("later", word) {
			return "", ""
		}
		for _, choice := range choices {
			if word != "" && strings.HasPrefix(choice, word) && (rest == "" || choice == "no") {
				return choice, strings.TrimSpace(rest)
			}
		}
	}
}

func (a *Asker) askForApproval(ctx context.Context, item synth.Pending) (synth.Answer, bool) {
	choices, prompt := []string{"yes", "no"}, "Allow it? [y]es, "
	if CanAlwaysAllow(item) {
		choices, prompt = append(choices, "always"), prompt+"[a]lways for "+AllowanceScope(item)+", "
	}
	if item.Schema != nil {
		choices, prompt = append(choices, "edit"), prompt+"[e]dit, "
	}
	for {
		switch choice, reason := a.choose(ctx, prompt+"[n]o [REASON], [l]ater: ", choices...); {
		case choice == "no" && reason != "":
			return synth.Answer{Action: synth.Reject, Value: reason}, true
		case choice == "no":
			return synth.Answer{Action: synth.Reject}, true
		case choice == "always":
			a.Allowed.Add(item)
			return synth.Answer{Action: synth.Approve}, true
		case choice != "edit":
			return synth.Answer{Action: synth.Approve}, choice == "yes"
		}
		if args, ok := a.Read(ctx, "All of its arguments, as JSON (nothing goes back): ", string(item.Args)); !ok || args != "" {
			return synth.Answer{Action: synth.Approve, Value: args}, ok
		}
	}
}

func (a *Asker) askAboutDoubt(ctx context.Context, _ synth.Pending) (synth.Answer, bool) {
	choice, _ := a.choose(ctx, "[r]etry it, [s]ettle it with a result, or decide [l]ater: ", "retry", "settle")
	if choice != "settle" {
		return synth.Answer{Action: synth.Retry}, choice == "retry"
	}
	result, ok := a.Read(ctx, "Its result: ", "")
	return synth.Answer{Action: synth.Settle, Value: result}, ok
}

// Lines returns a reader of In that prompts on Err.
func (c *Console) Lines() LineReader {
	lines := bufio.NewReader(c.In)
	return func(ctx context.Context, prompt, _ string) (string, bool) {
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
