// Package prompt asks a person at a terminal one question at a time.
package prompt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/text/clip"
)

// A Choice is a value that can be picked, and a few words about it.
type Choice struct{ Value, About string }

// Values returns the values of the choices.
func Values(choices []Choice) (values []string) {
	for _, c := range choices {
		values = append(values, c.Value)
	}
	return values
}

// An Asker asks until the person gives up. From then on it asks nothing, and Err says why.
// Each question starts from the value that it is to set, which Enter keeps.
type Asker struct {
	ctx context.Context
	c   *console.Console
	err error
}

// New returns an Asker for a console that is interactive.
func New(ctx context.Context, c *console.Console) *Asker { return &Asker{ctx: ctx, c: c} }

// Err returns what ended the questions, if anything.
func (a *Asker) Err() error { return a.err }

func (a *Asker) ask(field huh.Field, title string, answer func() string) {
	if a.err != nil {
		return
	}
	form := huh.NewForm(huh.NewGroup(field)).WithTheme(huh.ThemeFunc(theme)).
		WithProgramOptions(tea.WithoutSignalHandler()).WithInput(a.c.In).WithOutput(a.c.Err)
	if a.err = form.RunWithContext(a.ctx); errors.Is(a.err, huh.ErrUserAborted) || a.ctx.Err() != nil {
		a.err = console.Exit(console.ExitInterrupted)
	}
	if a.err == nil {
		paint := console.PainterFor(a.c.Err).Paint
		fmt.Fprintln(a.c.Err, paint(console.Green, "✓"), paint(console.Plain, title), paint(console.Bold, clip.Line(answer(), max(20, 74-len(title)))))
	}
}

// theme keeps to the terminal's own colours, and marks what is picked without them.
func theme(dark bool) *huh.Styles {
	t := huh.ThemeBase16(dark)
	t.Focused.Option, t.Focused.UnselectedOption, t.Focused.TextInput.Text = lipgloss.NewStyle(), lipgloss.NewStyle(), lipgloss.NewStyle()
	t.Focused.SelectedPrefix, t.Focused.UnselectedPrefix = t.Focused.SelectedPrefix.SetString("[x] "), lipgloss.NewStyle().SetString("[ ] ")
	return t
}

func options(choices []Choice) (options []huh.Option[string]) {
	width := 0
	for _, c := range choices {
		width = max(width, len(c.Value))
	}
	for _, c := range choices {
		options = append(options, huh.NewOption(console.Safe(strings.TrimSpace(fmt.Sprintf("%-*s  %s", width, c.Value, c.About))), c.Value))
	}
	return options
}

// One asks for one of the choices.
func (a *Asker) One(title string, value *string, choices ...Choice) {
	a.ask(huh.NewSelect[string]().Title(console.Safe(title)).Options(options(choices)...).Value(value), title, func() string { return *value })
}

// Many asks for any of the choices. Values that are not among them are kept.
func (a *Asker) Many(title string, values *[]string, choices ...Choice) {
	for _, value := range *values {
		if !slices.Contains(Values(choices), value) {
			choices = append(slices.Clip(choices), Choice{Value: value})
		}
	}
	field := huh.NewMultiSelect[string]().Title(console.Safe(title)).Description("Space picks, Enter goes on.").
		Options(options(choices)...).Value(values).Height(min(len(choices), 14) + 2)
	a.ask(field, title, func() string { return cmp.Or(strings.Join(*values, ", "), "none") })
}

// Confirm asks for yes or no.
func (a *Asker) Confirm(title string, value *bool) {
	answer := map[bool]string{true: "yes", false: "no"}[*value]
	a.One(title, &answer, Choice{Value: "yes"}, Choice{Value: "no"})
	*value = answer == "yes" && a.err == nil
}

// Line asks for a line of text, which check may refuse. What is typed replaces the value.
func (a *Asker) Line(title, hint string, value *string, check func(string) error) {
	var typed string
	answer := func(typed string) string {
		if typed = strings.TrimSpace(typed); typed == "" {
			return *value
		}
		return typed
	}
	field := huh.NewInput().Title(console.Safe(title)).Description(hint).Placeholder(console.Safe(*value)).Value(&typed).Validate(func(typed string) error {
		if check == nil {
			return nil
		}
		return withCure(check(answer(typed)))
	})
	a.ask(field, title, func() string { return cmp.Or(answer(typed), "-") })
	*value = answer(typed)
}

// List asks for items with commas between them. A dash empties the list.
func (a *Asker) List(title, hint string, values *[]string, check func([]string) error) {
	split := func(line string) (items []string) {
		for item := range strings.SplitSeq(line, ",") {
			if item = strings.TrimSpace(item); item != "" && item != "-" {
				items = append(items, item)
			}
		}
		return items
	}
	line := strings.Join(*values, ", ")
	a.Line(title, hint, &line, func(line string) error { return check(split(line)) })
	*values = split(line)
}

// Text asks for changes to text of any length.
func (a *Asker) Text(title string, value *string) {
	a.ask(huh.NewText().Title(console.Safe(title)).CharLimit(0).Lines(8).Value(value), title, func() string { return *value })
}

func withCure(err error) error {
	if err == nil {
		return nil
	}
	described := synth.AsError(err)
	return errors.New(console.Safe(described.Message + ". " + described.Suggestion))
}
