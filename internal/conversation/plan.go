package conversation

import (
	"fmt"

	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// A Budget is the room that a conversation has, in tokens.
type Budget struct {
	// Overhead is the size of the instructions and tools.
	Overhead int
	// A request may have Limit tokens, and is made smaller from Trigger on.
	Limit, Trigger int
	// Messages, if positive, is the most messages to keep.
	Messages int
	// Summarize leaves room for a summary of what is dropped, and SkipPruning
	// goes straight to that.
	Summarize, SkipPruning bool
}

// bounded returns b as it applies under the view in force.
func (c *Window) bounded(b Budget) Budget {
	if c.view.Limit > 0 && c.view.Stated == b.Limit {
		b.Limit = c.view.Limit
	}
	return c.within(b, b.Limit)
}

func (c *Window) within(b Budget, limit int) Budget {
	// A trigger that the overhead alone passes would compact on every turn, to no end.
	b.Limit = limit
	if b.Trigger > limit || b.Trigger <= c.Scale.Correct(b.Overhead) {
		b.Trigger = limit
	}
	return b
}

// Fits reports whether the next request can go as it is.
func (c *Window) Fits(b Budget) bool {
	return c.Size(b.Overhead) <= c.bounded(b).Trigger && (b.Messages <= 0 || c.Len()-c.view.From <= b.Messages)
}

// A Plan is a view that fits. If it drops messages and the budget says to
// summarise, the caller replaces the summary, by way of [Plan.WithSummary].
type Plan struct {
	View
	// SummaryBytes is how long the summary may be.
	SummaryBytes int

	talk   *Window
	budget Budget
}

// WithSummary returns the view with as much of a summary as fits.
func (p Plan) WithSummary(summary string) View {
	for most := p.SummaryBytes; most > 0; most = most * 3 / 4 {
		p.Summary = clip.Middle(summary, most, nil)
		if p.talk.measure(p.budget.Overhead, p.View) <= p.budget.Limit {
			return p.View
		}
	}
	p.Summary = ""
	return p.View
}

// Plan finds a view for a budget.
func (c *Window) Plan(b Budget) (Plan, error) {
	bounded := c.bounded(b)
	p, err := c.plan(bounded)
	if err != nil && bounded.Limit < b.Limit { // that limit was a guess; let the provider judge
		p, err = c.plan(c.within(b, b.Limit))
	}
	return p, err
}

// Shrink finds a view that is smaller than the present one, which a provider refused.
func (c *Window) Shrink(b Budget) (Plan, error) {
	refused := c.Size(b.Overhead)
	p, err := c.plan(c.within(b, min(b.Limit, refused*2/3)))
	if err != nil {
		p, err = c.plan(c.within(b, min(b.Limit, refused-1)))
	}
	p.Limit, p.Stated = p.budget.Limit, b.Limit
	return p, err
}

// plan applies the layers in turn. It aims at half of the room, so that the
// start of the prompt, which providers cache, changes seldom.
func (c *Window) plan(b Budget) (Plan, error) {
	fixed := c.Scale.Correct(b.Overhead)
	if fixed >= b.Limit {
		return Plan{}, fmt.Errorf("the instructions and tools take about %d tokens, and a request has room for %d", fixed, b.Limit)
	}
	// The summary and the opening may each take about an eighth of the room.
	share := min(max((b.Trigger-fixed)/2, 1000), (b.Limit-fixed)/2)
	p := Plan{View: c.view, SummaryBytes: min(share, 16_000), talk: c, budget: b}
	p.SummaryDue = false
	latest := c.latestTurn()
	p.From = c.slide(b, latest)
	if c.measure(b.Overhead, p.View) > b.Trigger {
		c.pruneAndDrop(&p.View, b, latest, (fixed+b.Trigger)/2)
	}
	for at := c.Base; c.view.From == 0 && at < p.From; at++ {
		if m := c.at(at); m.Role == llm.User {
			p.Opening, p.OpeningAt = clip.Middle(m.Text(), min(share, 4000), nil), at
			break
		}
	}
	reserved := b.Overhead
	if b.Summarize && p.From > c.view.From {
		reserved += max(0, p.SummaryBytes/3-TextTokens(p.Summary))
	}
	return p, c.squeeze(&p.View, b, reserved)
}

// latestTurn returns where the messages begin that the model has yet to answer.
func (c *Window) latestTurn() int {
	at := c.Len() - 1
	for at > c.Task && (c.at(at).Role == llm.Tool || c.at(at).Role == llm.Context) {
		at--
	}
	return at
}

// slide returns the first message within the budget's count.
func (c *Window) slide(b Budget, latest int) int {
	from, most := max(c.view.From, c.Base), b.Messages
	if most <= 0 || c.Len()-from <= most {
		return from
	}
	if b.Summarize {
		most /= 2 // or every turn would pay for a summary
	}
	for from < latest && (c.Len()-from > most || c.at(from).Role == llm.Tool) {
		from++
	}
	return from
}

func (c *Window) pruneAndDrop(v *View, b Budget, latest, target int) {
	size := b.Overhead + c.estimate(*v)
	for at := max(v.From, v.Pruned); !b.SkipPruning && at < latest && c.Scale.Correct(size) > target; at++ {
		size -= Tokens(v.show(at, c.at(at)))
		v.Pruned = at + 1
		size += Tokens(v.show(at, c.at(at)))
	}
	for v.From < latest && (c.Scale.Correct(size) > target || c.at(v.From).Role == llm.Tool) {
		if v.From != c.Task {
			size -= Tokens(v.show(v.From, c.at(v.From)))
		}
		v.From++
	}
}

// squeeze is the last resort. It shortens the latest turn and then, as they are
// worth less than the run, the summary and the opening.
func (c *Window) squeeze(v *View, b Budget, reserved int) error {
	for keep := b.Limit * 4; keep >= stubBytes && c.measure(reserved, *v) > b.Limit; keep = keep * 3 / 4 {
		v.Squeezed, v.Keep = c.Len(), keep
	}
	summary, opening := v.Summary, v.Opening
	for keep := max(len(summary), len(opening)); keep >= stubBytes/2 && c.measure(b.Overhead, *v) > b.Limit; keep /= 2 {
		v.Summary, v.Opening = clip.Middle(summary, keep, nil), clip.Middle(opening, keep, nil)
	}
	if size := c.measure(b.Overhead, *v); size > b.Limit {
		fixed := c.Scale.Correct(b.Overhead)
		return fmt.Errorf("the instructions and tools (about %d tokens) and the task with its latest turn (%d) exceed the %d that a request has room for",
			fixed, size-fixed, b.Limit)
	}
	return nil
}

// measure returns the corrected size of a request under v.
func (c *Window) measure(overhead int, v View) int {
	return c.Scale.Correct(overhead + c.estimate(v))
}

func (c *Window) estimate(v View) (tokens int) {
	for _, m := range c.preamble(v) {
		tokens += Tokens(m)
	}
	for at := v.From; at < c.Len(); at++ {
		tokens += Tokens(v.show(at, c.at(at)))
	}
	return tokens
}
